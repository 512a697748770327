#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>

namespace forelink {

/// SplitMix64's finalizer: a bijection whose outputs look independent.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9ULL;
  x = (x ^ (x >> 27U)) * 0x94D049BB133111EBULL;
  return x ^ (x >> 31U);
}

/// The seed of a separate stream, so that a block of work draws the same numbers on any thread.
constexpr std::uint64_t derive_seed(std::uint64_t seed, std::uint64_t stream) {
  return scramble(scramble(seed + 0x9E3779B97F4A7C15ULL) + stream);
}

/// SplitMix64. The standard distributions differ between libraries; these draws do not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(scramble(seed)) {}

  std::uint64_t next() { return scramble(state_ += 0x9E3779B97F4A7C15ULL); }
  /// In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
  /// In [-bound, bound).
  float symmetric(float bound) { return static_cast<float>((2 * uniform()) - 1) * bound; }
  /// In [0, count), or zero if that is empty.
  std::uint64_t below(std::uint64_t count) { return count > 0 ? next() % count : 0; }
  /// With mean 1.
  double exponential() { return -std::log1p(-uniform()); }

  /// With mean 0 and variance 1, by Box and Muller.
  double normal() {
    const double radius = std::sqrt(2 * exponential());
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  template <typename T>
  void shuffle(std::span<T> values) {
    for (auto left = values.size(); left > 1; --left) std::swap(values[left - 1], values[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace forelink
