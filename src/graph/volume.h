#pragma once

#include <vector>

#include "forelink/dates.h"
#include "graph/graph.h"

namespace forelink {

/// The share of its papers that the last unit of time seems to hold: 1, unless it has under four fifths of
/// the papers of the unit before, beyond chance, and the most studied terms fell likewise. A topic that ends
/// takes only its own terms down.
double last_unit_share(const Graph& graph, int unit_months);

/// How many papers with two terms or more a field publishes.
class Volume {
 public:
  Volume(const Graph& graph, Span horizon);

  /// How many of the last units hold next to nothing between them, as when a few dates run ahead of the rest.
  [[nodiscard]] int stray_units() const;
  /// In the horizon that begins so many units before the cut-off.
  [[nodiscard]] double in_window(int units_back) const;
  /// What a horizon would hold at the pace of the units before that, of which the later count more. An empty
  /// one is
  /// taken for a gap in the download.
  [[nodiscard]] double at_pace(int units_back) const;
  /// In the horizon after the cut-off: the last whole year, grown by the median rate of the last few, which
  /// fades by a tenth each year. A horizon under a year stands in for the year.
  [[nodiscard]] double expected() const;

 private:
  [[nodiscard]] double sum(int from, int count) const;

  Span horizon_;
  double last_share_;
  /// By age in units.
  std::vector<double> counts_;
};

}  // namespace forelink
