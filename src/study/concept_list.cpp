#include "study/concept_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "base/data_file.h"
#include "base/message.h"
#include "base/text.h"
#include "study/load_corpus.h"
#include "study/term_decisions.h"
#include "study/text_mentions.h"
#include "terms/tagging/words.h"
#include "terms/term_index.h"

namespace forelink {
namespace {

Corpus corpus_to_correct(const Context& context, const Store& store) {
  if (store.settings().terms_from == TermsFrom::kGiven) {
    throw Error(
        message("{0} has <terms-from given>, which keeps every term exactly as the records spell it, so none "
                "can be merged or split. To allow that, [run: forelink ingest {0} <terms-from both>|ingest "
                "with <terms-from both>.]",
                store.name()));
  }
  return load_terms(context, store).corpus;
}

TermDecision stored_decision(const Store& store, TermDecision::Kind kind,
                             std::vector<std::string> spellings) {
  std::vector<TermDecision> decisions{{0, kind, std::move(spellings)}};
  add_decisions_on_terms(store, decisions);
  return decisions[0];
}

}  // namespace

std::uint32_t term_meant(const Store& store, const Corpus& corpus, const TermIndex& index,
                         const std::string& text) {
  auto found = index.matches(trim(text));
  if (found.size() == 1) return found[0];
  const bool is_ambiguous = !found.empty();
  const TextsNaming texts =
      is_ambiguous ? TextsNaming() : find_in_texts(store, corpus, std::span(&text, 1))[0];
  if (texts.papers > 0) throw Error(explain_uncounted(store, text, texts));
  if (!is_ambiguous) found = index.suggestions(text);
  std::vector<std::string> quoted;
  for (const auto term : found) quoted.push_back("'" + corpus.terms[term].name + "'");
  const std::string remedy =
      quoted.empty() ? "Check the spelling." : fmt::format("Did you mean {}?", join(quoted, " or "));
  if (is_ambiguous) throw Error(fmt::format("'{}' is ambiguous. {}", text, remedy));
  throw Error(fmt::format("unknown term '{}': no paper of {} has it{}. {}", text, store.name(),
                          texts.has_read_all ? "" : " as a term", remedy));
}

std::vector<Concept> list_concepts(const Context& context, const Store& store,
                                   const ConceptOptions& options) {
  const CountedTerms all = load_terms(context, store, options.until.value_or(kEndOfTime));
  const Corpus& corpus = all.corpus;
  std::vector<Concept> concepts;
  const auto add = [&](std::size_t k) {
    const Term& term = corpus.terms[k];
    concepts.push_back({term.name, term.id, term.kinds, all.papers[k], term.spellings});
  };
  if (options.term) add(term_meant(store, corpus, TermIndex(corpus.terms), *options.term));
  for (std::size_t k = 0; !options.term && k < corpus.terms.size(); ++k) {
    if (corpus.terms[k].spellings.size() > 1) add(k);
  }
  std::ranges::stable_sort(concepts, std::greater(), &Concept::papers);
  return concepts;
}

TermDecision decide_to_merge(const Context& context, const Store& store,
                             const std::vector<std::string>& names) {
  if (names.size() < 2) throw UsageError("a merge needs the names of at least two terms.");
  const Corpus corpus = corpus_to_correct(context, store);
  const TermIndex index(corpus.terms);
  std::vector<std::string> terms;
  for (const std::string& name : names) {
    const Term& term = corpus.terms[term_meant(store, corpus, index, name)];
    if (!list_has(terms, term.name)) terms.push_back(term.name);
  }
  if (terms.size() < 2)
    throw Error(fmt::format("these are already one term, {}. Name another to merge with it.", terms[0]));
  return stored_decision(store, TermDecision::Kind::kMerge, std::move(terms));
}

TermDecision decide_to_split(const Context& context, const Store& store, const std::string& spelling) {
  const Corpus corpus = corpus_to_correct(context, store);
  const Term& term = corpus.terms[term_meant(store, corpus, TermIndex(corpus.terms), spelling)];
  const std::string_view typed = trim(spelling);
  auto found = std::ranges::find(term.spellings, typed);
  if (found == term.spellings.end()) found = std::ranges::find(term.spellings, fold_case(typed), fold_case);
  std::vector<std::string> others = term.spellings;
  std::erase(others, term.name);
  if (others.empty())
    throw Error(fmt::format("{} has no other spelling, so there is nothing to split.", term.name));
  if (found == term.spellings.end() || *found == term.name) {
    throw Error(fmt::format(
        "'{}' is {}. Split off one of these spellings instead: {}.", typed,
        found == term.spellings.end() ? "not how any paper spells " + term.name : "the name of its term",
        join(others, "; ")));
  }
  // "Tau" goes along with "tau", unless that would take the term's own name along too.
  std::vector<std::string> spellings{*found};
  const std::string plain = plain_name(*found);
  for (const std::string& other : plain != plain_name(term.name) ? others : std::vector<std::string>()) {
    if (other != *found && plain_name(other) == plain) spellings.push_back(other);
  }
  return stored_decision(store, TermDecision::Kind::kSplit, std::move(spellings));
}

void undo_decision(const Store& store, std::int64_t number) {
  if (remove_decision_on_terms(store, number)) return;
  throw Error(message("{0} has no decision {1}.[ List them with: forelink concepts {0} <decisions>|]",
                      store.name(), number));
}

}  // namespace forelink
