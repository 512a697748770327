#include "screen/tally.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"

namespace forelink {
namespace {

/// One reviewer's first and latest decision on a paper.
struct Opinion {
  const LoggedDecision* first;
  const LoggedDecision* latest;
};

/// kappa = (observed - chance) / (1 - chance), where chance is the agreement that each one's own share of
/// includes would give.
std::vector<ReviewerAgreement> compare_reviewers(std::span<const std::vector<Opinion>> papers) {
  struct Pairing {
    ReviewerAgreement agreement;
    std::array<double, 2> includes = {};
  };
  std::map<std::pair<std::string, std::string>, Pairing> pairings;
  for (const auto& opinions : papers) {
    if (opinions.size() < 2) continue;
    for (const Opinion& one : opinions) {
      for (const Opinion& other : opinions) {
        const std::pair names(fold_case(one.first->reviewer), fold_case(other.first->reviewer));
        if (names.first >= names.second) continue;
        Pairing& pairing =
            pairings.try_emplace(names, Pairing{{one.first->reviewer, other.first->reviewer}}).first->second;
        ++pairing.agreement.papers;
        pairing.agreement.agreed += one.first->includes == other.first->includes ? 1 : 0;
        pairing.includes[0] += one.first->includes ? 1 : 0;
        pairing.includes[1] += other.first->includes ? 1 : 0;
      }
    }
  }
  std::vector<ReviewerAgreement> result;
  for (const auto& [names, pairing] : pairings) {
    ReviewerAgreement& agreement = result.emplace_back(pairing.agreement);
    const auto count = static_cast<double>(agreement.papers);
    const double one = pairing.includes[0] / count;
    const double other = pairing.includes[1] / count;
    const double chance = (one * other) + ((1 - one) * (1 - other));
    if (chance < 1)
      agreement.kappa = ((static_cast<double>(agreement.agreed) / count) - chance) / (1 - chance);
  }
  std::ranges::stable_sort(result, std::greater(), &ReviewerAgreement::papers);
  return result;
}

Standing standing_by_majority(std::span<const ScreenDecision> votes) {
  const auto includes = static_cast<std::size_t>(std::ranges::count(votes, true, &ScreenDecision::includes));
  if (2 * includes == votes.size()) return Standing::kDisputed;
  return 2 * includes > votes.size() ? Standing::kIncluded : Standing::kExcluded;
}

/// Returns where the last stretch begins in which every decision has a time, and few share one. A column with
/// only the day, or with the time of an export, leaves the order to the rows.
std::size_t first_timed_place(std::span<const std::optional<double>> times) {
  constexpr std::size_t kMostAtOnce = 20;
  std::size_t first = times.size();
  while (first > 0 && times[first - 1] &&
         (first - 1 + kMostAtOnce >= times.size() || times[first - 1] != times[first - 1 + kMostAtOnce]))
    --first;
  return first;
}

}  // namespace

bool is_same_reviewer(const std::string& one, const std::string& other) {
  return one == other || fold_case(one) == fold_case(other);
}

Tally::Tally(const ScreenInput& input, std::span<const LoggedDecision> decisions)
    : standings(input.standings), votes(input.papers.size()), prisma(input.prisma) {
  std::vector<std::vector<Opinion>> papers(input.papers.size());
  std::vector<std::optional<double>> times;
  for (const LoggedDecision* each : in_order_of_screening(decisions)) {
    const LoggedDecision& decision = *each;
    auto& opinions = papers[decision.row];
    if (opinions.empty()) {
      draws.push_back(decision.row);
      times.push_back(decision.time);
    }
    const auto own = std::ranges::find_if(opinions, [&](const Opinion& opinion) {
      return is_same_reviewer(opinion.first->reviewer, decision.reviewer);
    });
    if (own == opinions.end()) {
      opinions.push_back({&decision, &decision});
    } else if (decision.includes || !own->latest->includes || decision.record == own->latest->record) {
      // To exclude the duplicate of an included record is no change of mind.
      own->latest = &decision;
    }
  }
  first_timed = first_timed_place(times);
  for (const std::size_t row : draws) {
    for (const Opinion& opinion : papers[row])
      votes[row].push_back({opinion.latest->reviewer, opinion.latest->includes, opinion.latest->note});
    if (!input.is_from_pile[row]) continue;
    order.push_back(row);
    standings[row] = standing_by_majority(votes[row]);
  }
  std::vector<bool> is_counted(standings.size());
  for (const RecordNames& names : input.names) {
    if (!names.is_from_pile || is_in_pile(input.standings[names.row]) || !is_in_pile(standings[names.row]))
      continue;
    --prisma.already_known;
    prisma.duplicates += is_counted[names.row] ? 1 : 0;
    is_counted[names.row] = true;
  }
  agreement = compare_reviewers(papers);
  prisma.screened = order.size();
  for (std::size_t row = 0; row < standings.size(); ++row)
    prisma.not_screened += input.is_ranked[row] && votes[row].empty() ? 1 : 0;
  prisma.known_positives = count(Standing::kPositive);
  prisma.excluded = count(Standing::kExcluded);
  prisma.conflicts = count(Standing::kDisputed);
  prisma.included = count(Standing::kIncluded);
}

std::size_t Tally::count(Standing standing) const {
  return static_cast<std::size_t>(std::ranges::count(standings, standing));
}

ScreenVerdict Tally::verdict(std::size_t row) const {
  if (standings[row] == Standing::kIncluded) return ScreenVerdict::kInclude;
  if (standings[row] == Standing::kExcluded) return ScreenVerdict::kExclude;
  return standings[row] == Standing::kDisputed ? ScreenVerdict::kConflict : ScreenVerdict::kUndecided;
}

bool Tally::is_hit(std::size_t row) const {
  if (is_in_pile(standings[row])) return standings[row] != Standing::kExcluded;
  return standing_by_majority(votes[row]) != Standing::kExcluded;
}

}  // namespace forelink
