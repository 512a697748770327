#include "forecast/term_finder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "base/message.h"
#include "base/text.h"
#include "study/text_mentions.h"
#include "terms/kinship.h"

namespace forelink {

TermFinder TermFinder::with_texts(const Store& store) const {
  TermFinder finder = *this;
  finder.store_ = &store;
  return finder;
}

std::vector<std::uint32_t> TermFinder::matches(const std::string& text) const {
  auto found = index().matches(text);
  if (found.empty()) found = index().matches(trim(text));
  // Forelink's own tables put a quote before a name that a spreadsheet would take for a formula.
  if (found.empty() && text.starts_with('\'')) found = index().matches(text.substr(1));
  return found;
}

TermFinder::Found TermFinder::find(const std::string& text) const {
  const auto found = matches(text);
  return found.size() == 1 ? Found{&corpus_->terms[found[0]], graph_->find(found[0])} : Found{};
}

Message TermFinder::explain_failure(const std::string& text) const {
  const auto names = [&](const std::vector<std::uint32_t>& terms) {
    std::vector<std::string> quoted;
    quoted.reserve(terms.size());
    for (const auto term : terms) quoted.push_back("'" + corpus_->terms[term].name + "'");
    return join(quoted, " or ");
  };
  const auto found = matches(text);
  const std::string cutoff = format_cutoff(graph_->cutoff());
  if (found.size() > 1) return fmt::format("'{}' is ambiguous. Did you mean {}?", text, names(found));
  if (found.size() == 1) {
    return message(
        "{} has no link up to {}, so nothing can be forecast for it. Add papers that mention it with other "
        "terms, or place it by its description with <new-term>.",
        names(found), cutoff);
  }
  const auto texts =
      store_ != nullptr ? find_in_texts(*store_, *corpus_, std::span(&text, 1))[0] : TextsNaming{0, false};
  if (texts.papers > 0) return explain_uncounted(*store_, text, texts);
  const auto similar = index().suggestions(text);
  return message("unknown term '{}': no paper up to {} has it{}. {}", text, cutoff,
                 texts.has_read_all ? "" : " as a term",
                 similar.empty()
                     ? message("Check the spelling and the cut-off; synonyms need a vocabulary (<vocab>).")
                     : fmt::format("Did you mean {}?", names(similar)));
}

TermId TermFinder::require(const Context& context, const std::string& text) const {
  const Found found = find(text);
  if (!found.id) throw Error(explain_failure(text));
  if (found.term->name != text) context.note(fmt::format("Taking '{}' as {}.", text, found.term->name));
  return *found.id;
}

std::vector<TermId> TermFinder::find_listed(const Context& context,
                                            const std::vector<std::string>& names) const {
  constexpr std::size_t kShown = 5;
  std::vector<TermId> ids;
  std::vector<std::string> unknown;
  for (const auto& name : names) {
    const auto id = find(name).id;
    id ? ids.push_back(*id) : unknown.push_back(name);
  }
  if (names.empty()) throw UsageError("the list of candidates is empty. Give a name on each line.");
  if (ids.empty())
    throw Error(message("no candidate is a term with links; for one, {}", explain_failure(names[0])));
  if (unknown.empty()) return ids;
  context.warn(fmt::format("left out {} of {}, which no term with links matches: {}{}",
                           grouped(unknown.size()), counted(names.size(), "candidate"),
                           fmt::join(std::span(unknown).first(std::min(kShown, unknown.size())), "; "),
                           unknown.size() > kShown ? "; ..." : "."));
  if (store_ == nullptr) return ids;
  std::erase_if(unknown, [&](const std::string& name) { return !matches(name).empty(); });
  const auto texts = find_in_texts(*store_, *corpus_, unknown);
  for (std::size_t k = 0, shown = 0; k < texts.size(); ++k) {
    if (texts[k].papers > 0 && shown++ < kShown)
      context.warn(explain_uncounted(*store_, unknown[k], texts[k]));
  }
  return ids;
}

std::shared_ptr<const TopicField> TermFinder::field(const Context& context,
                                                    const std::vector<std::string>& topic) const {
  std::vector<std::uint32_t> named;
  for (const std::string& text : topic) {
    const Term* term = find(text).term;
    if (term == nullptr) throw Error(explain_failure(text));
    if (term->name != text) context.note(fmt::format("Taking '{}' as {}.", text, term->name));
    const auto number = static_cast<std::uint32_t>(term - corpus_->terms.data());
    if (std::ranges::count(named, number) == 0) named.push_back(number);
  }
  return named.empty() ? nullptr : field_of_terms(*graph_, named);
}

Query TermFinder::query(const Context& context, const PredictOptions& options) const {
  if (!options.term && !options.candidates && options.types.size() > 2)
    throw UsageError(
        message("a pair has two terms, so <types> takes at most two kinds, unless <term> is given."));
  if (!options.term && (options.with_subtypes || !options.group.empty()))
    throw UsageError(message("subtypes and groups need a <term>."));
  Query query{options};
  query.field = field(context, options.within);
  if (options.candidates) query.listed = find_listed(context, *options.candidates);
  if (!options.term) return query;
  std::set<TermId> named{require(context, *options.term)};
  for (const auto& text : options.group) named.insert(require(context, text));
  for (TermId id = 0; id < graph_->size(); ++id) {
    const auto is_above = [&](TermId other) { return is_subtype(graph_->term(id), graph_->term(other)); };
    if (named.contains(id) || (options.with_subtypes && std::ranges::any_of(named, is_above)))
      query.terms.push_back(id);
  }
  if (options.with_subtypes)
    context.note(
        fmt::format("Adding {} to the query.", counted(query.terms.size() - named.size(), "subtype")));
  // Each term of a field shares papers with the topic, so none is a candidate for the topic itself.
  if (query.field && options.relation.empty() && std::ranges::includes(query.terms, query.field->own_terms)) {
    TopicField wider = *query.field;
    wider.info.looks_beyond = true;
    query.field = std::make_shared<const TopicField>(std::move(wider));
  }
  return query;
}

std::vector<std::uint32_t> TermFinder::alike(std::string_view text) const {
  const auto found = index().matches(text);
  return found.empty() ? index().suggestions(text) : found;
}

std::vector<Completion> TermFinder::complete(std::string_view text, std::size_t most) const {
  const auto entry_of = [&](TermId id) {
    return TermCompleter::Entry{&graph_->term(id), graph_->term_papers().row(id).size()};
  };
  const auto make = [&] {
    std::vector<TermCompleter::Entry> entries;
    for (TermId id = 0; id < graph_->size(); ++id) entries.push_back(entry_of(id));
    return std::make_unique<TermCompleter>(std::move(entries));
  };
  auto found = completer_->made_by(make)->complete(text, most);
  for (const auto similar :
       found.empty() && !trim(text).empty() ? alike(text) : std::vector<std::uint32_t>()) {
    const auto id = graph_->find(similar);
    if (id && found.size() < most)
      found.push_back({graph_->term(*id).name, graph_->term(*id).id, "", entry_of(*id).papers});
  }
  return found;
}

}  // namespace forelink
