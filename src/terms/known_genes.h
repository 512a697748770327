#pragma once

#include <string_view>
#include <vector>

#include "read/documents.h"
#include "terms/name_rules.h"
#include "terms/term.h"

namespace forelink {

/// The vocabulary of human protein-coding genes that is built into the program.
std::vector<Document> bundled_genes();

/// Whether the name is that of one gene or its protein: a MeSH record such as "TREM2 protein, human", a
/// symbol such as "Trem2", a numbered alias such as "TDP-43", or a full name such as "clusterin".
bool names_one_gene(std::string_view name, const NameWords& parts);

/// Whether a MeSH heading for a protein stands for one gene's product, as "Presenilin-1" does, and not for a
/// family.
bool is_one_gene_product(const Term& heading, const NameWords& parts);

}  // namespace forelink
