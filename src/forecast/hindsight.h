#pragma once

#include <optional>
#include <vector>

#include "forecast/target.h"

namespace forelink {

/// What a study's later papers made of the pairs of a target at an earlier cut-off.
class Hindsight {
 public:
  /// `later` is from `load_outcome`.
  Hindsight(const Context& context, const Store& store, const Target& past, Corpus later);

  [[nodiscard]] const Target& target() const { return *later_.target; }
  /// Returns the pair's numbers in that later target.
  [[nodiscard]] std::optional<Pair> find(Pair pair) const;
  /// Marks the row with whether and when the pair came true.
  void mark(Pair pair, Hypothesis& row) const;

 private:
  Snapshot later_;
  std::vector<std::optional<TermId>> terms_;
  Month window_end_;
  bool covers_window_;
};

}  // namespace forelink
