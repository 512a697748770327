#include "follow/update.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/progress.h"
#include "base/text.h"
#include "fetch/folder_queries.h"
#include "follow/all_of_pubmed.h"
#include "follow/changes.h"
#include "follow/downloads.h"
#include "forecast/default_cutoff.h"
#include "forecast/model_watch.h"
#include "forecast/renewal.h"
#include "forecast/target_kind.h"
#include "forecast/views.h"
#include "ingest/ingest.h"
#include "ingest/term_sources.h"
#include "options/model_settings.h"
#include "study/earlier_models.h"
#include "study/followed_queries.h"
#include "study/load_corpus.h"
#include "study/long_write.h"
#include "study/notes.h"
#include "study/pubmed_files.h"

namespace forelink {
namespace {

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
std::map<std::string, std::string> pack_models(const Context& context, const Store& store,
                                               const std::function<void()>& after_writing) {
  std::map<std::string, std::string> packed;
  for (const StoredModel& stored : list_models(store)) {
    const std::string name = stored_name(stored.info);
    FreshModel model = load_or_renew(context, store, stored);
    after_writing();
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

/// One update. Unless it goes in steps, all of it is one transaction.
class Updater {
 public:
  Updater(const Context& context, const Store& store, const UpdateOptions& options)
      : context_(&context),
        store_(&store),
        options_(&options),
        downloads_(store),
        follows_pubmed_(!pubmed_address(store).empty()) {
    // Such a study's files are too many for one transaction, and its index is cached only between them.
    if (follows_pubmed_ || store.needs_topic()) return;
    writing_.emplace(store.database(), UINT64_MAX);
    transaction_.emplace(store.database(), Transaction::Mode::kWrite);
  }

  Update run() && {
    const Store& store = *store_;
    renew_tags(*context_, store);
    require_writing();
    require_relation();
    IngestOptions reading = fetch();
    const bool has_input = !reading.inputs.empty() || !TermSources::paths(reading).empty() ||
                           reading.terms_from || reading.max_terms;
    const bool catches_up =
        follows_pubmed_ && options_->ingest.inputs.empty() && options_->fetch.query.empty();
    if (!store.needs_topic()) earlier_ = pack_models(*context_, store, [&] { require_writing(); });
    const std::int64_t last_old = last_record_before();
    const Month old_cutoff = store.is_vast() ? choose_settings(*context_, store, {}).info.until : 0;
    if (catches_up) update_.ingest = catch_up_with_pubmed(*context_, store, options_->fetch.pubmed);
    if (has_input) add(ingest_files(*context_, store, reading));
    require_writing();
    const bool has_news = store.needs_topic() ? renew_settings(last_old, old_cutoff) : renew_models(last_old);
    if (has_news && store.is_vast() && old_cutoff > 0) keep_earlier_state(store, last_old, old_cutoff);
    if (!transaction_) save_note(store, kUnreportedNote, "");
    if (has_news) report_changes();
    if (!has_news && !has_input && !catches_up && update_.fetched.empty()) {
      throw Error(
          message("{0} follows no PubMed query, so there is nothing to fetch. Name the files to add, or a "
                  "query[: forelink update {0} <query TEXT>|.]",
                  store.name()));
    }
    if (options_->before_commit) options_->before_commit(update_);
    throw_if_cancelled(*context_);
    require_writing();
    // The next update may use the folder as soon as the lock is free.
    downloads_.remove();
    if (transaction_) transaction_->commit();
    return std::move(update_);
  }

 private:
  static constexpr auto kUnreportedNote = "unreported_after";

  /// SQLite ends a transaction by itself if the disk fills up during work that may be left undone.
  void require_writing() const {
    if (!transaction_ || store_->database().is_in_transaction()) return;
    throw Error(fmt::format("{} could not be written. It is as it was; check the disk and its free space.",
                            store_->name()));
  }

  void require_relation() const {
    const std::string& relation = options_->changes.relation;
    if (relation.empty() || store_->needs_topic() || choose_model(*store_, options_->changes).row != 0)
      return;
    throw Error(
        message("{0} has no model of '{1}' whose changes could be shown. Leave out <relation>, or first "
                "[run: forelink train {0}{2}|train that model.]",
                store_->name(), relation, relation_flag(relation)));
  }

  /// Fetches the queries, and returns all that there is to read.
  IngestOptions fetch() {
    IngestOptions reading = options_->ingest;
    reading.trains_next = true;
    const auto queries = queries_to_fetch(*store_, *options_);
    save_queries(*store_, queries_behind(reading.inputs));
    for (const FollowedQuery& query : queries)
      std::ranges::move(downloads_.fetch(*context_, query, options_->fetch.pubmed),
                        std::back_inserter(update_.fetched));
    std::ranges::copy(downloads_.files(), std::back_inserter(reading.inputs));
    return reading;
  }

  /// An update in steps may have been interrupted, and its records are then news to this one.
  [[nodiscard]] std::int64_t last_record_before() const {
    const auto unreported = parse_whole(read_note(*store_, kUnreportedNote));
    const std::int64_t last = unreported.value_or(store_->database().number("SELECT max(id) FROM records"));
    if (!transaction_) save_note(*store_, kUnreportedNote, std::to_string(last));
    return last;
  }

  void add(IngestSummary more) {
    const IngestSummary& read = update_.ingest;
    for (const auto count :
         {&IngestSummary::files, &IngestSummary::records, &IngestSummary::added, &IngestSummary::updated,
          &IngestSummary::unchanged, &IngestSummary::deleted, &IngestSummary::broken,
          &IngestSummary::placeholders, &IngestSummary::statements, &IngestSummary::keywords_dropped})
      more.*count += read.*count;
    for (const auto& [reason, count] : read.left_out) more.left_out[reason] += count;
    update_.ingest = std::move(more);
  }

  /// These two return whether anything is new to the forecasts.
  bool renew_models(std::int64_t last_old) {
    const Store& store = *store_;
    const News news = find_news(*context_, store, options_->until, last_old + 1);
    if (!news.needs_training && !news.has_new_papers) return false;
    compares_ = !earlier_.empty();
    // An update that gives the models no paper must not wipe out the last changes.
    const auto is_kept = [&](const auto& model) { return has_earlier_model(store, model.first); };
    if (news.moves_on || !std::ranges::all_of(earlier_, is_kept)) keep_earlier_models(store, earlier_);
    earlier_.clear();
    if (news.needs_training) train_again();
    return true;
  }

  bool renew_settings(std::int64_t last_old, Month old_cutoff) {
    const IngestSummary& read = update_.ingest;
    const bool has_grown = store_->database().number("SELECT max(id) FROM records") > last_old;
    if (!has_grown && read.updated + read.deleted == 0 && options_->until.value_or(old_cutoff) == old_cutoff)
      return false;
    const ChangeOptions& query = options_->changes;
    compares_ = old_cutoff > 0 && (!query.within.empty() || query.term);
    train_again();
    return true;
  }

  /// Trains the oldest model first, so that the same one stays the one that was trained last.
  void train_again() {
    std::vector<TrainOptions> trainings;
    for (const StoredModel& model : list_models(*store_))
      trainings.insert(trainings.begin(), options_of(model.info));
    if (trainings.empty()) trainings.emplace_back();
    for (const TrainOptions& options : trainings) {
      // The settings of a vast study's views have one cut-off, whatever their relation.
      const auto kind = kind_of(store_->needs_topic() ? "" : options.relation);
      const FreshModel fresh = kind->train_later(*context_, *store_, options, options_->until);
      require_writing();
      save_model(*store_, fresh.stored, fresh.matrices);
      update_.models.push_back(fresh.stored.info);
    }
  }

  void report_changes() {
    if (!compares_ || !options_->reports_changes) return;
    ChangeOptions query = options_->changes;
    const Store seen(*store_, view_for(*context_, *store_, choice_of(query)));
    // A study that has only models of relations reports on the last.
    if (!seen.view() && choose_model(seen, query).row == 0)
      query.relation = list_models(seen)[0].info.relation;
    update_.changes = find_changes(*context_, seen, Forecaster(*context_, seen, query), query);
  }

  const Context* context_;
  const Store* store_;
  const UpdateOptions* options_;
  std::optional<LongWrite> writing_;
  std::optional<Transaction> transaction_;
  Downloads downloads_;
  bool follows_pubmed_;
  std::map<std::string, std::string> earlier_;
  bool compares_ = false;
  Update update_;
};

}  // namespace

Update update_study(const Context& context, const Store& store, const UpdateOptions& options) {
  if (options.ingest.shard) throw UsageError("an update reads all its files, and takes no shard.");
  store.migrate();
  return Updater(context, store, options).run();
}

}  // namespace forelink
