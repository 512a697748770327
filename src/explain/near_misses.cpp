#include "explain/near_misses.h"

#include <algorithm>
#include <array>

#include "terms/kinship.h"

namespace forelink {
namespace {

/// How a paper's term stands to one of the pair. The closest comes first.
enum Standing : std::uint8_t { kItself, kNarrower, kSibling, kUnrelated };

struct StandIn {
  Standing standing = kUnrelated;
  std::uint32_t term = 0;
};

std::vector<Standing> standings_to(const Corpus& corpus, std::uint32_t own) {
  std::vector<Standing> standings(corpus.terms.size(), kUnrelated);
  const Term& term = corpus.terms[own];
  for (std::size_t other = 0; other < standings.size() && !term.tree_numbers.empty(); ++other) {
    if (is_subtype(corpus.terms[other], term)) {
      standings[other] = kNarrower;
    } else if (are_kin(corpus.terms[other], term, Filter::kSiblings)) {
      standings[other] = kSibling;
    }
  }
  standings[own] = kItself;
  return standings;
}

/// Returns the paper's term that is closest to one of the pair. A sibling that stands for the other one does
/// not count.
StandIn closest(std::span<const std::uint32_t> terms, const std::vector<Standing>& own,
                const std::vector<Standing>& other) {
  StandIn best;
  for (const auto term : terms) {
    if (own[term] < best.standing && (own[term] != kSibling || other[term] == kUnrelated))
      best = {own[term], term};
  }
  return best;
}

}  // namespace

std::vector<NearMiss> find_near_misses(const Corpus& corpus, const SparsityPattern& uncounted,
                                       std::uint32_t a, std::uint32_t b, EvidenceFinder& evidence) {
  const std::array pair{a, b};
  const auto to_a = standings_to(corpus, a);
  const auto to_b = standings_to(corpus, b);
  std::vector<SharedPaper> named;
  std::vector<SharedPaper> narrower;
  std::vector<SharedPaper> siblings;
  for (std::uint32_t paper = 0; paper < corpus.months.size(); ++paper) {
    const auto terms = corpus.mentions.row(paper);
    const StandIn first = closest(terms, to_a, to_b);
    const StandIn second = closest(terms, to_b, to_a);
    const bool has_a = first.standing == kItself;
    const bool has_b = second.standing == kItself;
    if (has_a && has_b) continue;
    const auto names = [&](std::uint32_t term) {
      return std::ranges::binary_search(uncounted.row(paper), term);
    };
    if ((has_a || names(a)) && (has_b || names(b))) {
      named.push_back({paper, a, b});
    } else if (std::max(first.standing, second.standing) == kNarrower && first.term != second.term) {
      narrower.push_back({paper, first.term, second.term});
    } else if (std::max(first.standing, second.standing) == kSibling && (has_a || has_b)) {
      siblings.push_back({paper, first.term, second.term});
    }
  }
  std::vector<NearMiss> misses;
  for (const auto& [kind, papers] :
       {std::pair("text", &named), {"narrower", &narrower}, {"sibling", &siblings}}) {
    if (!papers->empty()) misses.push_back({kind, evidence.of(*papers, pair)});
  }
  return misses;
}

}  // namespace forelink
