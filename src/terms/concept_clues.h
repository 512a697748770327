#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "terms/gene_names.h"
#include "terms/name_forms.h"
#include "terms/term.h"

namespace forelink {

/// What a term's own name and vocabulary entry say about the concept that it belongs to.
struct ConceptClues {
  /// The kinds of name, in the order in which they are preferred as a concept's name.
  enum class Kind : std::uint8_t {
    kHeading,
    /// A heading such as "Genes, BRCA1".
    kHeadingOfGene,
    kGeneEntry,
    /// A term that has an id from its records, but no vocabulary entry.
    kIdentified,
    kWords,
    kSymbol,
    /// A bundled gene that is in no vocabulary of the study. The papers' own name for it, such as "TDP-43",
    /// wins.
    kBundledGene,
    /// A name of many words, which reads worse than its symbol.
    kLongName,
    kHumanRecord,
    kRodentRecord,
  };

  [[nodiscard]] bool is_record() const { return kind >= Kind::kHumanRecord; }
  [[nodiscard]] bool is_listed_gene() const { return kind == Kind::kGeneEntry || kind == Kind::kBundledGene; }
  [[nodiscard]] const GeneNames::Gene* any_gene() const {
    return gene != nullptr ? gene : gene_of_synonyms != nullptr ? gene_of_synonyms : gene_of_usual_name;
  }
  /// Two such terms are different things, whatever their names suggest.
  [[nodiscard]] bool is_authority() const { return kind == Kind::kHeading || kind == Kind::kIdentified; }

  Kind kind = Kind::kWords;
  /// Terms that share one of these have the same name.
  std::vector<Signature> signatures;
  /// The name without "Proteins" or "protein, human", if that still names the same thing.
  std::string_view stem;
  const GeneNames::Gene* gene = nullptr;
  /// Whether the gene is known only from a symbol, which papers may define as something else.
  bool gene_is_by_symbol = false;
  /// The one gene that a protein's synonyms name, if its own name is no gene's.
  const GeneNames::Gene* gene_of_synonyms = nullptr;
  /// The same, where they have neither its symbol nor its full name.
  const GeneNames::Gene* gene_of_usual_name = nullptr;
};

/// The clues view the term's name.
ConceptClues clues_of(const Term& term, bool has_entry, NameForms& forms);

/// Adds to each term the synonym that its name gives without "Proteins" or "Peptides", where that is safe to
/// look for in any text: "Amyloid beta" and "huntingtin", but not "Membrane".
std::vector<Term> with_bare_names(std::vector<Term> terms);

}  // namespace forelink
