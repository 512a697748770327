#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "forecast/forecaster.h"

namespace forelink {

/// Tests forecasts for the terms that a later graph has and an earlier one lacks, of which it takes up to
/// 200. Each is known by its name and description alone, and is given the partners that a query would list.
class NewTermTest {
 public:
  /// The ranker is that of the earlier graph, and must outlive the test.
  NewTermTest(const Ranker& ranker, const Graph& later, Query query);

  struct Count {
    std::size_t listed = 0;
    std::size_t came_true = 0;

    [[nodiscard]] std::optional<double> precision() const;
  };

  [[nodiscard]] std::size_t size() const { return terms_.size(); }
  [[nodiscard]] Count by_popularity(const Context& context) const;
  [[nodiscard]] Count by_placer(const Context& context, const Placer& placer) const;
  /// Asks as a query to this model would: the model itself if it can place a term, and otherwise a `Placer`.
  Count by_model(const Context& context, Scorer& scorer, Span horizon) const;

 private:
  /// `scores_of` returns the scores of one new term with each term of the earlier graph.
  Count count(const Context& context, const std::function<std::vector<float>(std::size_t)>& scores_of) const;

  const Ranker* ranker_;
  Query query_;
  std::vector<Term> terms_;
  /// The terms of the earlier graph that each was linked to, ascending.
  std::vector<std::vector<TermId>> partners_;
};

/// Repeats a query about new terms one horizon earlier. Returns nothing if no term was new then, or if the
/// forecaster's new terms do not borrow their links.
std::optional<NewTermRecord> new_term_record(const Context& context, const Forecaster& forecaster,
                                             const PredictOptions& options);

}  // namespace forelink
