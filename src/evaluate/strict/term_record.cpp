#include "evaluate/strict/backtest.h"

#include <algorithm>
#include <tuple>

#include "base/random.h"
#include "forelink/error.h"

namespace forelink {
namespace {

/// This many terms fill two blocks of the scorer's rows.
constexpr std::size_t kPeers = 32;
constexpr std::size_t kMostListed = 20;

/// The terms whose numbers of papers are nearest by ratio, with ties broken by lot.
std::vector<TermId> peers_of(const Graph& graph, std::size_t papers) {
  std::vector<std::tuple<double, std::uint64_t, TermId>> distances;
  for (TermId id = 0; id < graph.size(); ++id) {
    const double ratio =
        static_cast<double>(graph.term_papers().row(id).size()) / static_cast<double>(papers);
    distances.emplace_back(std::max(ratio, 1 / ratio), derive_seed(0, id), id);
  }
  std::vector<TermId> peers(std::min(kPeers, distances.size()));
  std::ranges::nth_element(distances, distances.begin() + static_cast<std::ptrdiff_t>(peers.size()) - 1);
  for (std::size_t k = 0; k < peers.size(); ++k) peers[k] = std::get<2>(distances[k]);
  std::ranges::sort(peers);
  return peers;
}

}  // namespace

TermRecord term_record(const Context& context, const Forecaster& forecaster, const PredictOptions& options,
                       bool by_model) {
  if (!options.term) throw UsageError("a term's track record needs a term.");
  const Graph& now = forecaster.graph;
  const ModelInfo& model = forecaster.model.info;
  Query query = forecaster.finder.query({}, options);
  const Past& past = forecaster.pasts[by_model ? 1 : 0].get(context, now, model, by_model);
  TermRecord record{.papers = now.papers_with(query.terms),
                    .until = past.graph.cutoff(),
                    .horizon = model.horizon,
                    .fewest_papers = SIZE_MAX,
                    .by_model = by_model};
  const auto peers = peers_of(past.graph, record.papers);
  const Matrix scores = score_rows(context, past.graph, *past.scorer, peers);
  query.top = std::min(query.top, kMostListed);
  query.listed.reset();
  if (kinds_in(past.graph) != kinds_in(now)) query.types.clear();
  // The untrained walk gives no probability.
  if (!by_model) query.sort = Sort::kProbability;
  for (std::size_t row = 0; row < peers.size(); ++row) {
    const std::size_t papers = past.graph.term_papers().row(peers[row]).size();
    record.fewest_papers = std::min(record.fewest_papers, papers);
    record.most_papers = std::max(record.most_papers, papers);
    ++record.terms;
    query.terms = {peers[row]};
    for (const auto& [score, pair] :
         past.ranker.rank_partners(context, query, scores.view().slice(row, row + 1)).pairs) {
      ++record.listed;
      record.came_true +=
          now.link(*now.find(past.graph.corpus_term(pair.a)), *now.find(past.graph.corpus_term(pair.b))) ? 1
                                                                                                         : 0;
    }
  }
  return record;
}

}  // namespace forelink
