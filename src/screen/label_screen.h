#pragma once

#include <span>
#include <vector>

#include "forelink/screen.h"
#include "screen/features.h"

namespace forelink {

/// What is known of a paper, for one label.
enum class Standing : std::uint8_t {
  kUndecided,
  kPositive,
  kNegative,
  /// These two mark the papers of the pile that the reviewer has screened.
  kIncluded,
  kExcluded,
};

struct LabelScreen {
  LabelSummary summary;
  /// The undecided rows, the likeliest first. `paper` is the row's number.
  std::vector<ScreenedPaper> rows;
};

/// Ranks the undecided rows for one label. It needs a pile, and at least one positive for each fold.
LabelScreen screen_label(const Context& context, const Features& features,
                         std::span<const Standing> standings, const ScreenOptions& options);

}  // namespace forelink
