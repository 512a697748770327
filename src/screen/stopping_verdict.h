#pragma once

#include <span>
#include <vector>

#include "screen/tally.h"

namespace forelink {

struct StoppingVerdict {
  StoppingTest test;
  /// For each paper of the input, whether it is of a search that joined the pile late. It is empty unless
  /// those papers are what keeps the test from passing.
  std::vector<bool> is_late = {};
};

/// Runs the stopping test, and checks what it assumes: that the decisions are in the order of screening, and
/// that the last ones were a fair sample of all that is unread. `chances` are those of `ReviewRanking`. Each
/// conflict is taken in the way that makes stopping harder.
StoppingVerdict judge_stopping(const ScreenInput& input, const Tally& tally, std::span<const double> chances,
                               const ScreenOptions& options);

}  // namespace forelink
