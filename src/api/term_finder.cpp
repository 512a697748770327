#include "api/term_finder.h"

#include <fmt/format.h>

#include "base/text.h"
#include "forelink/error.h"

namespace forelink {

std::vector<std::uint32_t> TermFinder::matches(const std::string& text) const {
  auto found = index_.matches(text);
  if (found.empty()) found = index_.matches(trim(text));
  // Forelink's own tables put a quote before a name that a spreadsheet would take for a formula.
  if (found.empty() && text.starts_with('\'')) found = index_.matches(text.substr(1));
  return found;
}

TermFinder::Found TermFinder::find(const std::string& text) const {
  const auto found = matches(text);
  return found.size() == 1 ? Found{&corpus_->terms[found[0]], graph_->find(found[0])} : Found{};
}

std::string TermFinder::explain_failure(const std::string& text) const {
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
    return fmt::format(
        "{} has no link up to {}, so nothing can be forecast for it. Add papers that mention it with "
        "other terms, or place it by its description with --new-term.",
        names(found), cutoff);
  }
  const auto similar = index_.suggestions(text);
  return fmt::format("unknown term '{}': no paper up to {} has it. {}", text, cutoff,
                     similar.empty() ? "Check the spelling, or ingest a vocabulary with synonyms (--vocab)."
                                     : fmt::format("Did you mean {}?", names(similar)));
}

Query make_query(const Context& context, const Corpus& corpus, const Graph& graph,
                 const PredictOptions& options) {
  if (!options.term && options.types.size() > 2) {
    throw UsageError("a pair has two terms, so --types takes at most two kinds, unless --term is given.");
  }
  Query query{std::nullopt, options.types, options.top, options.rank};
  if (!options.term) return query;
  const TermFinder finder(corpus, graph);
  const auto found = finder.find(*options.term);
  if (!found.id) throw Error(finder.explain_failure(*options.term));
  if (found.term->name != *options.term)
    context.note(fmt::format("Taking '{}' as {}.", *options.term, found.term->name));
  query.term = found.id;
  return query;
}

}  // namespace forelink
