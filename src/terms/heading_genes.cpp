#include "terms/heading_genes.h"

#include <algorithm>
#include <map>

#include "base/data_file.h"
#include "base/text.h"
#include "terms/tagging/gene_spotter.h"
#include "terms/tagging/name_variants.h"

namespace forelink {
namespace {

/// How well a name shows a gene.
enum class Showing : std::uint8_t { kNone, kByAlias, kByUsualName, kOfficially };

using Showings = std::map<std::uint32_t, Showing>;

bool is_protein_heading(const Term& term) {
  return std::ranges::any_of(term.tree_numbers, [](const std::string& number) {
    return number.starts_with("D12.776") || number.starts_with("D12.644") || number.starts_with("D08.811") ||
           number.starts_with("D23.050");
  });
}

/// Whether the name's words outside the spot say nothing new, as those of "Syk Kinase" and "CD36 Antigens" do
/// not.
bool adds_nothing(std::string_view name, std::span<const Token> tokens, const GeneSpot& spot,
                  std::uint32_t gene) {
  static const auto kEmptyWords =
      split("protein|antigen|gene|product|proto|oncogene|transcription|factor", '|');
  const auto known = GeneIndex::bundled().name_words(gene);
  for (std::size_t k = 0; k < tokens.size(); ++k) {
    if (k >= spot.first && k < spot.end) continue;
    const Token& word = tokens[k];
    if (word.length > 2 && std::ranges::count(known, word.hash) > 0) continue;
    if (word.length < 4 || !list_has(kEmptyWords, plain_form(name.substr(word.begin, word.end - word.begin))))
      return false;
  }
  return true;
}

Showing showing_of(const GeneIndex::Spelling& spelling, const GeneSpot& spot, bool has_rival) {
  using enum GeneIndex::Form;
  const bool has_number = std::ranges::any_of(spot.written, is_digit);
  const bool is_symbol = looks_like_symbol(spot.written) && spot.written.size() > 3;
  switch (spelling.form) {
    case kSymbol:
      return is_symbol && !is_ambiguous_symbol(spelling.text) ? Showing::kOfficially : Showing::kNone;
    case kName:
      return Showing::kOfficially;
    case kUsualAlias:
      return spot.written.size() > 3 || has_number ? Showing::kByUsualName : Showing::kNone;
    case kUsualName:
      return Showing::kByUsualName;
    case kAlias: {
      // "ApoE4" is a variant of APOE.
      const bool is_particular =
          has_number && std::ranges::count_if(spot.written, is_letter) > 2 && !has_rival;
      return is_particular && GeneNames::bundled().with_alias(spot.written) != nullptr ? Showing::kByAlias
                                                                                       : Showing::kNone;
    }
    default:
      return Showing::kNone;
  }
}

void add_showings(std::string_view name, Tokenizer& tokenizer, Showings& showings) {
  const GeneIndex& index = GeneIndex::bundled();
  const std::span<const Token> tokens = tokenizer.tokens(name);
  std::vector<GeneSpot> spots;
  spot_genes(index, name, tokens, spots);
  for (const GeneSpot& spot : spots) {
    for (const auto* each = spot.spelling; each != nullptr; each = index.after(*each)) {
      if (!adds_nothing(name, tokens, spot, each->gene)) continue;
      const Showing showing = showing_of(*each, spot, index.after(*spot.spelling) != nullptr);
      if (showing != Showing::kNone) showings[each->gene] = std::max(showings[each->gene], showing);
    }
  }
}

/// Whether a word of the gene's full name is among the term's names.
bool shares_word(const Term& term, std::uint32_t gene, Tokenizer& tokenizer) {
  const auto known = GeneIndex::bundled().name_words(gene);
  return std::ranges::any_of(
      tokenizer.tokens(term.name + ", " + join(term.synonyms, ", ")), [&](const Token& word) {
        return word.length > 3 && word.word_class == WordClass::kOther &&
               word.hash != symbol_key("protein") && std::ranges::count(known, word.hash) > 0;
      });
}

}  // namespace

NamedProduct gene_of_product(const Term& term, Tokenizer& tokenizer) {
  if (!term.tree_numbers.empty() && !is_protein_heading(term) && !term.name.starts_with("Genes, ")) return {};
  Showings showings;
  const std::string direct = uninverted(term.name);
  add_showings(direct.empty() ? term.name : direct, tokenizer, showings);
  const Showings by_name = showings;
  for (const std::string& synonym : term.synonyms) {
    if (!term.tree_numbers.empty() && synonym.find(", ") == kNotFound)
      add_showings(synonym, tokenizer, showings);
  }
  const std::string_view head = std::string_view(term.name).substr(0, term.name.find(','));
  const bool is_plural = head.ends_with('s') && head.size() - (head.find_last_of(" -") + 1) > 4 &&
                         std::ranges::none_of(term.name, is_digit);
  if (by_name.size() == 1 && by_name.begin()->second > Showing::kByAlias && !is_plural && direct.empty())
    showings = by_name;
  // MeSH lists a family's members among its synonyms. Aliases are shared too often to show a family.
  const auto is_shown = [](const auto& each) { return each.second > Showing::kByAlias; };
  if (std::ranges::any_of(showings, is_shown)) std::erase_if(showings, std::not_fn(is_shown));
  if (showings.size() != 1) return {};
  const auto [number, showing] = *showings.begin();
  const GeneNames::Gene& gene = GeneIndex::bundled().genes()[number];
  // One alias may be chance, as "HDL2" is of junctophilin 3.
  if (showing == Showing::kByAlias && !term.tree_numbers.empty() && !shares_word(term, number, tokenizer))
    return {};
  if (by_name.contains(number)) return {&gene, showing == Showing::kOfficially};
  // "Actins" is more than actin beta, and "Hexokinase" is the family of hexokinase 1, even if it lists no
  // other member.
  const std::string_view family = without_member_number(gene.full_name);
  if (is_plural || (!family.empty() && plain_name(family) == plain_name(term.name))) return {};
  return {&gene, showing == Showing::kOfficially};
}

}  // namespace forelink
