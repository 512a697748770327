#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "evaluate/strict/bootstrap.h"
#include "forecast/outcome.h"
#include "forelink/backtest.h"
#include "graph/graph.h"
#include "models/top_pairs.h"

namespace forelink {

inline constexpr std::size_t kPartnersPerTerm = 10;

/// A row, with the resamples behind its intervals.
struct Trial {
  BacktestRow row;
  std::array<Resampled, kBacktestDepths.size()> precision;
  Resampled term_precision;
  Resampled lead;

  /// Copies the values and intervals of the resampled figures to the row.
  void fill_row();
};

struct TermPartners {
  TermId term = 0;
  /// These are the term's `kPartnersPerTerm` best pairs.
  std::vector<ScoredPair> pairs;
};

/// Measures the precision of the ranking's top and of each term's best partners, overall and by group.
Trial measure_precision(const Graph& graph, const Outcome& outcome, std::span<const ScoredPair> top,
                        std::span<const TermPartners> partners, std::uint64_t seed);

/// Gives each trial its lead over the best of `baselines`, which may be among them.
void set_leads(std::span<Trial> trials, std::span<const Trial> baselines);

/// Averages one model's trials over the cut-offs. The row has no groups and no calibration.
BacktestRow mean_row(std::span<const Trial> trials);

}  // namespace forelink
