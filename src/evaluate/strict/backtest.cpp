#include "evaluate/strict/backtest.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/message.h"
#include "base/progress.h"
#include "base/text.h"
#include "evaluate/paper/export_split.h"
#include "evaluate/paper/outside_scores.h"
#include "evaluate/strict/function_scores.h"
#include "evaluate/strict/new_term_test.h"
#include "evaluate/strict/strict.h"
#include "evaluate/test_window.h"
#include "forecast/history.h"
#include "forecast/relations/likely_as.h"
#include "forecast/target_kind.h"
#include "forecast/targets/link_scores.h"
#include "forecast/term_finder.h"
#include "models/baselines.h"
#include "models/model.h"
#include "options/model_settings.h"
#include "study/load_corpus.h"
#include "study/load_statements.h"

namespace forelink {

namespace {

std::vector<std::string> checked_models(const Context& context, const BacktestOptions& options) {
  std::vector<std::string> names;
  for (const auto& name : options.models.empty() ? std::vector{options.model} : options.models) {
    find_model(name);
    TrainOptions training = options;
    training.model = name;
    // The settings that go unused are reported once, below.
    kind_of(options.relation)->check(without_remarks(context), training);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  check_model_settings(context, options, options.export_split ? model_names() : names);
  auto row_names = names;
  for (const Baseline& baseline : baselines()) row_names.emplace_back(baseline.name);
  for (const ScoreFunction& function : options.functions) {
    if (std::ranges::count(row_names, function.name) > 0)
      throw UsageError(fmt::format("the table has a row named '{}' already. Give the function another name.",
                                   function.name));
    row_names.push_back(function.name);
  }
  check_score_files(options.scores, row_names);
  if (options.cutoffs == 0) throw UsageError(message("<cutoffs> must be 1 or more."));
  if (options.step && options.cutoffs == 1)
    throw UsageError(message("<step> is the time between cut-offs. Add <cutoffs 3>, or more."));
  if (options.step && options.step->months <= 0) throw UsageError(message("<step> must be a month or more."));
  if (options.cutoffs > 1 && (options.export_split || !options.scores.empty()))
    throw UsageError(
        message("<export-split> and files of <scores> belong to one cut-off. Leave out <cutoffs>, and run "
                "each <until>."));
  return names;
}

std::optional<double> precision_of(const Verdict& verdict) {
  if (verdict.listed == 0) return std::nullopt;
  return static_cast<double>(verdict.came_true) / static_cast<double>(verdict.listed);
}

/// Tests at one cut-off after another, and keeps each row's trials for the means.
class RollingTest {
 public:
  RollingTest(const Context& context, const Store& store, const BacktestOptions& options)
      : context_(&context),
        store_(&store),
        options_(&options),
        models_(checked_models(context, options)),
        all_(load_corpus(context, store)),
        terms_depend_on_cutoff_(all_.is_tagged || !all_.joined_keys.empty() || all_.is_view()) {}

  Backtest run() {
    const auto [until, horizon] = choose_window(*context_, *store_, all_, *options_);
    require_measurable(*store_, all_, options_->step, "step");
    Backtest result{test_at(until, horizon), {}, {}};
    const Month first = all_.months.front();
    for (std::size_t k = 1; k < options_->cutoffs; ++k) {
      const Month cutoff = until - (static_cast<int>(k) * options_->step.value_or(horizon).months);
      if (cutoff <= first) break;
      try {
        result.earlier.insert(result.earlier.begin(), test_at(cutoff, horizon));
      } catch (const ShortHistory& error) {
        context_->note(message("Skipped the cut-off {}: {}", format_cutoff(cutoff), error.message()));
      }
    }
    if (result.windows().size() < options_->cutoffs) {
      context_->warn(
          message("tested {} of {}: the others have too few papers before or after them. A shorter <step> or "
                  "<horizon> may fit more.",
                  result.windows().size(), counted(options_->cutoffs, "cut-off")));
    }
    if (!result.earlier.empty()) std::ranges::transform(trials_, std::back_inserter(result.means), mean_row);
    return result;
  }

 private:
  BacktestWindow test_at(Month until, Span horizon) {
    const Context& context = *context_;
    const BacktestOptions& options = *options_;
    Texts texts = options.export_split ? Texts::kWith : Texts::kWithout;
    for (const auto& name : models_) texts = std::max(texts, find_model(name).texts);
    if (terms_depend_on_cutoff_) all_ = load_outcome(context, *store_, until, until + horizon.months);
    all_.min_papers = options.min_papers;
    const Snapshot past =
        snapshot_of(context, *store_, load_corpus(context, *store_, until, texts, options.min_papers), until,
                    horizon, options.relation);
    const Target& target = *past.target;
    require_min_papers(target.graph(), options.min_papers);
    Outcome outcome = target.outcome(context, *store_, all_);
    field_ = field_at(target.graph());
    for (auto* pairs : {&outcome.new_links, &outcome.strong_links})
      std::erase_if(*pairs, [&](Pair pair) { return field_ && !field_->has(pair); });
    require_gains(target, outcome);
    const TrainRequest request = request_of(options, horizon);
    const auto [terms, links, candidates] = field_ ? target.counts_in(*field_) : target.counts();
    BacktestWindow window{until, horizon,        terms, candidates,       outcome.new_links.size(),
                          {},    outcome.volume, 0,     target.relation()};

    if (field_) window.field = field_->info;
    // Other programs' scores, new terms and guesses of relations are tested only on shared papers.
    std::optional<NewTermTest> new_terms;
    std::vector<Trial> outside;
    if (!target.is_directed()) {
      const Graph later(context, all_, until + horizon.months);
      if (!field_) {
        window.new_terms = new_terms.emplace(target, later, PredictOptions()).size();
        window.likely_record = test_guesses(load_statements(*store_, all_), later, until, horizon);
      }
      outside = test_outsiders(target, later, request, outcome);
    } else if (options.export_split || !options.scores.empty() || !options.functions.empty()) {
      throw UsageError(message(
          "<export-split> and <scores> are for forecasts of shared papers. Leave them out with <relation>."));
    }

    std::vector<Trial> trials;
    for (const auto& name : models_) {
      Trained trained = target.train(context, find_model(name), request);
      const std::size_t expected = trained.expected_papers;
      const auto scores = target.scores(context, find_model(name), std::move(trained), options.seed);
      BacktestRow& row = trials.emplace_back(test(context, name, *scores, ScoreKind::kLogit, outcome)).row;
      if (expected > 0) row.expected_papers = expected;
      if (new_terms)
        row.new_term_precision = precision_of(new_terms->by_model(context, *scores->scorer(context)));
    }
    for (auto& [name, scores] : target.baselines(context, options.seed)) {
      BacktestRow& row =
          trials.emplace_back(test(context, name, *std::exchange(scores, {}), ScoreKind::kArbitrary, outcome))
              .row;
      // The other baselines need links on both sides.
      if (new_terms && name == "degree_product")
        row.new_term_precision = precision_of(new_terms->by_popularity(context));
    }
    const std::size_t baselines = trials.size() - models_.size();
    trials.insert(trials.end(), outside.begin(), outside.end());
    set_leads(trials, std::span(trials).subspan(models_.size(), baselines));
    return with_rows(std::move(window), trials);
  }

  /// A topic that had no paper yet leaves nothing to test at that cut-off.
  [[nodiscard]] std::shared_ptr<const TopicField> field_at(const Graph& graph) const {
    try {
      return TermFinder(graph).field({}, options_->within);
    } catch (const Error& unknown) {
      throw ShortHistory(unknown.message());
    }
  }

  BacktestWindow with_rows(BacktestWindow window, std::span<const Trial> trials) {
    trials_.resize(trials.size());
    for (std::size_t k = 0; k < trials.size(); ++k) {
      window.rows.push_back(trials[k].row);
      trials_[k].push_back(trials[k]);
    }
    return window;
  }

  /// They come first, so that a mistake in one costs no training.
  [[nodiscard]] std::vector<Trial> test_outsiders(const Target& target, const Graph& later,
                                                  const TrainRequest& request, const Outcome& outcome) const {
    const Context& context = *context_;
    const BacktestOptions& options = *options_;
    const Graph& graph = target.graph();
    const RankOrder order(options.seed);
    std::vector<Trial> trials;
    if (options.export_split || !options.scores.empty()) {
      const SampledSplit split(graph, later, options.seed);
      if (options.export_split) export_split(context, split, request, *options.export_split);
      for (const ScoreFile& file : options.scores)
        trials.push_back(test(context, file.name,
                              LinkScores(target, order, OutsideScores(context, file, split).scorer()),
                              ScoreKind::kArbitrary, outcome));
    }
    for (const ScoreFunction& function : options.functions) {
      trials.push_back(
          test(context, function.name, UserScores(target, order, function), ScoreKind::kArbitrary, outcome));
    }
    return trials;
  }

  [[nodiscard]] Trial test(const Context& context, const std::string& name, const TargetScores& scores,
                           ScoreKind kind, const Outcome& outcome) const {
    const Graph& graph = scores.target().graph();
    if (const Scorer* scorer = scores.scorer(context))
      announce_if_slow(context, graph, *scorer, graph.candidate_count(),
                       message("<protocol paper> tests on a sample instead."));
    return evaluate_strictly(context, name, scores, kind, outcome, options_->seed, field_.get());
  }

  const Context* context_;
  const Store* store_;
  const BacktestOptions* options_;
  std::vector<std::string> models_;
  /// The papers that tell what came true.
  Corpus all_;
  bool terms_depend_on_cutoff_;
  /// The field at the cut-off that is being tested.
  std::shared_ptr<const TopicField> field_;
  /// By row, and then by cut-off.
  std::vector<std::vector<Trial>> trials_;
};

}  // namespace

std::vector<const BacktestWindow*> Backtest::windows() const {
  std::vector<const BacktestWindow*> all(earlier.size() + 1, this);
  for (std::size_t k = 0; k < earlier.size(); ++k) all[k] = &earlier[k];
  return all;
}

Backtest backtest_strictly(const Context& context, const Store& store, const BacktestOptions& options) {
  return RollingTest(context, store, options).run();
}

}  // namespace forelink
