#pragma once

#include "terms/gene_names.h"
#include "terms/term.h"

namespace forelink {

struct NamedProduct {
  const GeneNames::Gene* gene = nullptr;
  /// Whether the gene's symbol or full name is among the term's names, and not only a usual name or an alias.
  bool is_official = false;
};

/// Returns the one bundled gene whose product a protein's heading or a keyword names: FOS for "Proto-Oncogene
/// Proteins c-fos", and TARDBP for "TDP-43". A family of proteins has none.
NamedProduct gene_of_product(const Term& term, Tokenizer& tokenizer);

}  // namespace forelink
