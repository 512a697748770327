#pragma once

#include <array>

#include "compute/cuda/array.h"
#include "compute/cuda/products.h"
#include "models/trp/weights.h"

namespace forelink::gpu {

using Part = TrpWeights::Part;

/// Holds `TrpWeights`, or a gradient of them, on the device.
class Parameters {
 public:
  void assign(const TrpWeights& weights);
  /// Starts a gradient of these weights.
  void assign_zeros(const Parameters& weights);
  [[nodiscard]] TrpWeights to_host() const;

  [[nodiscard]] bool max_pool() const { return values(Part::kPool).size() > 0; }
  [[nodiscard]] DeviceSpan<float> values(Part part) const {
    return all_.part(places_[part].start, places_[part].size);
  }
  [[nodiscard]] Dense matrix(Part part) const { return {values(part), places_[part].columns}; }

  /// Adds the transposed inputs times the errors to a weight matrix's gradient. Both have a row for each
  /// example.
  void add_product(Part part, const Dense& inputs, const Dense& errors);
  /// Adds the rows of `errors` to a bias's gradient.
  void add_rows(Part part, const Dense& errors);

 private:
  struct Place {
    std::size_t start = 0;
    std::size_t size = 0;
    std::size_t columns = 0;
  };

  std::array<Place, Part::kParts> places_;
  Array<float> all_;
  Array<float> ones_;
};

}  // namespace forelink::gpu
