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

  struct Training {
    const Context* context = nullptr;
    std::unique_ptr<Rows> rows;
    /// SAR-EM learns a pair's chance of a label from its age: the windows in which it could have been linked.
    std::unique_ptr<Rows> ages;
    std::vector<std::uint8_t> labels;
    /// SCAR-C takes this as c: the share of the links at the cut-off that existed a horizon earlier.
    double past_frequency = 1;
    std::uint64_t seed = 0;
  };

 private:
  const SampledSplit* split_;
  Matrix vectors_;
  Training training_;
};

}  // namespace forelink
