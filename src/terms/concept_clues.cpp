#include "terms/concept_clues.h"

#include <algorithm>
#include <string>

#include "base/data_file.h"
#include "base/text.h"
#include "terms/heading_genes.h"
#include "terms/tagging/name_variants.h"
#include "terms/tagging/senses.h"
#include "terms/text_symbols.h"

namespace forelink {
namespace {

using NamedGene = const GeneNames::Gene*;
using ClueKind = ConceptClues::Kind;

NamedGene gene_by_plain_symbol(std::string_view name) {
  const NamedGene gene = GeneNames::bundled().with_symbol(name);
  if (gene == nullptr || is_ambiguous_symbol(gene->symbol)) return nullptr;
  return looks_like_symbol(name) || word_class(plain_form(name)) == WordClass::kOther ? gene : nullptr;
}

NamedGene gene_by_full_name(std::string_view name, NameForms& forms) {
  return looks_like_symbol(name) && name.size() < 7
             ? nullptr
             : GeneNames::bundled().with_full_name(forms.signature(name));
}

/// An alias alone is weak evidence. "Tau" counts since it is also a word of MAPT's full name.
NamedGene gene_by_confirmed_alias(std::string_view alias, NameForms& forms) {
  const NamedGene gene = GeneNames::bundled().with_alias(alias);
  return gene != nullptr && std::ranges::includes(forms.words(gene->full_name), forms.words(alias)) ? gene
                                                                                                    : nullptr;
}

/// Reads a record such as "Trem2 protein, mouse" or "presenilin 1, mouse". Returns false for any other name.
bool read_species_record(std::string_view name, NameForms& forms, ConceptClues& clues) {
  const std::size_t comma = name.rfind(", ");
  if (comma == kNotFound) return false;
  const std::string species = fold_case(name.substr(comma + 2));
  if (species != "human" && species != "mouse" && species != "rat") return false;
  const std::string_view whole = name.substr(0, comma);
  const bool says_protein = fold_case(whole).ends_with(" protein");
  const std::string_view stem = says_protein ? without_head_noun(whole) : whole;
  // MeSH writes "Serum Albumin, Human" for a heading, and the species of a record in lower case.
  if (stem.empty() || (!says_protein && is_capital(name[comma + 2]))) return false;
  const GeneNames& genes = GeneNames::bundled();
  NamedGene gene = says_protein ? genes.with_symbol(stem) : nullptr;
  if (gene == nullptr) gene = gene_by_full_name(stem, forms);
  if (gene == nullptr && !says_protein) return false;
  if (gene == nullptr) {
    const bool is_distinctive = stem.size() >= 4 && std::ranges::any_of(stem, is_digit);
    gene = is_distinctive ? genes.with_alias(stem) : gene_by_confirmed_alias(stem, forms);
    // The records of one protein share their stem, which a keyword may share if it is no plain word.
    clues.signatures.push_back(forms.signature(is_distinctive ? stem : whole));
  }
  clues.kind = species == "human" ? ClueKind::kHumanRecord : ClueKind::kRodentRecord;
  clues.stem = stem;
  clues.gene = gene;
  return true;
}

/// Returns "Apolipoprotein E" for "Apolipoprotein E (ApoE)", and any other name as it is.
std::string_view without_own_abbreviation(std::string_view name) {
  const std::size_t bracket = name.rfind(" (");
  if (bracket == kNotFound || !name.ends_with(')')) return name;
  const auto symbol = name.substr(bracket + 2, name.size() - bracket - 3);
  const auto defines_it = [&](const TextSymbol& each) {
    return each.symbol == symbol &&
           words_of(each.long_form).size() >= words_of(name.substr(0, bracket)).size();
  };
  return std::ranges::any_of(find_symbols(name), defines_it) ? name.substr(0, bracket) : name;
}

/// Adds what authors write for a heading, unless that has other senses, and reads "Crohn's" as the disease.
void add_usual_names(const Term& term, std::string_view name, NameForms& forms, ConceptClues& clues) {
  if (!clues.is_authority() && (name.ends_with("'s") || name.ends_with("\u2019s")))
    clues.signatures.push_back(forms.signature(std::string(name) + " disease"));
  for (const std::string& usual : clinical_shorthand(term.name)) {
    if (!has_other_senses(usual)) clues.signatures.push_back(forms.signature(usual));
  }
}

void read_stem(std::string_view name, NameForms& forms, ConceptClues& clues) {
  const std::string_view stem = without_head_noun(name);
  if (stem.empty()) return;
  const bool is_greek = forms.is_named_by_greek_letter(stem);
  NamedGene gene = looks_like_symbol(stem) ? gene_by_plain_symbol(stem) : nullptr;
  if (gene == nullptr) gene = gene_by_full_name(stem, forms);
  if (gene == nullptr && is_greek) gene = gene_by_confirmed_alias(stem, forms);
  if (gene == nullptr && !is_greek) return;
  clues.stem = stem;
  clues.signatures.push_back(forms.signature(stem));
  if (clues.gene == nullptr) clues.gene = gene;
}

}  // namespace

ConceptClues clues_of(const Term& term, bool has_entry, NameForms& forms) {
  constexpr std::ptrdiff_t kMostSpaces = 4;
  ConceptClues clues;
  if (read_species_record(term.name, forms, clues)) return clues;
  clues.gene = has_entry ? nullptr : bundled_gene(term.name, term.id);
  if (clues.gene != nullptr) {
    clues.kind = ClueKind::kBundledGene;
    return clues;
  }
  if (has_entry && term.tree_numbers.empty() && list_has(term.kinds, "gene")) {
    // Such an entry gets no signature, since the gene REST is not the heading Rest.
    clues.gene = GeneNames::bundled().with_symbol(term.name);
    clues.kind = clues.gene != nullptr ? ClueKind::kGeneEntry : ClueKind::kHeading;
    if (clues.gene != nullptr) return clues;
  }
  const std::string_view name = without_own_abbreviation(term.name);
  if (has_entry || !term.id.empty()) {
    clues.kind = has_entry ? ClueKind::kHeading : ClueKind::kIdentified;
  } else if (looks_like_symbol(name) || spells_greek_letter(name)) {
    clues.kind = ClueKind::kSymbol;
  } else if (std::ranges::count(term.name, ' ') > kMostSpaces || name.size() < term.name.size()) {
    clues.kind = ClueKind::kLongName;
  }
  clues.signatures.push_back(forms.signature(name));
  add_usual_names(term, name, forms, clues);
  clues.gene = term.tree_numbers.empty() ? gene_by_plain_symbol(name) : nullptr;
  clues.gene_is_by_symbol = clues.gene != nullptr;
  if (clues.gene != nullptr && !clues.is_authority()) clues.kind = ClueKind::kSymbol;
  if (clues.gene == nullptr) clues.gene = gene_by_full_name(name, forms);
  if (clues.gene == nullptr && spells_greek_letter(name)) clues.gene = gene_by_confirmed_alias(name, forms);
  if (const std::string direct = uninverted(name); !direct.empty()) {
    clues.signatures.push_back(forms.signature(direct));
    if (clues.gene == nullptr) clues.gene = gene_by_full_name(direct, forms);
  }
  read_stem(name, forms, clues);
  if (clues.gene == nullptr) {
    const auto [gene, is_official] = gene_of_product(term, forms.tokenizer());
    (is_official ? clues.gene_of_synonyms : clues.gene_of_usual_name) = gene;
  }
  // "Genes, p53" may join the heading of its protein.
  if (clues.kind == ClueKind::kHeading && term.name.starts_with("Genes, ") && clues.any_gene() != nullptr)
    clues.kind = ClueKind::kHeadingOfGene;
  return clues;
}

std::vector<Term> with_bare_names(std::vector<Term> terms) {
  NameForms forms;
  for (Term& term : terms) {
    const std::string stem(without_head_noun(term.name));
    // A short stem, such as "tau", counts only where the papers show that it means the term.
    if (stem.size() < 7 || looks_like_symbol(stem)) continue;
    const std::size_t gap = stem.find_last_of(" -");
    if (forms.is_named_by_greek_letter(stem) && gap != kNotFound) {
      term.synonyms.push_back(stem.substr(gap + 1) + " " + stem.substr(0, gap));
    } else if (gene_by_full_name(stem, forms) == nullptr) {
      continue;
    }
    term.synonyms.push_back(stem);
  }
  return terms;
}

}  // namespace forelink
