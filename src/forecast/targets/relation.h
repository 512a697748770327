#pragma once

#include "forecast/target.h"
#include "models/relation/features.h"

namespace forelink {

/// Returns the number of the relation with this name. Throws, with the known ones, if there is none.
std::uint32_t require_relation(const Store& store, const Statements& statements, const std::string& name,
                               std::optional<Month> until);

/// Forecasts that a relation will be stated of a subject and an object. Pairs have their terms' numbers in
/// the graph, which the model turns into places among the subjects and objects.
class Relation : public Target {
 public:
  explicit Relation(StatementGraph statements);

  [[nodiscard]] const StatementGraph& statements() const { return statements_; }
  [[nodiscard]] const RelationFeatures& features(const Context& context = {}) const {
    return features_.get(context, statements_);
  }
  [[nodiscard]] RankOrder order(std::uint64_t seed) const { return RankOrder(seed, &lots_); }

  [[nodiscard]] std::uint64_t fingerprint() const override { return statements_.fingerprint(); }
  [[nodiscard]] std::vector<TermId> first_terms() const override {
    return {statements_.terms(kSubjects).begin(), statements_.terms(kSubjects).end()};
  }
  [[nodiscard]] bool is_directed() const override { return true; }
  [[nodiscard]] Pair as_listed(Pair pair) const override;
  [[nodiscard]] std::optional<Month> since(Pair pair) const override;
  [[nodiscard]] std::vector<std::uint32_t> papers_of(Pair pair) const override;
  [[nodiscard]] std::string objection(Pair pair) const override;
  [[nodiscard]] Counts counts() const override;
  [[nodiscard]] Counts counts_in(const TopicField& field) const override;
  [[nodiscard]] std::size_t partner_count(TermId term) const override;

  void prepare(const Context& context) const override { features_.get(context, statements_); }
  [[nodiscard]] Query query(const Context& context, const TermFinder& finder,
                            const PredictOptions& options) const override;
  [[nodiscard]] std::optional<Filter> flaw(const Query& query, Pair pair) const override;
  [[nodiscard]] bool is_known_in(const Background& background, Pair pair) const override;
  [[nodiscard]] std::vector<TermId> bridges(Pair pair) const override;
  [[nodiscard]] std::optional<double> by_popularity(Pair pair) const override;
  using Target::describe;
  void describe(Pair pair, Hypothesis& row) const override;

  void check_training(const Context& context, const Store& store, const TrainOptions& options) const override;
  [[nodiscard]] Trained train(const Context& context, const Model& model,
                              const TrainRequest& request) const override;
  [[nodiscard]] std::unique_ptr<TargetScores> scores(const Context& context, const Model& model,
                                                     Trained trained, std::uint64_t seed) const override;
  [[nodiscard]] Baselines baselines(const Context& context, std::uint64_t seed) const override;

  [[nodiscard]] Outcome outcome(const Context& context, const Store& store,
                                const Corpus& later) const override;
  [[nodiscard]] Past past(const Context& context, const Store& store) const override;

 private:
  [[nodiscard]] bool is_stated(TermId term) const {
    return statements_.place(kSubjects, term) || statements_.place(kObjects, term);
  }
  /// Whether a statement on a narrower term of either end already says as much.
  [[nodiscard]] bool is_implied(Pair ends) const;

  StatementGraph statements_;
  LotNumbers lots_;
  Lazy<RelationFeatures> features_;
  /// The last window's new pairs, over the sum of the products of the terms' activities.
  Lazy<double> pairs_per_activity_;
};

}  // namespace forelink
