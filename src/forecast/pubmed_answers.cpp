#include "forecast/pubmed_answers.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/progress.h"
#include "base/text.h"
#include "forecast/pubmed_search.h"
#include "study/pubmed_files.h"
#include "study/stored_vocabulary.h"

namespace forelink {
namespace {

constexpr int kDaysUntilAskedAgain = 30;
/// A list that PubMed only refines should not keep a user without a connection waiting.
constexpr int kMostUnaskedRetries = 3;

}  // namespace

PubmedAnswers::PubmedAnswers(const Context& context, const Store& store, Month until, CheckOptions options)
    : context_(&context), store_(&store), until_(until), options_(std::move(options)) {
  if (options_.asking == Asking::kForTopic)
    options_.pubmed.retries = std::min(options_.pubmed.retries, kMostUnaskedRetries);
  if (is_asking()) pubmed_.emplace(context, options_.pubmed);
  users_names_ = extra_names(store);
  own_day_ = day_of_pubmed(store);
  for (auto& [search, count] : read_pubmed_counts(store)) {
    // A pair that had papers by an earlier cut-off still has them.
    const bool holds = count.until == until ||
                       (count.until < until && count.papers > 0 && options_.asking != Asking::kAlways);
    if (!holds || (pubmed_ && count.server != pubmed_->base())) continue;
    auto& kept = answers_[search];
    if (!kept || std::tie(kept->until, kept->day) < std::tie(count.until, count.day)) kept = std::move(count);
  }
}

std::optional<PubmedCount> PubmedAnswers::ask(const std::string& search, const Counter& count) {
  Pubmed& pubmed = pubmed_.value();
  const auto papers = count(pubmed);
  requests_ = pubmed.requests();
  if (!papers) return std::nullopt;
  PubmedCount answer{pubmed.base(), until_, *papers, current_day()};
  if (can_keep_ && !keep_pubmed_count(*store_, search, answer)) {
    context_->warn(
        fmt::format("PubMed's counts are not kept, since {} is read-only, full or in use.", store_->name()));
    can_keep_ = false;
  }
  return answer;
}

std::optional<PubmedCount> PubmedAnswers::answer(const std::string& search, bool may_ask,
                                                 const Counter& count) {
  const auto kept = answers_.find(search);
  std::optional<PubmedCount> old = kept != answers_.end() ? kept->second : std::nullopt;
  const bool is_settled =
      kept != answers_.end() && (!old || old->day + kDaysUntilAskedAgain > current_day() ||
                                 (old->papers > 0 && options_.asking != Asking::kAlways));
  if (is_settled || !may_ask || !is_asking()) return old;
  try {
    return answers_[search] = ask(search, count);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& problem) {
    if (options_.asking == Asking::kAlways) throw;
    options_.asking = Asking::kNever;
    failure_ = problem.message();
    return old;
  }
}

std::optional<PubmedCount> PubmedAnswers::papers_with(const Term& a, const Term* b, bool may_ask) {
  if (answers_.empty() && !is_asking()) return std::nullopt;
  return answer(search_text(a, b), may_ask,
                [&](Pubmed& pubmed) { return count_in_pubmed(pubmed, a, b, until_); });
}

std::optional<PubmedCount> PubmedAnswers::all_papers() {
  const std::string search = "all[sb]";
  return answer(search, true, [&](Pubmed& pubmed) { return pubmed.count(search, until_).count; });
}

void PubmedAnswers::mark(const Forecaster& forecaster, std::span<Hypothesis> rows, bool may_ask) {
  for (Hypothesis& row : rows) {
    // A study of all of PubMed needs to ask nobody.
    if (own_day_ && row.probability)
      std::tie(row.checked, row.checked_on) = std::tuple(Check::kPubmed, own_day_);
  }
  may_ask = may_ask && is_asking();
  if (answers_.empty() && !may_ask) return;
  const auto term_named = [&](const std::string& name) {
    if (const Term* known = forecaster.finder.find(name).term) return *known;
    Term bare;
    bare.name = name;
    return bare;
  };
  Progress asked = progress(rows.size());
  for (Hypothesis& row : rows) {
    const Term b = term_named(row.term_b);
    if (const auto count = papers_with(term_named(row.term_a), &b, may_ask)) {
      row.pubmed_papers = count->papers;
      row.checked = Check::kPubmed;
      row.checked_on = count->day;
    } else if (may_ask && is_asking()) {
      context_->warn(
          fmt::format("PubMed does not know a name of '{}' or '{}', so their papers are not counted. That "
                      "does not make the pair new; search for it by hand.",
                      row.term_a, row.term_b));
    }
    asked.advance();
  }
}

bool PubmedAnswers::is_users_own(const Term& term) const {
  const auto is_listed = [&](const std::string& name) { return users_names_.contains(name); };
  return is_listed(term.name) || std::ranges::any_of(term.synonyms, is_listed);
}

Progress PubmedAnswers::progress(std::size_t rows) const {
  static const Context kSilent;
  return {is_asking() ? *context_ : kSilent, "Asking PubMed", rows};
}

std::vector<Message> PubmedAnswers::report(bool is_cut_short) const {
  if (requests_ > 0 && options_.asking == Asking::kForTopic) {
    context_->note(message("Asked PubMed {} of a budget of {}.[ <offline> asks none.|]",
                           counted(requests_, "question"), grouped(options_.most_requests)));
  }
  std::vector<Message> warnings;
  if (failure_)
    warnings.push_back(message("PubMed could not be reached, so rows are unchecked: {}", *failure_));
  if (is_cut_short) {
    warnings.push_back(message(
        "the list is short, since its budget of {} to PubMed is spent. The study keeps the answers, so "
        "[another run with <check-pubmed> reads on, and <max-requests> raises the budget|checking again "
        "reads on].",
        counted(options_.most_requests, "request")));
  }
  for (const Message& each : warnings) context_->warn(each);
  return warnings;
}

}  // namespace forelink
