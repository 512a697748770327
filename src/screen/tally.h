#pragma once

#include <span>
#include <vector>

#include "screen/decisions.h"

namespace forelink {

/// Where a review stands after some decisions.
class Tally {
 public:
  Tally(const ScreenInput& input, std::span<const LoggedDecision> decisions);

  [[nodiscard]] std::size_t count(Standing standing) const;
  [[nodiscard]] ScreenVerdict verdict(std::size_t row) const;
  /// Each conflict is taken in the way that makes stopping harder.
  [[nodiscard]] StoppingTest stopping_test(const ScreenOptions& options) const;

  /// These two have an entry for each paper of the input.
  std::vector<Standing> standings;
  /// Each reviewer's latest decision.
  std::vector<std::vector<ScreenDecision>> votes;
  /// The decided papers, in the order of their first decisions.
  std::vector<std::size_t> order;
  std::vector<ReviewerAgreement> agreement;
  PrismaCounts prisma;
};

/// Names differ by more than their case.
bool is_same_reviewer(const std::string& one, const std::string& other);

}  // namespace forelink
