#include "models/walk/network.h"

#include <algorithm>
#include <numeric>

#include "compute/dense.h"

namespace forelink {
namespace {

std::span<float> first_rows(Matrix& matrix, std::size_t rows) {
  return matrix.values().first(rows * matrix.columns());
}

/// out = hardswish(inputs W + b), where W begins at row `weights` of the parameters and b follows it.
void apply_layer(const Matrix& parameters, std::size_t weights, MatrixView inputs, Matrix& out,
                 Matrix& slopes) {
  const std::size_t bias = weights + inputs.columns;
  for (std::size_t i = 0; i < inputs.rows; ++i) {
    std::ranges::copy(parameters.row(bias).first<kHiddenUnits>(), out.row(i).begin());
  }
  multiply(inputs, parameters.view().slice(weights, bias), out.values(), true);
  hardswish(first_rows(out, inputs.rows), first_rows(slopes, inputs.rows));
}

MatrixView as_row(std::span<const float> values) {
  return {values.data(), 1, values.size(), values.size(), 1};
}

}  // namespace

NetworkPass::NetworkPass(std::size_t most_rows)
    : first_(most_rows, kHiddenUnits),
      first_slopes_(first_),
      second_(first_),
      second_slopes_(first_),
      logits_(most_rows),
      ones_(most_rows, 1.0F) {}

std::span<const float> NetworkPass::forward(const Network& network, MatrixView inputs) {
  const Matrix& parameters = network.parameters();
  apply_layer(parameters, 0, inputs, first_, first_slopes_);
  apply_layer(parameters, network.second_weights_row(), first_.view().slice(0, inputs.rows), second_,
              second_slopes_);
  for (std::size_t i = 0; i < inputs.rows; ++i) {
    logits_[i] = parameters(network.output_bias_row(), 0) +
                 dot(second_.row(i), parameters.row(network.output_weights_row()));
  }
  return std::span(logits_).first(inputs.rows);
}

void NetworkPass::backward(const Network& network, MatrixView inputs, std::span<const float> slopes,
                           Network& gradient) {
  const std::size_t rows = inputs.rows;
  const Matrix& parameters = network.parameters();
  const auto from_row = [&](std::size_t row) {
    return gradient.parameters().values().subspan(row * kHiddenUnits);
  };
  const auto layer_gradient = [&](std::size_t weights, MatrixView below, const Matrix& errors) {
    multiply(below.transposed(), errors.view().slice(0, rows), from_row(weights));
    multiply(as_row(std::span(ones_).first(rows)), errors.view().slice(0, rows),
             from_row(weights + below.columns));
  };

  gradient.parameters()(network.output_bias_row(), 0) = std::accumulate(slopes.begin(), slopes.end(), 0.0F);
  multiply(as_row(slopes), second_.view().slice(0, rows), from_row(network.output_weights_row()));

  // Each layer's slopes become its errors: the loss's derivatives by its sums.
  const auto output_weights = parameters.row(network.output_weights_row());
  for (std::size_t i = 0; i < rows; ++i) {
    const auto errors = second_slopes_.row(i);
    const float slope = slopes[i];
    for (std::size_t unit = 0; unit < kHiddenUnits; ++unit) errors[unit] *= slope * output_weights[unit];
  }
  layer_gradient(network.second_weights_row(), first_.view().slice(0, rows), second_slopes_);

  const Matrix back =
      transpose(parameters.view().slice(network.second_weights_row(), network.second_bias_row()));
  multiply(second_slopes_.view().slice(0, rows), back.view(), second_.values());
  const auto errors = first_rows(first_slopes_, rows);
  std::ranges::transform(errors, second_.values(), errors.begin(), std::multiplies());
  layer_gradient(0, inputs, first_slopes_);
}

}  // namespace forelink
