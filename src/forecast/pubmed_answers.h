#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "base/progress.h"
#include "fetch/pubmed.h"
#include "forecast/forecaster.h"
#include "study/pubmed_counts.h"

namespace forelink {

/// PubMed's counts of papers up to a cut-off. They come from the study, which keeps each one, or else from
/// PubMed where the options allow that.
class PubmedAnswers {
 public:
  PubmedAnswers(const Context& context, const Store& store, Month until, CheckOptions options);

  /// Counts the papers with a term, and with `b` too unless it is null. Without `may_ask`, only a kept answer
  /// will do.
  std::optional<PubmedCount> papers_with(const Term& a, const Term* b, bool may_ask);
  std::optional<PubmedCount> all_papers();
  /// Fills in the rows' `pubmed_papers`, and says when they were checked.
  void mark(const Forecaster& forecaster, std::span<Hypothesis> rows, bool may_ask);

  /// Whether the term is one of the study's extra terms, whose names may be private.
  [[nodiscard]] bool is_users_own(const Term& term) const;
  /// The progress of a list of so many rows, which is shown only while PubMed is asked.
  [[nodiscard]] Progress progress(std::size_t rows) const;

  [[nodiscard]] bool is_asking() const { return options_.asking != Asking::kNever; }
  [[nodiscard]] bool is_over_budget() const { return requests_ >= options_.most_requests; }
  /// Says what the requests came to. It returns the warnings too.
  [[nodiscard]] std::vector<Message> report(bool is_cut_short) const;

 private:
  using Counter = std::function<std::optional<std::size_t>(Pubmed& pubmed)>;

  std::optional<PubmedCount> answer(const std::string& search, bool may_ask, const Counter& count);
  std::optional<PubmedCount> ask(const std::string& search, const Counter& count);

  const Context* context_;
  const Store* store_;
  Month until_;
  CheckOptions options_;
  std::optional<Pubmed> pubmed_;
  std::set<std::string> users_names_;
  /// By search. One that PubMed did not understand has no count.
  std::map<std::string, std::optional<PubmedCount>> answers_;
  /// The day up to which the study itself has all of PubMed.
  std::optional<int> own_day_;
  std::size_t requests_ = 0;
  std::optional<Message> failure_;
  bool can_keep_ = true;
};

}  // namespace forelink
