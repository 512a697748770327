#include "follow/update.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/progress.h"
#include "base/text.h"
#include "fetch/folder_queries.h"
#include "follow/changes.h"
#include "follow/downloads.h"
#include "forecast/default_cutoff.h"
#include "forecast/model_watch.h"
#include "forecast/renewal.h"
#include "forecast/target_kind.h"
#include "ingest/ingest.h"
#include "ingest/term_sources.h"
#include "options/model_settings.h"
#include "study/earlier_models.h"
#include "study/followed_queries.h"
#include "study/load_corpus.h"
#include "study/long_write.h"

namespace forelink {
namespace {

/// SQLite ends a transaction by itself if the disk fills up during work that may be left undone.
void require_transaction(const Store& store) {
  if (store.database().is_in_transaction()) return;
  throw Error(fmt::format("{} could not be written. It is as it was; check the disk and its free space.",
                          store.name()));
}

std::vector<FollowedQuery> queries_to_fetch(const Store& store, const UpdateOptions& options) {
  const FetchOptions& fetch = options.fetch;
  const std::string asked = squeeze_spaces(fetch.query);
  auto followed = read_queries(store);
  if (asked.empty()) return options.ingest.inputs.empty() ? followed : std::vector<FollowedQuery>();
  const auto known = std::ranges::find(followed, asked, &FollowedQuery::query);
  FollowedQuery query = known != followed.end() ? *known : FollowedQuery{asked};
  if (fetch.expand) query.budget = fetch.budget;
  return {query};
}

/// Returns each stored model as it would answer now, packed under its name.
std::map<std::string, std::string> pack_models(const Context& context, const Store& store) {
  std::map<std::string, std::string> packed;
  for (const StoredModel& stored : list_models(store)) {
    const std::string name = stored_name(stored.info);
    FreshModel model = load_or_renew(context, store, stored);
    require_transaction(store);
    if (model.matrices.empty()) model.matrices = load_matrices(store, name);
    // Scoring needs no texts, but the fingerprint covers them. A stale model keeps one that does not fit.
    const auto fingerprint = [&] { return Graph(context, model.corpus, stored.info.until).fingerprint(); };
    if (!model.corpus.texts.empty() && fingerprint() == model.stored.fingerprint) {
      model.corpus.texts.clear();
      model.stored.fingerprint = fingerprint();
    }
    packed[name] = pack_model({std::move(model.stored), std::move(model.corpus), std::move(model.matrices)});
  }
  return packed;
}

/// What an update means for the stored models.
struct News {
  /// Whether some paper in use is new, even if it lies beyond every cut-off.
  bool has_new_papers = false;
  /// Whether some model would see a paper that it has not seen, or would have another cut-off.
  bool moves_on = false;
  bool needs_training = false;
};

/// The records from `first_new` on came with this update. Each may be retracted, or a copy of an earlier
/// paper.
News find_news(const Context& context, const Store& store, std::optional<Month> until,
               std::int64_t first_new) {
  const auto models = list_models(store);
  if (models.empty()) return {.moves_on = true, .needs_training = true};
  News news;
  const Corpus all = load_corpus(context, store);
  Month earliest_new = kEndOfTime;
  for (std::size_t paper = 0; paper < all.months.size(); ++paper) {
    if (all.records.row(paper)[0] >= first_new) earliest_new = std::min(earliest_new, all.months[paper]);
  }
  news.has_new_papers = earliest_new != kEndOfTime;
  for (const StoredModel& model : models) {
    const Month cutoff = model.info.until;
    news.moves_on = news.moves_on || earliest_new <= cutoff ||
                    papers_until(all.months, cutoff) > model.info.papers ||
                    (until ? *until != cutoff : default_cutoff(store, all, model.info.relation) > cutoff);
  }
  news.needs_training = news.moves_on || !std::ranges::all_of(models, [&](const StoredModel& each) {
                          return still_fits(context, store, each);
                        });
  // A training reports the strays itself.
  if (!news.needs_training && !until) choose_cutoff(context, store, all, models[0].info.relation);
  return news;
}

/// Trains the oldest model first, so that the same one stays the one that was trained last.
std::vector<ModelInfo> train_again(const Context& context, const Store& store, std::optional<Month> until) {
  std::vector<TrainOptions> trainings;
  for (const StoredModel& model : list_models(store))
    trainings.insert(trainings.begin(), options_of(model.info));
  if (trainings.empty()) trainings.emplace_back();
  std::vector<ModelInfo> models;
  for (const TrainOptions& options : trainings) {
    const FreshModel fresh = kind_of(options.relation)->train_later(context, store, options, until);
    require_transaction(store);
    save_model(store, fresh.stored, fresh.matrices);
    models.push_back(fresh.stored.info);
  }
  return models;
}

}  // namespace

Update update_study(const Context& context, const Store& store, const UpdateOptions& options) {
  if (options.ingest.shard) throw UsageError("an update reads all its files, and takes no shard.");
  store.migrate();
  const LongWrite writing(store.database(), UINT64_MAX);
  Transaction transaction(store.database(), Transaction::Mode::kWrite);
  renew_tags(context, store);
  require_transaction(store);

  if (const std::string& relation = options.changes.relation;
      !relation.empty() && choose_model(store, options.changes).row == 0) {
    throw Error(
        message("{0} has no model of '{1}' whose changes could be shown. Leave out <relation>, or first "
                "[run: forelink train {0}{2}|train that model.]",
                store.name(), relation, relation_flag(relation)));
  }
  Update update;
  IngestOptions reading = options.ingest;
  reading.trains_next = true;
  const auto queries = queries_to_fetch(store, options);
  save_queries(store, queries_behind(reading.inputs));
  Downloads downloads(store);
  for (const FollowedQuery& query : queries)
    std::ranges::move(downloads.fetch(context, query, options.fetch.pubmed),
                      std::back_inserter(update.fetched));
  std::ranges::copy(downloads.files(), std::back_inserter(reading.inputs));

  const bool has_input = !reading.inputs.empty() || !TermSources::paths(reading).empty() ||
                         reading.terms_from || reading.max_terms;
  auto earlier = pack_models(context, store);
  const std::int64_t first_new = store.database().number("SELECT max(id) FROM records") + 1;
  if (has_input) update.ingest = ingest_files(context, store, reading);
  require_transaction(store);
  const News news = find_news(context, store, options.until, first_new);
  if (news.needs_training || news.has_new_papers) {
    const bool compares = options.reports_changes && !earlier.empty();
    // An update that gives the models no paper must not wipe out the last changes.
    const auto is_kept = [&](const auto& model) { return has_earlier_model(store, model.first); };
    if (news.moves_on || !std::ranges::all_of(earlier, is_kept)) keep_earlier_models(store, earlier);
    earlier.clear();
    if (news.needs_training) update.models = train_again(context, store, options.until);
    ChangeOptions query = options.changes;
    // A study that has only models of relations reports on the last.
    if (choose_model(store, query).row == 0) query.relation = list_models(store)[0].info.relation;
    if (compares) update.changes = find_changes(context, store, Forecaster(context, store, query), query);
  } else if (!has_input && queries.empty()) {
    throw Error(
        message("{0} follows no PubMed query, so there is nothing to fetch. Name the files to add, or a "
                "query[: forelink update {0} <query TEXT>|.]",
                store.name()));
  }
  if (options.before_commit) options.before_commit(update);
  throw_if_cancelled(context);
  require_transaction(store);
  // The next update may use the folder as soon as the lock is free.
  downloads.remove();
  transaction.commit();
  return update;
}

}  // namespace forelink
