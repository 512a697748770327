#pragma once

#include "forecast/target_scores.h"
#include "forecast/targets/relation.h"
#include "models/relation/scorer.h"

namespace forelink {

/// The scores of a relation, which a `RelationScorer` gives a subject or an object at a time.
class RelationScores : public TargetScores {
 public:
  using Maker = std::function<std::unique_ptr<RelationScorer>(const Context& context)>;

  RelationScores(const Relation& relation, std::uint64_t seed, Maker make)
      : TargetScores(relation, relation.order(seed)),
        relation_(&relation),
        statements_(&relation.statements()),
        make_(std::move(make)) {}

  [[nodiscard]] bool load(const Context& context) const override { return model(context) != nullptr; }
  [[nodiscard]] std::vector<float> score(const Context& context, std::span<const Pair> pairs) const override;
  [[nodiscard]] std::vector<Driver> drivers(const Context& context, Pair pair) const override {
    return model(context)->drivers(statements_->ends_of(pair).value());
  }
  void sweep(const Context& context, const std::string& step, std::span<const TermId> rows,
             const Visitor& visit) const override;

 protected:
  [[nodiscard]] std::vector<Partners> find_partners(const Context& context,
                                                    std::span<const TermId> terms) const override;
  [[nodiscard]] Message describe_pruning(const Context& context, std::optional<bool> asked,
                                         std::size_t rows) const override;
  [[nodiscard]] std::vector<ScoredPair> find_best(const Context& context, const PairSearch& search,
                                                  std::vector<TermId> rows) const override;

 private:
  [[nodiscard]] const RelationScorer* model(const Context& context) const {
    return scorer_.made_by([&] { return make_(context); }).get();
  }
  /// Where all would take over a minute, a search takes only so many subjects, the busiest.
  [[nodiscard]] std::size_t most_subjects(const Context& context, std::optional<bool> asked) const;
  /// Returns the places of those terms that have one on this side, ascending.
  [[nodiscard]] std::vector<std::uint32_t> places_of(Side side, std::span<const TermId> terms) const;

  const Relation* relation_;
  const StatementGraph* statements_;
  Maker make_;
  Lazy<RelationScorer> scorer_;
};

}  // namespace forelink
