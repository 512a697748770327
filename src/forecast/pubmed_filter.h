#pragma once

#include <map>
#include <optional>

#include "base/progress.h"
#include "forecast/filter.h"
#include "forecast/target.h"

namespace forelink {

/// Whether PubMed may be told of the term without the user's asking for that. Such a term is in some paper
/// that was fetched, and on none of the user's own lists.
bool is_public(const Target& target, const Query& query, TermId term);

/// Keeps a fetched topic's list to the pairs that PubMed does not link.
///
/// It first has each term counted alone. That shows which terms only look close to the topic because the
/// download lacks their other papers, and which pairs are hopeless. If the download lacks m and n of two
/// terms' papers, among N, it misses about k m n / N papers with both. k is 1 for unrelated terms, and is
/// fitted to the answers so far. A pair is hopeless if the chance that it misses none, exp(-k m n / N), is
/// small.
class PubmedFilter : public RowFilter {
 public:
  /// It takes the terms that are off the topic out of `filter`.
  PubmedFilter(const Target& target, const Query& query, PairFilter& filter);

  std::optional<Filter> refusal(Pair pair) override;
  void accept(Pair /*pair*/) override { progress_.advance(); }
  [[nodiscard]] bool is_spent() const override { return is_spent_; }

 private:
  [[nodiscard]] bool may_ask(TermId term) const;
  std::optional<std::size_t> papers_with(TermId term);
  [[nodiscard]] bool is_off_topic(TermId term, std::size_t papers) const;
  [[nodiscard]] double papers_missed(TermId term, std::size_t papers) const;

  const Target* target_;
  const Query* query_;
  PairFilter* filter_;
  PubmedAnswers* answers_;
  Progress progress_;
  /// This is zero if it is unknown.
  std::size_t all_papers_ = 0;
  std::map<TermId, std::optional<std::size_t>> term_papers_;
  /// The pairs that PubMed linked, and the sum of m n / N over all that were asked about. Their ratio is k.
  double linked_ = 1;
  double exposure_ = 1;
  bool is_spent_ = false;
};

}  // namespace forelink
