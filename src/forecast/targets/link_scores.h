#pragma once

#include <string_view>

#include "forecast/target_scores.h"

namespace forelink {

/// The scores of shared papers, which a `Scorer` gives a tile at a time.
class LinkScores : public TargetScores {
 public:
  using Maker = std::function<std::shared_ptr<Scorer>(const Context& context)>;

  LinkScores(const Target& target, RankOrder order, Maker make)
      : TargetScores(target, order), make_(std::move(make)) {}
  LinkScores(const Target& target, RankOrder order, std::shared_ptr<Scorer> ready)
      : LinkScores(target, order, [scorer = std::move(ready)](const Context&) { return scorer; }) {}

  [[nodiscard]] bool load(const Context& context) const override { return scorer(context) != nullptr; }
  [[nodiscard]] Scorer* scorer(const Context& context) const override;
  [[nodiscard]] std::vector<float> score(const Context& context, std::span<const Pair> pairs) const override {
    return scorer(context)->score_pairs(context, pairs);
  }
  [[nodiscard]] std::vector<Driver> drivers(const Context& context, Pair pair) const override {
    return scorer(context)->drivers(pair);
  }
  [[nodiscard]] bool prunes(const Context& context, std::optional<bool> asked) const override;
  [[nodiscard]] bool is_guided(const Context& context) const override;
  void sweep(const Context& context, const std::string& step, std::span<const TermId> rows,
             const Visitor& visit) const override;
  void sample(const Context& context, std::span<const TermId> rows, const Visitor& visit) const override;

 protected:
  [[nodiscard]] std::vector<Partners> find_partners(const Context& context,
                                                    std::span<const TermId> terms) const override;
  [[nodiscard]] Message describe_pruning(const Context& context, std::optional<bool> asked,
                                         std::size_t rows) const override;
  [[nodiscard]] std::vector<ScoredPair> find_best(const Context& context, const PairSearch& search,
                                                  std::vector<TermId> rows) const override;

 private:
  void announce(const Context& context, const PairSearch& search, std::span<const TermId> rows) const;

  /// It is dropped once the scorer has been made.
  mutable Maker make_;
  Lazy<Scorer> scorer_;
};

/// Says how long scoring so many pairs will take, if that is long, and then gives the advice.
void announce_if_slow(const Context& context, const Graph& graph, const Scorer& scorer, std::uint64_t pairs,
                      const Message& advice);

}  // namespace forelink
