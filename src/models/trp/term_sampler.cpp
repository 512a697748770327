#include "models/trp/term_sampler.h"

#include <algorithm>

namespace forelink {

float popularity_weight(std::size_t links) {
  constexpr std::size_t kSmoothing = 5;
  return static_cast<float>(links + kSmoothing);
}

TermSampler::TermSampler(const SparsityPattern& links, std::vector<TermId> terms) : terms_(std::move(terms)) {
  double sum = 0;
  for (const TermId term : terms_) running_sums_.push_back(sum += popularity_weight(links.row(term).size()));
}

TermId TermSampler::draw(Random& random) const {
  const auto found = std::ranges::lower_bound(running_sums_, random.uniform() * total_weight());
  return terms_[static_cast<std::size_t>(found - running_sums_.begin())];
}

}  // namespace forelink
