#pragma once

#include <cstdint>
#include <span>

namespace forelink {

struct RankMetrics {
  /// A tie counts half. It is 0.5 if either class is empty.
  double auc = 0.5;
  /// Tied rows share the precision at the end of their tie.
  double average_precision = 0;
};

RankMetrics rank_metrics(std::span<const float> scores, std::span<const std::uint8_t> labels);

/// The counts may be fractions, as when a threshold falls inside a tie.
struct Confusion {
  double rows = 0;
  double labeled = 0;
  double predicted = 0;
  double correct = 0;

  [[nodiscard]] double f1_labeled() const;
  /// The mean of the two classes' F1.
  [[nodiscard]] double f1_macro() const;
  /// Recall squared over the share predicted positive (Lee and Liu 2003). Always saying yes gives 1.
  [[nodiscard]] double f1_pu() const;
};

/// A score above the threshold is a yes, and one equal to it counts as `share_of_ties` of a yes.
Confusion confusion_at(std::span<const float> scores, std::span<const std::uint8_t> labels, float threshold,
                       double share_of_ties = 0);

}  // namespace forelink
