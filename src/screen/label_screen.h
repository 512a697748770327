#pragma once

#include <span>
#include <vector>

#include "forelink/screen.h"
#include "pu/remaining.h"
#include "screen/features.h"
#include "screen/standing.h"

namespace forelink {

struct LabelScreen {
  /// Makes the rows, and the counts of the summary. `low` and `high` bound the positives among them.
  void list(std::span<const std::size_t> order, std::span<const double> probabilities, double low,
            double high);

  LabelSummary summary;
  /// The undecided rows, the likeliest first. `paper` is the row's number.
  std::vector<ScreenedPaper> rows;
};

/// Ranks the pile from the known positives alone. It needs at least one positive for each fold.
LabelScreen screen_label(const Context& context, const Features& features,
                         std::span<const Standing> standings, const ScreenOptions& options);

/// Completes a ranking and a count that another model made, from its held-out scores. The count stands for
/// the default estimator's. The rows have no words yet.
LabelScreen summarize_count(const Context& context, const ScreenOptions& options,
                            std::span<const float> scores, std::span<const Standing> standings,
                            std::span<const std::size_t> order, RemainingCount count);

std::vector<std::size_t> by_falling_score(std::vector<std::size_t> rows, std::span<const float> scores);

}  // namespace forelink
