#include "models/trp/cuda/parameters.h"

#include "models/trp/cuda/kernels.h"

namespace forelink::gpu {

void Parameters::assign(const TrpWeights& weights) {
  for (std::size_t part = 0; part < places_.size(); ++part) {
    const MatrixView view = weights.view(static_cast<Part>(part));
    places_[part] = {static_cast<std::size_t>(view.data - weights.all().values().data()),
                     view.rows * view.columns, view.columns};
  }
  all_.assign(weights.all().values());
}

void Parameters::assign_zeros(const Parameters& weights) {
  places_ = weights.places_;
  all_.assign_zeros(weights.all_.size());
}

TrpWeights Parameters::to_host() const {
  TrpWeights weights(matrix(Part::kOwn).rows, max_pool());
  download(all_, weights.all().values());
  return weights;
}

void Parameters::add_product(Part part, const Dense& inputs, const Dense& errors) {
  multiply(inputs.transposed(), errors, values(part), Precision::kTf32, true);
}

void Parameters::add_rows(Part part, const Dense& errors) {
  if (ones_.size() < errors.rows) fill_ones(ones_.resize(errors.rows));
  add_product(part, {ones_.part(0, errors.rows), 1}, errors);
}

}  // namespace forelink::gpu
