#pragma once

#include "models/walk/cpu/pair_network.h"
#include "models/walk/engine.h"

namespace forelink {

class CpuWalkEngine final : public WalkEngine {
 public:
  [[nodiscard]] std::unique_ptr<WalkBlock> make_walks(const WalkMatrices& matrices) const override {
    return std::make_unique<CpuWalkBlock>(matrices);
  }
  [[nodiscard]] Network fit(const Context& context, const TrainingSet& examples, std::uint64_t seed,
                            std::optional<std::size_t> only_feature) const override;
  void load(const PairFeatures& features, const Network& network) override {
    model_.emplace(features, network);
  }
  [[nodiscard]] std::unique_ptr<BlockScorer> make_block() const override {
    return std::make_unique<PairNetworkBlock>(model_.value());
  }

 private:
  std::optional<PairNetwork> model_;
};

}  // namespace forelink
