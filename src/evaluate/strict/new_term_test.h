#pragma once

#include <functional>
#include <vector>

#include "forecast/targets/new_terms.h"

namespace forelink {

/// Tests forecasts for the terms that a later graph has and an earlier one lacks, of which it takes up to
/// 200. Each is known by its name and description alone, and is given the partners that a query would list.
class NewTermTest {
 public:
  /// The earlier target must outlive the test.
  NewTermTest(const Target& earlier, const Graph& later, const PredictOptions& options);

  [[nodiscard]] std::size_t size() const { return terms_.size(); }
  [[nodiscard]] Verdict by_popularity(const Context& context) const;
  [[nodiscard]] Verdict by_placer(const Context& context) const;
  /// Asks as a query to this model would: the model itself if it can place a term, and otherwise a `Placer`.
  Verdict by_model(const Context& context, Scorer& scorer) const;

 private:
  /// `scores_of` returns the scores of one new term with each term of the earlier graph.
  Verdict test(const Context& context, const std::function<std::vector<float>(std::size_t)>& scores_of) const;

  const Graph* graph_;
  std::vector<Term> terms_;
  Outcome outcome_;
  std::unique_ptr<NewTerms> target_;
  Query query_;
};

}  // namespace forelink
