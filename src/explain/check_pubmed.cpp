#include "explain/explain.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/progress.h"
#include "base/text.h"
#include "fetch/pubmed.h"
#include "forelink/error.h"
#include "study/notes.h"
#include "terms/tagging/name_variants.h"

namespace forelink {
namespace {

constexpr std::size_t kMostSynonyms = 30;
/// A shorter synonym is too ambiguous to search for.
constexpr std::size_t kShortestSynonym = 4;

/// Removes the characters that PubMed would take for syntax.
std::string searchable(std::string_view name) {
  std::string text(name);
  std::ranges::replace_if(
      text, [](char c) { return std::string_view("\"[]()#*:|&").find(c) != std::string_view::npos; }, ' ');
  return squeeze_spaces(text);
}

std::string search_for(const Term& term) {
  std::vector<std::string> parts;
  const auto add = [&](const std::string& name, std::string_view field) {
    const std::string part = fmt::format("\"{}\"[{}]", searchable(name), field);
    if (std::ranges::count(parts, part) == 0 && parts.size() < kMostSynonyms) parts.push_back(part);
  };
  const bool is_mesh = term.id.size() > 6 && parse_whole(term.id.substr(1));
  if (is_mesh && term.id[0] == 'D') add(term.name, "MeSH Terms");
  if (is_mesh && term.id[0] == 'C') add(term.name, "Supplementary Concept");
  add(uninverted(term.name).empty() ? term.name : uninverted(term.name), "Title/Abstract");
  for (const auto& synonym : term.synonyms) {
    if (synonym.size() >= kShortestSynonym && uninverted(synonym).empty()) add(synonym, "Title/Abstract");
  }
  return "(" + join(parts, " OR ") + ")";
}

}  // namespace

std::string pubmed_search(std::string_view term_a, std::string_view term_b) {
  // Without quotes PubMed adds the synonyms itself. In lower case, no word is an operator.
  return "https://pubmed.ncbi.nlm.nih.gov/?term=" +
         url_encoded(
             fmt::format("({}) AND ({})", fold_case(searchable(term_a)), fold_case(searchable(term_b))));
}

void check_pubmed(const Context& context, const Store& store, const Forecaster& forecaster,
                  std::span<Hypothesis> rows, const PubmedOptions& options) {
  Pubmed pubmed(context, options);
  const Month until = forecaster.model.info.until;
  const auto search_for_name = [&](const std::string& name) {
    const Term* known = forecaster.finder.find(name).term;
    Term bare;
    bare.name = name;
    return search_for(known != nullptr ? *known : bare);
  };
  Progress progress(context, "Asking PubMed", rows.size());
  bool can_cache = true;
  for (Hypothesis& row : rows) {
    std::vector<std::string> sides{search_for_name(row.term_a), search_for_name(row.term_b)};
    std::ranges::sort(sides);
    const std::string search = join(sides, " AND ");
    const std::string key = join({pubmed.base(), format_cutoff(until), search}, " ");
    row.pubmed_papers = cached_count(store, key);
    progress.advance();
    if (row.pubmed_papers) continue;
    row.pubmed_papers = pubmed.count(search, until).count;
    try {
      if (can_cache) cache_count(store, key, *row.pubmed_papers);
    } catch (const Error& problem) {
      context.warn(fmt::format("PubMed's counts are not kept: {}", problem.what()));
      can_cache = false;
    }
  }
}

}  // namespace forelink
