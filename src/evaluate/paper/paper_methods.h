#pragma once

#include <functional>
#include <string>
#include <vector>

#include "evaluate/paper/pu_baselines.h"
#include "evaluate/paper/verdicts.h"
#include "models/model.h"

namespace forelink {

/// The rows to run for these models, each once, followed by the untrained ones. Without models, it is the
/// paper's whole table. Throws `UsageError` for a name that is not in that table and is not "trp".
std::vector<std::string> paper_rows(const std::vector<std::string>& models);

bool is_trp_row(std::string_view name);

/// Trains methods on the earlier graph of a split, and tests them on its pairs.
class PaperMethods {
 public:
  /// The context and the split must outlive it.
  PaperMethods(const Context& context, const SampledSplit& split, TrainRequest request,
               std::vector<NodeEmbedding> embeddings);

  /// A visitor receives each trained TRP, with the split's new terms added.
  using TrpVisitor = std::function<void(const InductiveScorer&, const Verdicts&)>;

  PaperRow test(const std::string& name, const TrpVisitor& visit = {});

  /// Tests each risk at each of the paper's learning rates after every epoch, by default for ten epochs.
  [[nodiscard]] std::vector<PaperRow> stability() const;

 private:
  [[nodiscard]] PaperRow test_trp(const std::string& name, const Trained& trained,
                                  const TrpVisitor& visit) const;
  [[nodiscard]] Verdicts walk() const;
  [[nodiscard]] Verdicts degree_product() const;

  const Context* context_;
  const SampledSplit* split_;
  TrainRequest request_;
  std::vector<NodeEmbedding> embeddings_;
  std::optional<PuBaselines> baselines_;
};

}  // namespace forelink
