#include "pu/stopping.h"

#include <algorithm>
#include <cmath>

namespace forelink {
namespace {

double log_choose(std::size_t n, std::size_t k) {
  const auto log_factorial = [](std::size_t x) { return std::lgamma(static_cast<double>(x + 1)); };
  return log_factorial(n) - log_factorial(k) - log_factorial(n - k);
}

/// The chance of `found` or fewer among `drawn` from a `pile` that holds `positives`.
double hypergeometric_tail(std::size_t found, std::size_t drawn, std::size_t positives, std::size_t pile) {
  double sum = 0;
  for (std::size_t k = 0; k <= found; ++k) {
    if (drawn - k <= pile - positives)
      sum += std::exp(log_choose(positives, k) + log_choose(pile - positives, drawn - k) -
                      log_choose(pile, drawn));
  }
  return sum;
}

}  // namespace

double stopping_p_value(std::span<const unsigned char> included, std::size_t known, std::size_t left,
                        double recall) {
  const std::size_t seen = known + static_cast<std::size_t>(std::ranges::count(included, 1));
  // The fewest positives left that would put recall below the target.
  const auto missed = static_cast<std::size_t>((static_cast<double>(seen) / recall) + 1e-9) + 1 - seen;
  if (missed > left) return 0;
  double least = 1;
  std::size_t found = 0;
  for (std::size_t drawn = 1; drawn <= included.size(); ++drawn) {
    const std::size_t first = included.size() - drawn;
    found += included[first];
    // A run that can grow without another positive is not the least.
    if (first == 0 || included[first - 1] != 0)
      least = std::min(least, hypergeometric_tail(found, drawn, found + missed, left + drawn));
  }
  return least;
}

}  // namespace forelink
