#include "models/trp/cuda/parameters.h"

#include <cmath>

#include "compute/cuda/elements.h"
#include "compute/dense.h"

namespace forelink::gpu {

void Parameters::assign(const TrpWeights& weights) {
  for (std::size_t part = 0; part < places_.size(); ++part) {
    const MatrixView view = weights.view(static_cast<Part>(part));
    places_[part] = {static_cast<std::size_t>(view.data - weights.all().values().data()), view.rows,
                     view.columns};
  }
  all_.assign(weights.all().values());
  narrow({all_, 1}, {rounded_.resize(all_.size()), 1});
}

TrpWeights Gradient::compute(float length, const std::function<void(float factor)>& backward) {
  // The length becomes 2^8, which leaves as many powers of 2 above it, and 22 below it with all their digits.
  constexpr int kHeadroom = 8;
  constexpr int kTries = 4;
  TrpWeights result(weights_->places_[Part::kOwn].rows, weights_->max_pool());
  const auto values = result.all().values();
  int exponent = kHeadroom - (std::isnormal(length) ? std::ilogb(length) : 0);
  for (int tries = 0; tries < kTries; ++tries, exponent -= kHeadroom) {
    sums_.assign_zeros(values.size());
    backward(std::ldexp(1.0F, exponent));
    scale(sums_, std::ldexp(1.0F, -exponent));
    download(sums_, values);
    if (std::isfinite(dot(values, values))) break;
  }
  return result;
}

void Gradient::add_product(Part part, const Dense& inputs, const Dense& errors) {
  multiply(inputs.transposed(), errors, weights_->matrix_in<float>(sums_, part), true);
}

void Gradient::add_rows(Part part, const Dense& errors) {
  if (ones_.size() < errors.rows) fill_ones(ones_.resize(errors.rows));
  add_product(part, {ones_.part(0, errors.rows), 1}, errors);
}

}  // namespace forelink::gpu
