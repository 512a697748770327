#pragma once

#include <map>

#include "forecast/target_scores.h"
#include "forelink/backtest.h"

namespace forelink {

/// The scores that a user's function gives to the candidates for a shared paper, on the calling thread. It is
/// asked about all of them at a time, so that no batch reveals which came true.
class UserScores : public FunctionScores {
 public:
  UserScores(const Target& target, RankOrder order, const ScoreFunction& function);

  /// These pairs keep their scores in later sweeps, even if the function is random. Each has a < b.
  [[nodiscard]] std::vector<float> score(const Context& context, std::span<const Pair> pairs) const override;
  void sweep(const Context& context, const std::string& step, std::span<const TermId> rows,
             const Visitor& visit) const override;

 private:
  [[nodiscard]] float checked(float score, Pair pair) const;

  std::string name_;
  PairScores ask_;
  mutable std::map<Pair, float> kept_;
};

}  // namespace forelink
