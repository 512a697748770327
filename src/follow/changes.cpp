#include "follow/changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "base/hash.h"
#include "base/message.h"
#include "base/progress.h"
#include "base/text.h"
#include "follow/marks.h"
#include "follow/succession.h"
#include "forecast/default_cutoff.h"
#include "forecast/predict.h"
#include "forecast/pubmed_answers.h"
#include "forecast/target_kind.h"
#include "forecast/views.h"
#include "options/read.h"
#include "study/earlier_models.h"
#include "study/load_corpus.h"
#include "study/pubmed_files.h"

namespace forelink {
namespace {

constexpr std::size_t kPapersPerChange = 3;
/// A shortlisted pair that is on neither list rose or dropped if its probability changed by this factor.
constexpr double kNotableFactor = 1.25;

std::unique_ptr<Forecaster> trained_until(const Context& context, const Store& store, const ModelInfo& like,
                                          Month until) {
  TrainOptions options = options_of(like);
  options.until = until;
  return std::make_unique<Forecaster>(
      context, store, train_model(without_remarks(context), store, options, Training::kForOneQuery));
}

std::unique_ptr<Forecaster> view_as_it_was(const Context& context, const Store& store, ModelInfo settings,
                                           const EarlierState& state) {
  View view = store.view().value();
  view.last_record = state.last_record;
  settings.until = state.until;
  const Store then(store, std::move(view));
  return std::make_unique<Forecaster>(context, then, model_of_view(without_remarks(context), then, settings));
}

std::unique_ptr<Forecaster> revive(const Context& context, const Store& store, const ModelInfo& now,
                                   EarlierModel kept) {
  const Month until = kept.stored.info.until;
  if (kept.stored.info.min_papers != now.min_papers) return trained_until(context, store, now, until);
  const auto [current, oldest] = kind_of(now.relation)->versions(find_model(now.name));
  try {
    if (!kept.matrices.empty() && kept.stored.version >= oldest && kept.stored.version <= current) {
      return std::make_unique<Forecaster>(
          context, store,
          FreshModel{std::move(kept.stored), std::move(kept.corpus), std::move(kept.matrices)});
    }
  } catch (const Untrained&) {  // NOLINT(bugprone-empty-catch): the warning below covers it.
  }
  context.warn(fmt::format(
      "the forecast before the last update cannot be repeated, since its model was stale by then or is of "
      "another version. A model that is trained on today's papers up to {} stands in for it.",
      format_cutoff(until)));
  return trained_until(context, store, now, until);
}

/// Returns the papers with those that are dated after the model's cut-off, if they are too few to move it.
/// The model does not see them, but they can make a lead come true.
std::optional<Hindsight> strays_of(const Context& context, const Store& store, const Forecaster& now) {
  const ModelInfo& model = now.model.info;
  if (now.hindsight || store.last_month() <= model.until) return std::nullopt;
  Corpus all = load_outcome(context, store, model.until, kEndOfTime);
  if (default_cutoff(store, all, model.relation) > model.until) return std::nullopt;
  return Hindsight(context, store, now.target(), std::move(all));
}

/// Returns the score of each pair that is a candidate.
std::vector<std::optional<float>> scores_of(const Context& context, const Forecaster& forecaster,
                                            const std::vector<std::optional<Pair>>& pairs) {
  const auto is_candidate = [&](const std::optional<Pair>& pair) {
    return pair && forecaster.target().objection(*pair).empty();
  };
  std::vector<Pair> candidates;
  for (const auto& pair : pairs) {
    if (is_candidate(pair)) candidates.push_back(*pair);
  }
  const auto found = forecaster.scores().score(context, candidates);
  auto next = found.begin();
  std::vector<std::optional<float>> scores;
  for (const auto& pair : pairs) scores.push_back(is_candidate(pair) ? std::optional(*next++) : std::nullopt);
  return scores;
}

/// Gathers the pairs of both lists and of the shortlist, and says what became of each.
class ListComparison {
 public:
  ListComparison(const Context& context, const Store& store, const Forecaster& earlier, const Forecaster& now)
      : context_(&context),
        store_(&store),
        earlier_(&earlier),
        now_(&now),
        succession_(earlier, now),
        strays_(strays_of(context, store, now)) {}

  [[nodiscard]] std::size_t new_papers() const { return succession_.new_papers(); }

  void add_current(const Hypothesis& row) {
    row_for(pair_named(*now_, row.term_a, row.term_b), row.term_a, row.term_b).now = row;
  }

  void add_earlier(const Hypothesis& old) {
    ChangedPair& row = row_of_earlier(old);
    if (!row.earlier_rank)
      std::tie(row.earlier_rank, row.earlier_probability) = std::tie(old.rank, old.probability);
  }

  /// Counts the pair if it came true, whether or not it is shown.
  void add_to_record(const Hypothesis& old) {
    const ChangedPair& row = row_of_earlier(old);
    recorded_.insert(static_cast<std::size_t>(&row - rows_.data()));
  }

  void add_shortlisted(const SavedPair& saved) {
    for (const auto pair : pairs_marked(*now_, saved))
      row_for(pair, saved.term_a, saved.term_b).is_shortlisted = true;
  }

  /// Fills in the rows, and how many of the record came true.
  void judge_into(const Context& context, Changes& changes) && {
    add_probabilities(context);
    Progress progress(context, "Finding the papers behind the changes", rows_.size());
    for (std::size_t k = 0; k < rows_.size(); ++k, progress.advance()) {
      ChangedPair& row = rows_[k];
      const bool is_listed = row.now.rank || row.earlier_rank;
      const bool was_forecast = row.earlier_rank || recorded_.contains(k) || !row.now.rank;
      const auto [linked, strays] = row.now.probability ? stray_link(pairs_[k]) : StrayLink();
      const Corpus& corpus = strays.empty() ? now_->corpus : strays_.value().target().graph().corpus();
      const auto papers = strays.empty() ? judge(pairs_[k], row) : strays;
      if (!strays.empty())
        judge_link(linked, corpus, papers, (was_forecast ? earlier_ : now_)->model.info, row);
      changes.came_true += row.change == Change::kCameTrue && recorded_.contains(k) ? 1 : 0;
      if (!row.is_shortlisted && (row.change == Change::kUnchanged || !is_listed)) continue;
      for (const SharedPaper& paper : std::span(papers).first(std::min(papers.size(), kPapersPerChange)))
        cite(corpus, paper, row);
      changes.rows.push_back(std::move(row));
    }
    std::ranges::stable_sort(changes.rows, {}, [](const ChangedPair& row) {
      return std::tuple(row.change, row.now.rank.value_or(SIZE_MAX), row.earlier_rank.value_or(SIZE_MAX));
    });
  }

 private:
  using StrayLink = std::pair<Month, std::vector<SharedPaper>>;

  /// Returns when stray papers made a candidate come true, and which did. There may be none.
  [[nodiscard]] StrayLink stray_link(std::optional<Pair> pair) const {
    const auto later = strays_ && pair ? strays_->find(*pair) : std::nullopt;
    if (!strays_ || !later) return {};
    const Target& target = strays_->target();
    const auto since = target.since(*later);
    auto papers = target.papers_of(*later);
    std::erase_if(papers, [&](auto paper) {
      return !since || target.graph().corpus().months[paper] <= now_->graph.cutoff();
    });
    return {since.value_or(0), papers_on(target.graph(), *later, papers)};
  }

  ChangedPair& row_of_earlier(const Hypothesis& old) {
    const auto pair = pair_named(*earlier_, old.term_a, old.term_b);
    return row_for(pair ? succession_.to_now(*pair) : std::nullopt, old.term_a, old.term_b);
  }

  /// `pair` is in today's graph, and the names stand in for it if it is absent or has become one term.
  ChangedPair& row_for(std::optional<Pair> pair, const std::string& a, const std::string& b) {
    Hypothesis named;
    std::tie(named.term_a, named.term_b) = std::tie(a, b);
    if (pair && pair->a != pair->b) {
      const Term& first = now_->graph.term(pair->a);
      const Term& second = now_->graph.term(pair->b);
      std::tie(named.term_a, named.id_a, named.term_b, named.id_b) =
          std::tie(first.name, first.id, second.name, second.id);
    }
    std::pair names(named.term_a, named.term_b);
    if (!now_->target().is_directed() && names.second < names.first) std::swap(names.first, names.second);
    const auto [place, is_new] = places_.emplace(names, rows_.size());
    if (is_new) {
      rows_.push_back({Change::kUnchanged, std::move(named)});
      pairs_.push_back(pair);
    }
    return rows_[place->second];
  }

  /// Scores the pairs that are on one list only, or on neither.
  void add_probabilities(const Context& context) {
    std::vector<std::optional<Pair>> lack_now(rows_.size());
    std::vector<std::optional<Pair>> lack_earlier(rows_.size());
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      if (!rows_[k].now.rank) lack_now[k] = pairs_[k];
      if (!rows_[k].earlier_rank && pairs_[k]) lack_earlier[k] = succession_.to_earlier(*pairs_[k]);
    }
    const auto now = scores_of(context, *now_, lack_now);
    const auto earlier = scores_of(context, *earlier_, lack_earlier);
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      if (now[k]) rows_[k].now = now_->describe({*now[k], *pairs_[k]});
      if (earlier[k]) rows_[k].earlier_probability = probability_of(*earlier[k]);
    }
  }

  /// Sets the row's change and reason, and returns the papers behind them.
  std::vector<SharedPaper> judge(std::optional<Pair> pair, ChangedPair& row) const {
    if (row.now.probability) {
      row.change = movement_of(row);
      if (row.change == Change::kUnchanged && !row.is_shortlisted) return {};
      auto papers = pair ? succession_.new_papers_around(*pair) : std::vector<SharedPaper>();
      row.reason = describe_movement(row) + (pair ? " " + describe_new_papers(*pair, papers) : "");
      return papers;
    }
    if (row.earlier_rank) row.change = Change::kDropped;
    if (!pair || pair->a == pair->b) {
      row.now.note = pair ? "the same term" : "a term has no links";
      row.reason = pair ? "The two are now one term." : "One of its terms has no links in these papers.";
      return {};
    }
    const auto since = now_->target().since(*pair);
    if (!since) {
      row.now.note = now_->target().objection(*pair);
      row.reason = "Its terms are no subject and object of any statements.";
      return {};
    }
    const Month linked = *since;
    const auto before = row.earlier_rank ? std::nullopt : succession_.to_earlier(*pair);
    const bool was_linked = before && earlier_->target().since(*before);
    auto papers = succession_.new_papers_of(*pair);
    if (was_linked || papers.empty()) {
      row.now.note = now_->target().objection(*pair);
      row.reason =
          fmt::format("It has been linked since {}{}.", year_of(linked),
                      was_linked ? "" : ", by a spelling that has become a part of one of its terms");
      return papers;
    }
    judge_link(linked, now_->corpus, papers, earlier_->model.info, row);
    return papers;
  }

  /// A link that is new to the study makes the forecast come true only if it dates from the forecast's
  /// window.
  static void judge_link(Month linked, const Corpus& corpus, std::span<const SharedPaper> papers,
                         const ModelInfo& forecast, ChangedPair& row) {
    row.now.probability.reset();
    row.now.linked_in = linked;
    row.now.note = fmt::format("linked in {}", year_of(linked));
    const int year = year_of(corpus.months[papers[0].paper]);
    const TargetWords words = kind_of(forecast.relation)->words;
    row.reason = papers.size() == 1 ? fmt::format("A new paper from {} {}.", year, words.one_paper)
                                    : fmt::format("{} in {} new papers, the first from {}.",
                                                  words.several_papers, grouped(papers.size()), year);
    row.change = Change::kCameTrue;
    if (linked > forecast.until && linked <= forecast.until + forecast.horizon.months) return;
    row.change = linked <= forecast.until ? Change::kAlreadyKnown : Change::kLater;
    row.reason += fmt::format(" That is {} the forecast's window, {}, so it does not count as come true.",
                              row.change == Change::kLater ? "after" : "before",
                              describe_window(forecast.until, forecast.horizon));
  }

  static Change movement_of(const ChangedPair& row) {
    if (row.now.rank && row.earlier_rank)
      return row.now.rank < row.earlier_rank ? Change::kRose : Change::kUnchanged;
    if (row.now.rank || row.earlier_rank) return row.now.rank ? Change::kNew : Change::kDropped;
    const double factor = *row.now.probability / row.earlier_probability.value_or(*row.now.probability);
    if (factor >= kNotableFactor) return Change::kRose;
    return factor <= 1 / kNotableFactor ? Change::kDropped : Change::kUnchanged;
  }

  static std::string describe_movement(const ChangedPair& row) {
    if (!row.earlier_probability) return "It was no candidate before.";
    const std::string before = percent(*row.earlier_probability);
    const std::string now = percent(*row.now.probability);
    return before == now ? fmt::format("Its probability is still {}.", now)
                         : fmt::format("Its probability went from {} to {}.", before, now);
  }

  [[nodiscard]] std::string describe_new_papers(Pair pair, const std::vector<SharedPaper>& papers) const {
    if (papers.empty()) return "No new paper has either term.";
    const auto with_a = static_cast<std::size_t>(
        std::ranges::count(papers, now_->graph.corpus_term(pair.a), &SharedPaper::a));

    const auto with = [&](std::size_t count, TermId term) {
      return fmt::format("{} {} {}", count > 0 ? grouped(count) : "none", count > 1 ? "have" : "has",
                         now_->graph.term(term).name);
    };
    return fmt::format("Of the new papers, {} and {}.", with(with_a, pair.a),
                       with(papers.size() - with_a, pair.b));
  }

  void cite(const Corpus& corpus, const SharedPaper& shared, ChangedPair& row) const {
    CitedPaper paper = EvidenceFinder(*context_, *store_, corpus, 1).of({shared}, {}).cited[0];
    paper.through.resize(row.now.probability ? (shared.a == shared.b ? 1 : 2) : 0);
    const std::string id = paper.pmid.empty() ? paper.doi : paper.pmid;
    const std::string own = id.empty() ? given_id(*store_, corpus.records.row(shared.paper)[0]) : id;
    row.paper_ids.push_back(own.empty() ? paper.title : own);
    row.papers.push_back(std::move(paper));
  }

  const Context* context_;
  const Store* store_;
  const Forecaster* earlier_;
  const Forecaster* now_;
  Succession succession_;
  std::optional<Hindsight> strays_;
  /// The places of the rows that the earlier list would have had without the user's marks.
  std::set<std::size_t> recorded_;
  std::vector<ChangedPair> rows_;
  std::vector<std::optional<Pair>> pairs_;
  std::map<std::pair<std::string, std::string>, std::size_t> places_;
};

/// A row may have left the list because PubMed now links it, by a paper that the download lacks. PubMed is
/// asked only about those that it had called new.
void add_pubmeds_news(const Context& context, const Store& store, const Forecaster& now,
                      const Forecast& earlier, CheckOptions check, Changes& changes) {
  const ModelInfo& model = now.model.info;
  const Month start = earlier.model.until;
  if (!model.relation.empty() || !pubmed_address(store).empty()) return;
  PubmedAnswers answers(context, store, model.until, std::move(check));
  for (ChangedPair& row : changes.rows) {
    if (row.now.rank || !row.now.probability) continue;
    const bool was_new = std::ranges::any_of(earlier.hypotheses, [&](const Hypothesis& old) {
      return old.pubmed_papers.value_or(SIZE_MAX) < model.min_papers &&
             std::minmax(old.term_a, old.term_b) == std::minmax(row.now.term_a, row.now.term_b);
    });
    answers.mark(now, std::span(&row.now, 1), was_new && row.earlier_rank);
    const std::size_t papers = row.now.pubmed_papers.value_or(0);
    if (papers < model.min_papers) continue;
    row.reason =
        fmt::format("PubMed has {} with both terms, which the study lacks.", counted(papers, "paper"));
    row.papers.clear();
    row.paper_ids.clear();
    if (!was_new || model.until == start || model.until > start + earlier.model.horizon.months) continue;
    row.change = Change::kCameTrue;
    row.now.probability.reset();
    row.now.note = "linked in PubMed";
    ++changes.came_true;
  }
  std::ranges::stable_sort(changes.rows, {}, &ChangedPair::change);
}

/// Today's model has answered the query, so a refusal means that its terms or kinds are new.
Forecast earlier_list(const Context& context, const Store& store, const Forecaster& earlier,
                      PredictOptions query, std::span<const MarkedPair> marks) {
  // The user saw that list with the answers that the study has kept.
  query.check = {};
  try {
    return predict(without_remarks(context), store, earlier, query, marks);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& refusal) {
    context.warn(
        message("every row is new, since the earlier model cannot answer this query: {}", refusal.message()));
    return {};
  }
}

}  // namespace

Changes find_changes(const Context& context, const Store& store, const Forecaster& now,
                     ChangeOptions options) {
  const ModelInfo& model = now.model.info;
  options.background = choose_background(context, store, options.background);
  if (options.since >= model.until) {
    throw Error(message("today's forecast sees the papers up to {}. Give <since> an earlier date.",
                        format_cutoff(model.until)));
  }
  if (options.as_of && !options.since)
    throw UsageError(message("<as-of> needs <since>, the earlier date to compare with."));
  auto kept = options.since || store.view() ? std::nullopt : read_earlier_model(store, model);
  const auto state = options.since || !store.view() ? std::nullopt : read_earlier_state(store);
  if (!options.since && !kept && !store.view() && choose_model(store, options).row == 0) {
    throw Error(
        message("{} stores no model of {}, so no update has changed one. Name a stored model's <relation>, "
                "or compare with an earlier date by <since>.",
                store.name(), kind_of(model.relation)->words.name));
  }
  if (!options.since && !kept && !state) {
    throw Error(
        message("the {1} model in {0} has not been updated yet. [Run forelink update {0}|Update it], or "
                "compare with an earlier date by <since>.",
                store.name(), stored_name(model)));
  }
  Changes changes{predict(context, store, now, options, marks_for(store, now, options))};
  if (kept) changes.updated_at = kept->updated_at;
  if (state) changes.updated_at = state->updated_at;
  const auto earlier = [&] {
    if (kept) return revive(context, store, model, std::move(*kept));
    return state ? view_as_it_was(context, store, model, *state)
                 : trained_until(context, store, model, options.since.value_or(0));
  }();
  const Forecast unmarked = earlier_list(context, store, *earlier, options, {});
  const auto marks = marks_for(store, *earlier, options);
  const Forecast marked =
      marks.empty() ? unmarked : earlier_list(without_remarks(context), store, *earlier, options, marks);

  ListComparison comparison(context, store, *earlier, now);
  for (const Hypothesis& row : changes.forecast.hypotheses) comparison.add_current(row);
  for (const Hypothesis& row : marked.hypotheses) comparison.add_earlier(row);
  changes.earlier_rows = unmarked.hypotheses.size();
  for (const Hypothesis& row : unmarked.hypotheses) comparison.add_to_record(row);
  for (const SavedPair& pair : read_pair_list(store, PairList::kShortlist, names_in(now)))
    comparison.add_shortlisted(pair);
  changes.earlier = earlier->model.info;
  changes.new_papers = comparison.new_papers();
  std::move(comparison).judge_into(context, changes);
  add_pubmeds_news(context, store, now, unmarked, options.check, changes);
  Arguments query;
  query.predict = options;
  changes.study_id = store.identity();
  changes.query_id = hash_text(describe_values(kChanges, kQuery, query) + options.term.value_or("") +
                                   join(options.group, "\n") + join(options.within, "\t"),
                               hash_text(stored_name(model)));
  return changes;
}

}  // namespace forelink
