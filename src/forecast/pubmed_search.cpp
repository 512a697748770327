#include "forecast/pubmed_search.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "forelink/forecast.h"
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

/// One name in one field of PubMed.
struct SearchPhrase {
  std::string words;
  std::string field;

  friend auto operator<=>(const SearchPhrase&, const SearchPhrase&) = default;
};

/// The phrases of which any one finds a term.
using SearchSide = std::vector<SearchPhrase>;

constexpr std::string_view kTextField = "Title/Abstract";

SearchSide search_for(const Term& term) {
  SearchSide phrases;
  const auto add = [&](const std::string& name, std::string_view field) {
    const SearchPhrase phrase{searchable(name), std::string(field)};
    if (std::ranges::count(phrases, phrase) == 0 && phrases.size() < kMostSynonyms) phrases.push_back(phrase);
  };
  // MeSH's ids have six or nine digits, and those of the UMLS seven.
  const bool is_mesh = (term.id.size() == 7 || term.id.size() == 10) && parse_whole(term.id.substr(1));
  if (is_mesh && term.id[0] == 'D') add(term.name, "MeSH Terms");
  if (is_mesh && term.id[0] == 'C') add(term.name, "Supplementary Concept");
  add(uninverted(term.name).empty() ? term.name : uninverted(term.name), kTextField);
  for (const auto& synonym : term.synonyms) {
    if (synonym.size() >= kShortestSynonym && uninverted(synonym).empty()) add(synonym, kTextField);
  }
  return phrases;
}

std::vector<SearchSide> sides_of(const Term& a, const Term* b) {
  std::vector<SearchSide> sides{search_for(a)};
  if (b != nullptr) sides.push_back(search_for(*b));
  std::ranges::sort(sides);
  return sides;
}

std::string search_text(const std::vector<SearchSide>& sides) {
  std::vector<std::string> texts;
  for (const SearchSide& side : sides) {
    std::vector<std::string> parts;
    for (const auto& [words, field] : side) parts.push_back(fmt::format("\"{}\"[{}]", words, field));
    texts.push_back("(" + join(parts, " OR ") + ")");
  }
  return join(texts, " AND ");
}

/// PubMed quotes a phrase that it does not know with or without its field.
bool is_reported(const SearchPhrase& phrase, const std::string& report) {
  const std::string reported = letters_and_digits(report);
  return reported == letters_and_digits(phrase.words) ||
         reported == letters_and_digits(phrase.words + phrase.field);
}

/// Returns nothing if PubMed ignored so much of the search that its count says nothing of the pair.
std::optional<std::size_t> count_together(Pubmed& pubmed, std::vector<SearchSide> sides, Month until) {
  SearchReply reply = pubmed.count(search_text(sides), until);
  const auto is_ignored = [&](const SearchPhrase& phrase) {
    return std::ranges::any_of(reply.not_found, [&](const auto& each) { return is_reported(phrase, each); });
  };
  // PubMed indexes only frequent phrases. It finds any other as words that stand next to each other.
  bool is_changed = false;
  for (SearchSide& side : sides) {
    for (SearchPhrase& phrase : side) {
      if (phrase.field != kTextField || phrase.words.find_first_of(" -") == kNotFound || !is_ignored(phrase))
        continue;
      phrase.field += ":~0";
      is_changed = true;
    }
  }
  if (is_changed) reply = pubmed.count(search_text(sides), until);
  const auto is_explained = [&](const std::string& report) {
    return std::ranges::any_of(sides, [&](const SearchSide& side) {
      return std::ranges::any_of(side, [&](const SearchPhrase& each) { return is_reported(each, report); });
    });
  };
  // A term is lost with all its phrases. To say that no paper has the pair, its name in the text must count.
  const auto is_lost = [&](const SearchSide& side) {
    const auto name =
        std::ranges::find_if(side, [](const auto& each) { return each.field.starts_with(kTextField); });
    return std::ranges::all_of(side, is_ignored) ||
           (reply.count == 0 && name == side.begin() && is_ignored(*name));
  };
  if (std::ranges::any_of(sides, is_lost) ||
      (reply.count == 0 && !std::ranges::all_of(reply.not_found, is_explained)))
    return std::nullopt;
  return reply.count;
}

}  // namespace

std::string pubmed_search(std::string_view term_a, std::string_view term_b) {
  // Without quotes PubMed adds the synonyms itself. In lower case, no word is an operator.
  return "https://pubmed.ncbi.nlm.nih.gov/?term=" +
         url_encoded(
             fmt::format("({}) AND ({})", fold_case(searchable(term_a)), fold_case(searchable(term_b))));
}

std::string search_text(const Term& a, const Term* b) {
  return search_text(sides_of(a, b));
}

std::optional<std::size_t> count_in_pubmed(Pubmed& pubmed, const Term& a, const Term* b, Month until) {
  return count_together(pubmed, sides_of(a, b), until);
}

}  // namespace forelink
