#pragma once

#include <optional>

#include "models/walk/examples.h"
#include "models/walk/network.h"

namespace forelink {

/// Runs the walk model's hot paths on one device, and owns the memory that they work in.
class WalkEngine : public TileScorer {
 public:
  /// The matrices must outlive the result.
  [[nodiscard]] virtual std::unique_ptr<WalkBlock> make_walks(const WalkMatrices& matrices) const = 0;
  /// Minimizes the logistic loss by AdamW with one cycle of the learning rate. Inputs are standardized
  /// while it trains, and that is folded into the first layer, so the result takes the features as they are.
  /// With `only_feature`, the network ignores all the others.
  [[nodiscard]] virtual Network fit(const Context& context, const TrainingSet& examples, std::uint64_t seed,
                                    std::optional<std::size_t> only_feature) const = 0;
  /// Sets the model that scores the tiles. Both arguments must outlive the engine.
  virtual void load(const PairFeatures& features, const Network& network) = 0;
};

/// Throws if this build has no engine for the context's device.
std::unique_ptr<WalkEngine> make_walk_engine(const Context& context);

}  // namespace forelink
