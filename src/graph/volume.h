#pragma once

#include <vector>

#include "forelink/dates.h"
#include "graph/graph.h"

namespace forelink {

/// Estimates how complete the last unit of time is. The result is 1 unless the unit has under four fifths of
/// the papers of the unit before, beyond chance, and the most studied terms fell as much. That last test
/// tells an unfinished year from the end of one topic.
double last_unit_share(const Graph& graph, int unit_months);

/// How many papers with two terms or more a field publishes.
class Volume {
 public:
  Volume(const Graph& graph, Span horizon);

  /// How many of the last units hold next to nothing between them, as when a few dates run ahead of the rest.
  [[nodiscard]] int stray_units() const;
  /// Counts the papers in the horizon that begins `units_back` units before the cut-off.
  [[nodiscard]] double in_window(int units_back) const;
  /// Estimates that count from the earlier units, by `recent_decay`. Empty units are gaps, and are skipped.
  [[nodiscard]] double at_pace(int units_back) const;
  /// Forecasts the papers in the horizon after the cut-off. The last whole year grows by the median rate of
  /// the last few, which fades by a tenth each year. A horizon under a year stands in for the year.
  [[nodiscard]] double expected() const;
  [[nodiscard]] double last_share() const { return last_share_; }

 private:
  [[nodiscard]] double sum(int from, int count) const;

  Span horizon_;
  double last_share_;
  std::vector<double> papers_by_age_;
};

}  // namespace forelink
