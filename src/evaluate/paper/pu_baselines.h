#pragma once

#include <memory>
#include <string>
#include <vector>

#include "evaluate/paper/verdicts.h"
#include "models/model.h"
#include "pu/rows.h"

namespace forelink {

/// The baselines of the TRP paper's table 2: linear PU classifiers over the embeddings of a pair's two terms.
class PuBaselines {
 public:
  static std::vector<std::string> names();

  /// Learns the embeddings, from the split's earlier graph alone. The context and the split must outlive it.
  PuBaselines(const Context& context, const SampledSplit& split, const TrainRequest& request,
              std::span<const NodeEmbedding> embeddings);

  [[nodiscard]] PaperRow test(const std::string& name) const;

  /// What a baseline learns from.
  struct Training {
    const Context* context = nullptr;
    std::unique_ptr<Rows> rows;
    /// For how many windows each pair could have been linked, from which SAR-EM learns its chance of a label.
    std::unique_ptr<Rows> ages;
    std::vector<std::uint8_t> labels;
    /// The share of the links at the cut-off that were there a horizon earlier, which is the c given to
    /// SCAR-C.
    double past_frequency = 1;
    std::uint64_t seed = 0;
  };

 private:
  const SampledSplit* split_;
  Matrix vectors_;
  Training training_;
};

}  // namespace forelink
