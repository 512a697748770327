#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "forelink/trp.h"
#include "graph/graph.h"
#include "models/trp/engine.h"
#include "terms/text_space.h"

namespace forelink {

inline constexpr std::size_t kLsiRank = 300;
/// The forecast recipe follows a term's text features with this many on its links and papers.
inline constexpr std::size_t kActivityFeatures = 4;

/// The paper's graphlets: the graph at the end of each window, oldest first, with the last at the cut-off.
/// All are over the terms of that last graph. Before its first link a term has only its description.
struct Windows {
  /// Throws `ShortHistory` if the links do not reach back a window and a horizon, or never grow.
  Windows(const Context& context, const Graph& cutoff_graph, Span forecast_horizon, const TrpOptions& options,
          std::uint64_t seed);

  [[nodiscard]] std::size_t count() const { return ends.size(); }
  /// Returns the first window in which a link of this month is labeled. It ends at most a horizon earlier.
  [[nodiscard]] std::uint8_t first_labeled(Month linked) const;
  /// Counts the windows whose horizon is over by the cut-off. There is at least one.
  [[nodiscard]] std::size_t finished() const { return first_labeled(graph->cutoff() + 1); }

  const Graph* graph;
  bool follows_paper;
  Span horizon;
  std::vector<Month> ends;
  std::vector<SparsityPattern> links;
  /// Each window has a row of features for each term.
  std::vector<Matrix> features;
  /// The month of each term's first link.
  std::vector<Month> arrivals;
  TextSpace space;
};

bool has_descriptions(const Graph& graph);

/// Returns the features of terms that have no links and no papers. Those beyond `kLsiRank` are zero.
Matrix features_by_description(const Context& context, const TextSpace& space, std::span<const Term> terms,
                               std::size_t width = kLsiRank);

/// Gives the encoder all neighbors, or a fresh sample of 20 for the first layer and 10 for the second.
class Neighborhoods {
 public:
  Neighborhoods(const Context& context, const Windows& windows, bool sampled, std::uint64_t seed);
  Neighborhoods(const Neighborhoods&) = delete;
  Neighborhoods& operator=(const Neighborhoods&) = delete;

  [[nodiscard]] std::span<const SageInput> inputs() const { return inputs_; }

 private:
  /// A sample and its transpose, for each window and layer.
  std::vector<std::pair<SparsityPattern, SparsityPattern>> samples_;
  std::vector<SageInput> inputs_;
};

}  // namespace forelink
