#include "evaluate/strict/backtest.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "evaluate/paper/export_split.h"
#include "evaluate/paper/outside_scores.h"
#include "evaluate/strict/function_scores.h"
#include "evaluate/strict/new_term_test.h"
#include "evaluate/strict/relation_test.h"
#include "evaluate/strict/strict.h"
#include "evaluate/test_window.h"
#include "forecast/history.h"
#include "forecast/relations/likely_as.h"
#include "forecast/search.h"
#include "forelink/error.h"
#include "graph/timeline.h"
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
  if (options.cutoffs == 0) throw UsageError("--cutoffs must be 1 or more.");
  if (options.step && options.cutoffs == 1)
    throw UsageError("--step is the time between cut-offs. Add --cutoffs 3, or more.");
  if (options.step && options.step->months <= 0) throw UsageError("--step must be a month or more.");
  if (options.cutoffs > 1 && (options.export_split || !options.scores.empty()))
    throw UsageError(
        "--export-split and files of --scores belong to one cut-off. Leave out --cutoffs, and run each "
        "--until.");
  return names;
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
        terms_depend_on_cutoff_(all_.is_tagged || !all_.joined_keys.empty()) {}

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
        context_->note(fmt::format("Skipped the cut-off {}: {}", format_cutoff(cutoff), error.what()));
      }
    }
    if (result.windows().size() < options_->cutoffs) {
      context_->warn(
          fmt::format("tested {} of {}: the others have too few papers before or after them. A shorter "
                      "--step or --horizon may fit more.",
                      result.windows().size(), counted(options_->cutoffs, "cut-off")));
    }
    if (!result.earlier.empty()) std::ranges::transform(trials_, std::back_inserter(result.means), mean_row);
    return result;
  }

 private:
  BacktestWindow test_at(Month until, Span horizon) {
    const Context& context = *context_;
    const BacktestOptions& options = *options_;
    if (!options.relation.empty()) {
      auto [window, trials] = test_relation(context, *store_, options, until, horizon);
      return with_rows(std::move(window), trials);
    }
    Texts texts = options.export_split ? Texts::kWith : Texts::kWithout;
    for (const auto& name : models_) texts = std::max(texts, find_model(name).texts);
    if (terms_depend_on_cutoff_) all_ = load_outcome(context, *store_, until, until + horizon.months);
    all_.min_papers = options.min_papers;
    const Corpus past = load_corpus(context, *store_, until, texts, options.min_papers);
    const Graph graph(context, past, until);
    require_min_papers(graph, options.min_papers);
    const Outcome outcome{require_new_links(context, graph, all_, horizon),
                          graph.new_links(context, all_, horizon, kStrongLinkPapers)};
    const TrainRequest request = request_of(options, horizon);

    const Graph later(context, all_, until + horizon.months);
    const Ranker ranker(graph, horizon, options.seed);
    const NewTermTest new_terms(ranker, later, {});

    const auto outside = test_outsiders(graph, later, request, outcome);
    std::vector<Trial> trials;
    for (const auto& name : models_) {
      const auto scorer = train_scorer(context, find_model(name), graph, request);
      trials.push_back(test(name, graph, *scorer, ScoreKind::kLogit, outcome));
      trials.back().row.new_term_precision = new_terms.by_model(context, *scorer, horizon).precision();
    }
    for (const Baseline& baseline : baselines()) {
      trials.push_back(test(baseline.name, graph, *baseline.make(context, graph, horizon),
                            ScoreKind::kArbitrary, outcome));
      // The other baselines need links on both sides.
      if (baseline.name == "degree_product")
        trials.back().row.new_term_precision = new_terms.by_popularity(context).precision();
    }
    trials.insert(trials.end(), outside.begin(), outside.end());
    set_leads(trials, std::span(trials).subspan(models_.size(), baselines().size()));

    BacktestWindow window{until,
                          horizon,
                          graph.size(),
                          graph.candidate_count(),
                          outcome.new_links.size(),
                          {},
                          linking_papers(all_, until, until + horizon.months),
                          new_terms.size()};
    window.likely_record = test_guesses(load_statements(*store_, all_), later, until, horizon);
    return with_rows(std::move(window), trials);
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
  [[nodiscard]] std::vector<Trial> test_outsiders(const Graph& graph, const Graph& later,
                                                  const TrainRequest& request, const Outcome& outcome) const {
    const Context& context = *context_;
    const BacktestOptions& options = *options_;
    std::vector<Trial> trials;
    if (options.export_split || !options.scores.empty()) {
      const SampledSplit split(graph, later, options.seed);
      if (options.export_split) export_split(context, split, request, *options.export_split);
      for (const ScoreFile& file : options.scores)
        trials.push_back(test(file.name, graph, *OutsideScores(context, file, split).scorer(),
                              ScoreKind::kArbitrary, outcome));
    }
    for (const ScoreFunction& function : options.functions) {
      Context alone = context;
      alone.threads = 1;
      const auto scorer = function_scorer(alone, function, graph, request.horizon, outcome.new_links);
      trials.push_back(evaluate_strictly(alone, function.name, graph, *scorer, ScoreKind::kArbitrary, outcome,
                                         options.seed));
    }
    return trials;
  }

  [[nodiscard]] Trial test(std::string_view name, const Graph& graph, const Scorer& scorer, ScoreKind kind,
                           const Outcome& outcome) const {
    announce_if_slow(*context_, graph, scorer, graph.candidate_count(),
                     "--protocol paper tests on a sample instead.");
    return evaluate_strictly(*context_, std::string(name), graph, scorer, kind, outcome, options_->seed);
  }

  const Context* context_;
  const Store* store_;
  const BacktestOptions* options_;
  std::vector<std::string> models_;
  /// The papers that tell what came true.
  Corpus all_;
  bool terms_depend_on_cutoff_;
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
