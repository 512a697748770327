#include "pu/stopping.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace forelink {
namespace {

/// The lower tails of two distributions. Each sum runs down from `found`, and ends once its terms are
/// nothing.
class Tails {
 public:
  explicit Tails(std::size_t largest_pile) : log_factorials_(largest_pile + 1) {
    for (std::size_t n = 2; n <= largest_pile; ++n)
      log_factorials_[n] = log_factorials_[n - 1] + std::log(static_cast<double>(n));
  }

  /// The chance of `found` or fewer among `drawn` from a `pile` that holds `positives`.
  [[nodiscard]] double hypergeometric(std::size_t found, std::size_t drawn, std::size_t positives,
                                      std::size_t pile) const {
    return sum_down(found, [&](std::size_t k) {
      if (drawn - k > pile - positives) return 0.0;
      return std::exp(log_choose(positives, k) + log_choose(pile - positives, drawn - k) -
                      log_choose(pile, drawn));
    });
  }

  /// The chance of `found` or fewer successes. It must be below the mean, and `share` between 0 and 1.
  [[nodiscard]] double binomial(std::size_t found, std::size_t trials, double share) const {
    return sum_down(found, [&](std::size_t k) {
      return std::exp(log_choose(trials, k) + (static_cast<double>(k) * std::log(share)) +
                      (static_cast<double>(trials - k) * std::log1p(-share)));
    });
  }

 private:
  template <typename Term>
  static double sum_down(std::size_t found, Term term_at) {
    double sum = 0;
    for (std::size_t k = found + 1; k-- > 0;) {
      const double term = term_at(k);
      sum += term;
      if (term <= 1e-15 * sum) break;
    }
    return sum;
  }

  [[nodiscard]] double log_choose(std::size_t n, std::size_t k) const {
    return log_factorials_[n] - log_factorials_[k] - log_factorials_[n - k];
  }

  std::vector<double> log_factorials_;
};

/// The last decisions of a review.
struct Run {
  std::size_t drawn = 0;
  std::size_t found = 0;
  double expected = 0;
};

/// Returns the runs that begin at the start or after a hit. Any other could grow without another hit, and so
/// is not the most telling.
std::vector<Run> longest_runs(std::span<const ReviewDraw> draws) {
  std::vector<Run> runs;
  Run run;
  for (std::size_t first = draws.size(); first-- > 0;) {
    run = {run.drawn + 1, run.found + (draws[first].is_hit ? 1 : 0), run.expected + draws[first].chance};
    if (first == 0 || draws[first - 1].is_hit) runs.push_back(run);
  }
  return runs;
}

}  // namespace

double stopping_p_value(const ReviewSample& sample, double recall) {
  // The fewest positives left that would put recall below the target.
  const auto spoiling =
      static_cast<std::size_t>((static_cast<double>(sample.found) / recall) + 1e-9) + 1 - sample.found;
  if (spoiling > sample.left + sample.out_of_reach) return 0;
  if (spoiling <= sample.out_of_reach) return 1;
  const std::size_t missed = spoiling - sample.out_of_reach;
  const Tails tails(sample.left + sample.draws.size());
  double least = 1;
  for (const auto& [drawn, found, expected] : longest_runs(sample.draws)) {
    const double surplus = std::max(0.0, sample.expected_left - (expected * static_cast<double>(sample.left) /
                                                                 static_cast<double>(drawn)));
    double p = 0;
    double unspent = 1;
    double poisson = std::exp(-surplus);
    for (std::size_t sure = 0; sure < missed && poisson > 0 && p < least; ++sure) {
      p += poisson * tails.hypergeometric(found, drawn, found + missed - sure, sample.left + drawn);
      unspent -= poisson;
      poisson *= surplus / static_cast<double>(sure + 1);
    }
    least = std::min(least, p + std::max(0.0, unspent));
  }
  return least;
}

double order_p_value(std::span<const ReviewDraw> draws) {
  const auto runs = longest_runs(draws);
  if (runs.empty()) return 1;
  const Run& all = runs.back();
  const Tails tails(all.found);
  double least = 1;
  for (const Run& run : runs) {
    const double share = run.expected / all.expected;
    if (share < 1 && static_cast<double>(run.found) < share * static_cast<double>(all.found))
      least = std::min(least, tails.binomial(run.found, all.found, share));
  }
  return least;
}

}  // namespace forelink
