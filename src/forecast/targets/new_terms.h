#pragma once

#include <span>
#include <vector>

#include "forecast/target_scores.h"
#include "forecast/targets/shared_papers.h"
#include "models/placement/placer.h"

namespace forelink {

/// Forecasts the first partners of terms that have no links. They are numbered after the graph's.
class NewTerms : public SharedPapers {
 public:
  NewTerms(const Graph& graph, Span horizon, std::vector<Term> terms = {})
      : SharedPapers(graph, horizon), terms_(std::move(terms)) {}

  /// Adds the user's terms, and returns the scores of all pairs. The terms borrow the links of similar ones,
  /// unless the model of `known` can place them itself. Throws if that fails, or one has links already.
  std::unique_ptr<TargetScores> place(const Context& context, const Store& store, const TermFinder& finder,
                                      std::span<const NewTerm> asked, const TargetScores& known);
  [[nodiscard]] bool borrows_links() const { return placer_.has_value(); }
  /// Returns the terms that a new term of the pair borrows from and that are linked to the other, the nearest
  /// first.
  [[nodiscard]] std::vector<TermId> lenders(Pair pair) const;

  [[nodiscard]] TermId size() const override { return graph().size() + static_cast<TermId>(terms_.size()); }
  [[nodiscard]] const Term& term(TermId id) const override {
    return is_new(id) ? terms_[id - graph().size()] : graph().term(id);
  }
  [[nodiscard]] std::optional<TermId> find_new(std::string_view name) const override;
  [[nodiscard]] std::vector<TermId> first_terms() const override;

  [[nodiscard]] Query query(const Context& context, const TermFinder& finder,
                            const PredictOptions& options) const override;
  [[nodiscard]] std::vector<TermId> bridges(Pair pair) const override;
  [[nodiscard]] std::optional<double> by_popularity(Pair pair) const override {
    return is_new(pair.sorted().b) ? std::nullopt : SharedPapers::by_popularity(pair);
  }
  using Target::describe;
  void describe(const Context& context, Forecast& forecast, bool is_list) const override;

 private:
  [[nodiscard]] bool is_new(TermId id) const { return id >= graph().size(); }
  [[nodiscard]] std::vector<float> borrowed_scores(const Context& context, const TargetScores& known,
                                                   std::span<const Pair> pairs) const;

  std::vector<Term> terms_;
  std::vector<Message> warnings_;
  /// Unless the model has placed the terms itself, the placer has made one of `placed_` for each.
  std::optional<Placer> placer_;
  std::vector<PlacedTerm> placed_;
};

}  // namespace forelink
