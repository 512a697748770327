#pragma once

#include <span>
#include <vector>

#include "forelink/screen.h"
#include "pu/rows.h"
#include "screen/features.h"

namespace forelink {

/// What is known of a paper, for one label.
enum class Standing : std::uint8_t {
  kUndecided,
  kPositive,
  kNegative,
  /// Papers of the pile that the reviewer has screened.
  kIncluded,
  kExcluded,
};

struct LabelScreen {
  LabelSummary summary;
  /// The undecided rows, the likeliest first. `paper` is the row's number.
  std::vector<ScreenedPaper> rows;
};

/// Ranks the undecided rows for one label. `rows` are the features' matrix. There are at least as many
/// positives as folds, and the pile is not empty.
LabelScreen screen_label(const Context& context, const Features& features, const Rows& rows,
                         std::span<const Standing> standings, const ScreenOptions& options);

}  // namespace forelink
