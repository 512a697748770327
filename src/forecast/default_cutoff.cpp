#include "forecast/default_cutoff.h"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "base/text.h"
#include "forecast/relations/relation_model.h"
#include "graph/cutoff.h"
#include "study/load_corpus.h"
#include "study/load_statements.h"

namespace forelink {
namespace {

struct LastRealDate {
  Month month = 0;
  /// The papers that are dated later.
  std::size_t strays = 0;
};

LastRealDate last_real_date(const Store& store, const Corpus& all, const std::string& relation) {
  if (relation.empty()) {
    const Month real = PaperDates(all).last_real();
    // Without links, the caller's error needs all the papers.
    const Month month = real > 0 || all.months.empty() ? real : all.months.back();
    return {month, all.months.size() - papers_until(all.months, month)};
  }
  const Statements statements = load_statements(store, all);
  const std::uint32_t number = require_relation(store, statements, relation, {});
  PaperDates dates;
  std::vector<Month> months;
  std::optional<std::uint32_t> last_paper;
  for (const Claim& claim : statements.claims) {
    if (claim.relation != number || std::exchange(last_paper, claim.paper) == claim.paper) continue;
    dates.add(months.emplace_back(statements.month_of(claim)), all.has_month[claim.paper]);
  }
  const Month month = dates.last_real();
  return {month, months.size() - papers_until(months, month)};
}

}  // namespace

Month default_cutoff(const Store& store, const Corpus& all, const std::string& relation) {
  return last_real_date(store, all, relation).month;
}

Month choose_cutoff(const Context& context, const Store& store, const Corpus& all,
                    const std::string& relation) {
  const auto [month, strays] = last_real_date(store, all, relation);
  if (strays > 0) {
    context.warn(
        fmt::format("left out {}{} dated after {}, the last date with a real volume of {}. Later ones count "
                    "once more join "
                    "them, or with a later --until.",
                    counted(strays, "stray paper"), relation.empty() ? "" : " stating '" + relation + "'",
                    format_cutoff(month), relation.empty() ? "papers" : "such papers"));
  }
  return month;
}

CorpusAtCutoff load_to_cutoff(const Context& context, const Store& store, std::optional<Month> until,
                              const std::string& relation, Texts texts, std::size_t min_papers) {
  Corpus corpus = load_corpus(context, store, until.value_or(kEndOfTime), texts, min_papers);
  const Month cutoff = until ? *until : choose_cutoff(context, store, corpus, relation);
  // Even a later record that only repeats an earlier paper must have no part in its terms.
  if (!until && cutoff > 0 && store.last_month() > cutoff) {
    corpus = {};
    corpus = load_corpus(context, store, cutoff, texts, min_papers);
  }
  return {std::move(corpus), cutoff};
}

}  // namespace forelink
