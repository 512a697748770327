#pragma once

#include <span>
#include <vector>

#include "screen/decisions.h"

namespace forelink {

/// Where a review stands after some decisions. A paper of the pile that has one counts as screened, even if
/// it has since been given as a known paper too.
class Tally {
 public:
  Tally(const ScreenInput& input, std::span<const LoggedDecision> decisions);

  [[nodiscard]] std::size_t count(Standing standing) const;
  [[nodiscard]] ScreenVerdict verdict(std::size_t row) const;
  /// Whether the paper is relevant, or may yet prove so.
  [[nodiscard]] bool is_hit(std::size_t row) const;

  /// These two have an entry for each paper of the input.
  std::vector<Standing> standings;
  /// Each reviewer's latest decision.
  std::vector<std::vector<ScreenDecision>> votes;
  /// The decided papers of the pile, in the order of their first decisions.
  std::vector<std::size_t> order;
  /// The same, with the known papers that were decided and are no longer in the pile.
  std::vector<std::size_t> draws;
  /// From this draw on, times vouch for the order.
  std::size_t first_timed = 0;
  std::vector<ReviewerAgreement> agreement;
  PrismaCounts prisma;
};

/// Names differ by more than their case.
bool is_same_reviewer(const std::string& one, const std::string& other);

}  // namespace forelink
