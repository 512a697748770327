#pragma once

#include <array>
#include <functional>

#include "compute/cuda/array.h"
#include "compute/cuda/products.h"
#include "models/trp/weights.h"

namespace forelink::gpu {

using Part = TrpWeights::Part;

/// Returns the length of a row of features on the device, which has whole octets and ends in zeros.
constexpr std::size_t padded_length(std::size_t features) {
  return (features + Octet::kCount - 1) / Octet::kCount * Octet::kCount;
}

/// Holds `TrpWeights` on the device, as floats and rounded for the products.
class Parameters {
 public:
  void assign(const TrpWeights& weights);

  [[nodiscard]] bool max_pool() const { return values(Part::kPool).size() > 0; }
  [[nodiscard]] DeviceSpan<float> values(Part part) const {
    return all_.part(places_[part].start, places_[part].rows * places_[part].columns);
  }
  [[nodiscard]] Dense matrix(Part part) const { return matrix_in<Float16>(rounded_, part); }

 private:
  friend class Gradient;

  struct Place {
    std::size_t start = 0;
    std::size_t rows = 0;
    std::size_t columns = 0;
  };

  /// A matrix that takes the features runs on into the next part, where it only meets their padding.
  template <typename T>
  [[nodiscard]] DenseOf<T> matrix_in(DeviceSpan<T> all, Part part) const {
    const auto [start, rows, columns] = places_[part];
    return {all.part(start, (rows > 1 ? padded_length(rows) : rows) * columns), columns};
  }

  std::array<Place, Part::kParts> places_;
  Array<float> all_;
  Array<Float16> rounded_;
};

/// Sums a gradient of the weights on the device.
class Gradient {
 public:
  explicit Gradient(const Parameters& weights) : weights_(&weights) {}

  /// Returns what `backward(factor)` adds to this, over the factor. `backward` first multiplies the loss's
  /// derivatives by the factor, which lifts them from this Euclidean length into the range of `Float16`. It
  /// is run again with a smaller one if they overflow.
  TrpWeights compute(float length, const std::function<void(float factor)>& backward);

  /// Adds the transposed inputs times the errors to a weight matrix's gradient. Both have a row for each
  /// example.
  void add_product(Part part, const Dense& inputs, const Dense& errors);
  /// Adds the rows of `errors` to a bias's gradient.
  void add_rows(Part part, const Dense& errors);

 private:
  const Parameters* weights_;
  Array<float> sums_;
  Array<Float16> ones_;
};

}  // namespace forelink::gpu
