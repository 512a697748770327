#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

#include "forelink/backtest.h"

namespace forelink {

// Pairs with a term in common come true together, so it is the terms that are resampled: each resample keeps
// a random half of them, and the pairs within that half (the double-or-nothing bootstrap). A term is in the
// same resamples for every model and cut-off, so differences and means can be taken resample by resample.

inline constexpr std::size_t kResamples = 512;

/// The resamples that keep a term, or both terms of a pair.
using Membership = std::bitset<kResamples>;

Membership membership_of(std::string_view term_key, std::uint64_t seed);

/// Holds a figure with its value in each resample, which is NaN if the resample kept nothing.
struct Resampled {
  double value = 0;
  std::array<double, kResamples> resamples{};

  void add_scaled(const Resampled& other, double factor);
  /// The middle 95% of the resamples.
  [[nodiscard]] Interval interval() const;
};

/// The mean of values that each belong to a term or a pair.
class ResampledMean {
 public:
  void add(double value, const Membership& membership);
  [[nodiscard]] std::size_t count() const { return count_; }
  /// The mean of no values is zero.
  [[nodiscard]] Resampled mean() const;

 private:
  std::size_t count_ = 0;
  Resampled sums_;
  std::array<double, kResamples> counts_{};
};

}  // namespace forelink
