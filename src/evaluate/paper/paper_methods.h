#pragma once

#include <functional>
#include <string>
#include <vector>

#include "evaluate/paper/pu_baselines.h"
#include "evaluate/paper/verdicts.h"
#include "models/model.h"

namespace forelink {

/// The rows of the paper protocol's table, in order: what is run if no model is named.
std::vector<std::string> paper_table();

/// The rows to run for these models, each once, followed by the untrained ones. Throws `UsageError` for a
/// name that is not in `paper_table` and is not "trp".
std::vector<std::string> paper_rows(const std::vector<std::string>& models);

bool is_trp_row(std::string_view name);

/// Trains methods on the earlier graph of a split, and tests them on its pairs.
class PaperMethods {
 public:
  /// The context and the split must outlive it.
  PaperMethods(const Context& context, const SampledSplit& split, TrainRequest request,
               std::vector<NodeEmbedding> embeddings);

  /// Is shown a trained TRP, to which the split's new terms have been added.
  using TrpVisitor = std::function<void(const InductiveScorer&, const Verdicts&)>;

  PaperRow test(const std::string& name, const TrpVisitor& visit = {});

  /// Each risk at each of the paper's rates, after each of ten epochs or as many as the request has.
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
