#pragma once

#include <span>

#include "compute/matrix.h"

namespace forelink {

inline constexpr std::size_t kHiddenUnits = 32;

/// Two hardswish layers and a linear output. The parameters are one matrix with a column for each unit:
/// the first layer's weights and bias, the second's, the output weights, and a row that starts with the
/// output bias. A gradient has the same shape.
class Network {
 public:
  static constexpr std::size_t kRowsBeyondInputs = kHiddenUnits + 4;

  explicit Network(std::size_t inputs) : parameters_(inputs + kRowsBeyondInputs, kHiddenUnits) {}

  [[nodiscard]] std::size_t inputs() const { return parameters_.rows() - kRowsBeyondInputs; }
  [[nodiscard]] std::size_t first_bias_row() const { return inputs(); }
  [[nodiscard]] std::size_t second_weights_row() const { return inputs() + 1; }
  [[nodiscard]] std::size_t second_bias_row() const { return second_weights_row() + kHiddenUnits; }
  [[nodiscard]] std::size_t output_weights_row() const { return second_bias_row() + 1; }
  [[nodiscard]] std::size_t output_bias_row() const { return second_bias_row() + 2; }

  Matrix& parameters() { return parameters_; }
  [[nodiscard]] const Matrix& parameters() const { return parameters_; }

 private:
  Matrix parameters_;
};

/// The forward and backward passes over a batch of rows, with the scratch space for them.
class NetworkPass {
 public:
  explicit NetworkPass(std::size_t most_rows);

  /// Returns the logit of each row of `inputs`.
  std::span<const float> forward(const Network& network, MatrixView inputs);
  /// Overwrites `gradient`, given the loss's derivative by each logit of the last `forward`.
  void backward(const Network& network, MatrixView inputs, std::span<const float> slopes, Network& gradient);

 private:
  Matrix first_;
  Matrix first_slopes_;
  Matrix second_;
  Matrix second_slopes_;
  Floats logits_;
  Floats ones_;
};

}  // namespace forelink
