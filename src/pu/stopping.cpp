#include "pu/stopping.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace forelink {
namespace {

class Hypergeometric {
 public:
  explicit Hypergeometric(std::size_t largest_pile) : log_factorials_(largest_pile + 1) {
    for (std::size_t n = 2; n <= largest_pile; ++n)
      log_factorials_[n] = log_factorials_[n - 1] + std::log(static_cast<double>(n));
  }

  /// The chance of `found` or fewer among `drawn` from a `pile` that holds `positives`.
  [[nodiscard]] double tail(std::size_t found, std::size_t drawn, std::size_t positives,
                            std::size_t pile) const {
    double sum = 0;
    for (std::size_t k = found + 1; k-- > 0;) {
      if (drawn - k > pile - positives) break;
      const double term = std::exp(log_choose(positives, k) + log_choose(pile - positives, drawn - k) -
                                   log_choose(pile, drawn));
      sum += term;
      if (term < 1e-15 * sum) break;
    }
    return sum;
  }

 private:
  [[nodiscard]] double log_choose(std::size_t n, std::size_t k) const {
    return log_factorials_[n] - log_factorials_[k] - log_factorials_[n - k];
  }

  std::vector<double> log_factorials_;
};

}  // namespace

double stopping_p_value(std::span<const unsigned char> included, std::size_t known, std::size_t left,
                        double recall, std::size_t doubtful) {
  const std::size_t seen = known + static_cast<std::size_t>(std::ranges::count(included, 1)) - doubtful;
  // The fewest positives left that would put recall below the target.
  const auto missed = static_cast<std::size_t>((static_cast<double>(seen) / recall) + 1e-9) + 1 - seen;
  if (missed > left) return 0;
  const Hypergeometric chance(left + included.size());
  double least = 1;
  std::size_t found = 0;
  for (std::size_t drawn = 1; drawn <= included.size(); ++drawn) {
    const std::size_t first = included.size() - drawn;
    found += included[first];
    // A run that can grow without another positive is not the least.
    if (first == 0 || included[first - 1] != 0)
      least = std::min(least, chance.tail(found, drawn, found + missed, left + drawn));
  }
  return least;
}

}  // namespace forelink
