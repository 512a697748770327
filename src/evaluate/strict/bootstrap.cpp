#include "evaluate/strict/bootstrap.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/hash.h"
#include "base/random.h"

namespace forelink {

Membership membership_of(std::string_view term_key, std::uint64_t seed) {
  Random random(hash_text(term_key, seed));
  Membership membership;
  for (std::size_t bits = 0; bits < kResamples; bits += 64)
    membership = (membership << 64U) | Membership(random.next());
  return membership;
}

void Resampled::add_scaled(const Resampled& other, double factor) {
  value += factor * other.value;
  for (std::size_t k = 0; k < kResamples; ++k) resamples[k] += factor * other.resamples[k];
}

Interval Resampled::interval() const {
  std::vector<double> sorted{value};
  std::ranges::copy_if(resamples, std::back_inserter(sorted), [](double each) { return !std::isnan(each); });
  std::ranges::sort(sorted);
  const std::size_t tail = sorted.size() / 40;
  return {std::min(value, sorted[tail]), std::max(value, sorted[sorted.size() - 1 - tail])};
}

void ResampledMean::add(double value, const Membership& membership) {
  ++count_;
  sums_.value += value;
  for (std::size_t k = 0; k < kResamples; ++k) {
    const auto kept = static_cast<double>(membership[k]);
    sums_.resamples[k] += kept * value;
    counts_[k] += kept;
  }
}

Resampled ResampledMean::mean() const {
  Resampled mean;
  if (count_ == 0) return mean;
  mean.value = sums_.value / static_cast<double>(count_);
  for (std::size_t k = 0; k < kResamples; ++k)
    mean.resamples[k] = counts_[k] > 0 ? sums_.resamples[k] / counts_[k] : std::nan("");
  return mean;
}

}  // namespace forelink
