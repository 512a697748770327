#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "forelink/context.h"
#include "forelink/screen.h"

// Positive-unlabeled learning on rows of numbers. docs/pu.md describes the methods.

namespace forelink {

/// The matrix is dense and row-major if `starts` is empty. Otherwise it is CSR, with ascending columns.
struct PuData {
  std::size_t columns = 0;
  std::span<const float> values;
  std::span<const std::size_t> starts;
  std::span<const std::uint32_t> indices;
  /// For each row, 1 if it is a known positive and 0 if it is unlabeled.
  std::span<const std::uint8_t> labels;
};

enum class PuMethod : std::uint8_t { kRescaled, kReweighted, kScar, kSarEm, kUpu, kNnpu };

struct PuOptions {
  /// One of `share_estimators()`. Elkan and Noto's two classifiers take only e1, e2 or e3.
  std::string estimator = "e1";
  /// The share of positives among the unlabeled rows, for SCAR, uPU and nnPU. By default it is estimated.
  std::optional<double> share;
  Classifier classifier = Classifier::kLogistic;
  /// The inverse of the penalty on the weights.
  double cost = 1;
  std::uint64_t seed = 0;
};

/// A row x is positive with probability min(1, sigmoid(weights . x + bias) / ceiling).
struct PuModel {
  std::vector<float> weights;
  float bias = 0;
  double ceiling = 1;
  /// This is the share of positives that was given or estimated, if the method takes one.
  std::optional<double> share;
};

PuModel fit_pu(const Context& context, const PuData& data, PuMethod method, const PuOptions& options = {});

/// Estimates the share of positives among the unlabeled rows, by five-fold cross-validation.
double estimate_positive_share(const Context& context, const PuData& data, const PuOptions& options = {});

}  // namespace forelink
