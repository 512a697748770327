#include "forelink/pu.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "forelink/error.h"
#include "pu/classifiers.h"
#include "pu/folds.h"
#include "pu/priors.h"
#include "pu/shares.h"

namespace forelink {
namespace {

bool is_well_formed(const PuData& data) {
  if (data.starts.empty()) return data.values.size() == data.labels.size() * data.columns;
  if (data.starts.size() != data.labels.size() + 1 || data.starts[0] != 0 ||
      !std::ranges::is_sorted(data.starts) || data.starts.back() != data.values.size() ||
      data.indices.size() != data.values.size())
    return false;
  for (std::size_t row = 0; row < data.labels.size(); ++row) {
    const auto own = data.indices.subspan(data.starts[row], data.starts[row + 1] - data.starts[row]);
    if (std::ranges::adjacent_find(own, std::greater_equal()) != own.end()) return false;
    if (!own.empty() && own.back() >= data.columns) return false;
  }
  return true;
}

std::unique_ptr<Rows> checked_rows(const PuData& data, const PuOptions& options) {
  check_estimator(options.estimator);
  if (!(options.cost > 0) || std::isinf(options.cost))
    throw UsageError("the cost C must be a number above 0.");
  if (options.share && (std::isnan(*options.share) || *options.share < 0 || *options.share >= 1))
    throw UsageError("the share of positives must be at least 0 and below 1.");
  if (!is_well_formed(data)) throw UsageError("the rows do not fit their labels, starts or columns.");
  if (!std::ranges::all_of(data.values, [](float value) { return std::isfinite(value); }))
    throw UsageError("the rows have a value that is not a finite number.");
  if (data.labels.empty() || std::ranges::min(data.labels) != 0 || std::ranges::max(data.labels) != 1)
    throw UsageError("the labels must be 1 for known positives and 0 for unlabeled rows, with some of each.");
  if (data.starts.empty()) {
    Matrix matrix(data.labels.size(), data.columns);
    std::ranges::copy(data.values, matrix.values().begin());
    return dense_rows(std::move(matrix));
  }
  return sparse_rows({{{data.starts.begin(), data.starts.end()}, {data.indices.begin(), data.indices.end()}},
                      data.columns,
                      {data.values.begin(), data.values.end()}});
}

FitOptions fit_options(const PuOptions& options) {
  return {.loss = options.classifier == Classifier::kSvm ? Loss::kSquaredHinge : Loss::kLogistic,
          .cost = options.cost};
}

double share_of(const Context& context, const Rows& rows, Labels labels, const PuOptions& options) {
  HeldOut held_out{cross_validated_scores(context, rows, labels, fit_options(options), options.seed),
                   {labels.begin(), labels.end()},
                   options.seed};
  return estimate_share(context, options.estimator, held_out);
}

Frequency frequency_named(const std::string& name) {
  if (name == "e1") return Frequency::kE1;
  if (name == "e2") return Frequency::kE2;
  if (name == "e3") return Frequency::kE3;
  throw UsageError(
      fmt::format("Elkan and Noto's classifiers take the estimator e1, e2 or e3, not '{}'.", name));
}

}  // namespace

PuModel fit_pu(const Context& context, const PuData& data, PuMethod method, const PuOptions& options) {
  const auto rows = checked_rows(data, options);
  const FitOptions fit = fit_options(options);
  PuClassifier found;
  std::optional<double> share;
  if (method == PuMethod::kRescaled || method == PuMethod::kReweighted) {
    found = (method == PuMethod::kRescaled ? elkan_noto_rescaled : elkan_noto_reweighted)(
        context, *rows, data.labels, frequency_named(options.estimator), fit, options.seed);
  } else if (method == PuMethod::kSarEm) {
    found = sar_em(context, *rows, *rows, data.labels, fit);
  } else {
    share = options.share ? *options.share : share_of(context, *rows, data.labels, options);
    const Risk risk = method == PuMethod::kUpu ? Risk::kUpu : Risk::kNnpu;
    found = method == PuMethod::kScar
                ? scar_c(*rows, data.labels, frequency_from_share(*share, data.labels), fit)
                : PuClassifier{minimize_risk(context, *rows, data.labels, risk, *share)};
  }
  return {std::move(found.model.weights), found.model.bias, found.ceiling, share};
}

double estimate_positive_share(const Context& context, const PuData& data, const PuOptions& options) {
  return share_of(context, *checked_rows(data, options), data.labels, options);
}

}  // namespace forelink
