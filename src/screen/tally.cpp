#include "screen/tally.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"
#include "pu/stopping.h"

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

}  // namespace

bool is_same_reviewer(const std::string& one, const std::string& other) {
  return one == other || fold_case(one) == fold_case(other);
}

Tally::Tally(const ScreenInput& input, std::span<const LoggedDecision> decisions)
    : standings(input.standings), votes(input.papers.size()), prisma(input.prisma) {
  std::vector<std::vector<Opinion>> papers(input.papers.size());
  for (const LoggedDecision& decision : decisions) {
    auto& opinions = papers[decision.row];
    if (opinions.empty()) order.push_back(decision.row);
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
  for (const std::size_t row : order) {
    for (const Opinion& opinion : papers[row])
      votes[row].push_back({opinion.latest->reviewer, opinion.latest->includes, opinion.latest->note});
    standings[row] = standing_by_majority(votes[row]);
  }
  agreement = compare_reviewers(papers);
  prisma.screened = order.size();
  prisma.not_screened = static_cast<std::size_t>(std::ranges::count(input.is_ranked, true)) - order.size();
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

StoppingTest Tally::stopping_test(const ScreenOptions& options) const {
  std::vector<std::uint8_t> hits(order.size());
  std::ranges::transform(order, hits.begin(),
                         [&](std::size_t row) { return standings[row] != Standing::kExcluded; });
  const double p =
      stopping_p_value(hits, prisma.known_positives, prisma.not_screened, options.recall, prisma.conflicts);
  return {order.size(), prisma.included, options.recall, options.confidence, p, p < 1 - options.confidence};
}

}  // namespace forelink
