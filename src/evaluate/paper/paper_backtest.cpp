#include "evaluate/paper/paper_backtest.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/safe_file.h"
#include "evaluate/paper/export_split.h"
#include "evaluate/paper/outside_scores.h"
#include "evaluate/paper/pair_embeddings.h"
#include "evaluate/paper/paper_methods.h"
#include "evaluate/test_window.h"
#include "forecast/targets/shared_papers.h"
#include "options/model_settings.h"
#include "study/load_corpus.h"

namespace forelink {
namespace {

constexpr int kMostEarlierWindows = 3;

/// The papers up to a cut-off, and the test pairs of the window after it.
struct PaperTest {
  PaperTest(const Context& context, const Store& store, Month until, const TrainRequest& request,
            const std::vector<NodeEmbedding>& embeddings)
      : past(load_corpus(context, store, until, Texts::kWith)),
        later(load_outcome(context, store, until, until + request.horizon.months)),
        graph(context, past, until),
        split(graph, Graph(context, later, until + request.horizon.months), request.seed),
        methods(context, split, request, embeddings) {
    require_gains(SharedPapers(graph, request.horizon), {graph.new_links(context, later, request.horizon)});
    if (std::ranges::count(split.labels, 0) == 0) {
      throw ShortHistory(message(
          "every sampled pair was linked in {}, so there is nothing to tell apart. Use an earlier <until>.",
          describe_window(until, request.horizon)));
    }
  }

  Corpus past;
  Corpus later;
  Graph graph;
  SampledSplit split;
  PaperMethods methods;
};

/// A TRP that diverges loses its own row and not the table, unless it is the one that is visited.
std::vector<PaperRow> test_all(const Context& context, PaperTest& trial,
                               const std::vector<std::string>& names, const std::string& visited = "",
                               const PaperMethods::TrpVisitor& visit = {}) {
  std::vector<PaperRow> rows;
  for (const auto& name : names) {
    context.note(
        fmt::format("Testing {} on the window after {}.", name, format_cutoff(trial.graph.cutoff())));
    try {
      rows.push_back(trial.methods.test(name, name == visited ? visit : nullptr));
    } catch (const Diverged& cause) {
      if (name == visited) throw;
      context.warn(message("{} has no row: {}", name, cause.message()));
    }
  }
  return rows;
}

/// The rows of the windows before the test's, oldest first, back to the first that cannot be trained for.
std::vector<PaperRow> earlier_rows(const Context& context, const Store& store, Month until,
                                   const TrainRequest& request, const std::vector<NodeEmbedding>& embeddings,
                                   const std::vector<std::string>& names) {
  std::vector<PaperRow> rows;
  for (int back = 1; back <= kMostEarlierWindows; ++back) {
    const Month cutoff = until - (back * request.horizon.months);
    const std::string window = describe_window(cutoff, request.horizon);
    try {
      PaperTest trial(context, store, cutoff, request, embeddings);
      const auto own = test_all(context, trial, names);
      rows.insert(rows.begin(), own.begin(), own.end());
    } catch (const ShortHistory& cause) {
      context.warn(message("the incremental evaluation starts after {}: {}", window, cause.message()));
      break;
    }
  }
  return rows;
}

}  // namespace

PaperBacktest backtest_paper(const Context& context, const Store& store,
                             const PaperBacktestOptions& options) {
  if (options.min_papers != 1)
    throw UsageError(message("in the paper protocol one paper makes a link. Leave out <min-papers>."));
  if (options.cutoffs != 1 || options.step)
    throw UsageError(
        message("<cutoffs> and <step> belong to the strict protocol. The paper's has <incremental>."));
  if (!options.functions.empty())
    throw UsageError(
        "a scoring function is tested in the strict protocol. For the paper's, export the split and give its "
        "scores as a file.");
  const auto names = paper_rows(options.models);
  // The embeddings are those of the last TRP in the table, which in the whole table is uPU's.
  std::string embedded;
  for (const auto& name : names) embedded = is_trp_row(name) ? name : embedded;
  if (options.embeddings && embedded.empty())
    throw UsageError(message("<embeddings> are those of trp. Add <model trp>."));
  check_score_files(options.scores, names);
  check_model_settings(context, options, model_names());
  std::optional<SafeFile> embeddings;
  if (options.embeddings) embeddings.emplace(*options.embeddings);

  const TestWindow window = choose_window(context, store, load_corpus(context, store), options);
  const TrainRequest request = request_of(options, window.horizon);
  PaperTest trial(context, store, window.until, request, options.node_embeddings);
  const SampledSplit& split = trial.split;
  if (options.export_split) export_split(context, split, request, *options.export_split);
  std::vector<PaperRow> outside;
  outside.reserve(options.scores.size());
  for (const ScoreFile& file : options.scores)
    outside.push_back(judge(file.name, split, OutsideScores(context, file, split).verdicts()));

  PaperBacktest result{
      window.until, window.horizon, trial.graph.size(), split.new_terms.size(), {}, {}, {}, {}};
  const bool is_needed = embeddings || options.map || options.models.size() == 1;
  result.rows = test_all(context, trial, names, is_needed ? embedded : "",
                         [&](const InductiveScorer& trp, const Verdicts& verdicts) {
                           if (options.map)
                             result.map = map_pairs(context, split, trp, verdicts, options.seed);
                           if (embeddings)
                             write_embeddings(context, split, trp, verdicts, embeddings->stream());
                         });
  if (embeddings) embeddings->commit();
  if (options.incremental) {
    result.incremental = earlier_rows(context, store, window.until, request, options.node_embeddings, names);
    result.incremental.insert(result.incremental.end(), result.rows.begin(), result.rows.end());
  }
  if (options.stability) result.stability = trial.methods.stability();
  result.rows.insert(result.rows.end(), outside.begin(), outside.end());
  return result;
}

}  // namespace forelink
