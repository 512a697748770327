#pragma once

#include "forecast/drug_classes.h"
#include "forecast/popularity.h"
#include "forecast/relations/likely_as.h"
#include "forecast/target.h"
#include "graph/subtypes.h"

namespace forelink {

/// Forecasts that two terms will share a paper, or the graph's `min_papers`.
class SharedPapers : public Target {
 public:
  SharedPapers(const Graph& graph, Span horizon) : Target(graph, horizon, "") {}

  [[nodiscard]] std::uint64_t fingerprint() const override { return graph().fingerprint(); }
  [[nodiscard]] std::vector<TermId> first_terms() const override;
  [[nodiscard]] std::optional<Month> since(Pair pair) const override;
  [[nodiscard]] std::vector<std::uint32_t> papers_of(Pair pair) const override {
    return shared_papers(graph(), pair);
  }
  [[nodiscard]] std::string objection(Pair pair) const override;
  [[nodiscard]] Counts counts() const override {
    return {graph().size(), graph().link_count(), graph().candidate_count()};
  }
  [[nodiscard]] Counts counts_in(const TopicField& field) const override;
  [[nodiscard]] std::size_t partner_count(TermId term) const override {
    return graph().size() - 1 - graph().degree(term);
  }

  void prepare(const Context& context) const override { (void)bridge_finder(context); }
  [[nodiscard]] Query query(const Context& context, const TermFinder& finder,
                            const PredictOptions& options) const override;
  [[nodiscard]] std::optional<Filter> flaw(const Query& query, Pair pair) const override;
  [[nodiscard]] bool is_known_in(const Background& background, Pair pair) const override {
    return background.links(term(pair.a), term(pair.b));
  }
  [[nodiscard]] std::vector<TermId> bridges(Pair pair) const override {
    return bridge_finder({}).listed(pair);
  }
  [[nodiscard]] std::optional<double> by_popularity(Pair pair) const override {
    return popularity_.get(graph(), horizon()).probability(pair);
  }
  [[nodiscard]] std::optional<TermId> blind_spot() const override;
  using Target::describe;
  void describe(const Context& context, Forecast& forecast, bool is_list) const override;
  void guess_relations(const Store& store, Forecast& forecast) const override {
    likely_.get(store, graph(), horizon()).add_to(forecast);
  }

  void check_training(const Context& context, const Store& store, const TrainOptions& options) const override;
  [[nodiscard]] Trained train(const Context& context, const Model& model,
                              const TrainRequest& request) const override {
    return model.train(context, graph(), request);
  }
  [[nodiscard]] std::unique_ptr<TargetScores> scores(const Context& context, const Model& model,
                                                     Trained trained, std::uint64_t seed) const override;
  [[nodiscard]] Baselines baselines(const Context& context, std::uint64_t seed) const override;

  [[nodiscard]] Outcome outcome(const Context& context, const Store& store,
                                const Corpus& later) const override;
  [[nodiscard]] Past past(const Context& context, const Store& store) const override;

 private:
  Lazy<Popularity> popularity_;
  Lazy<Subtypes> subtypes_;
  Lazy<DrugClasses> classes_;
  Lazy<LikelyRelations> likely_;
};

}  // namespace forelink
