#include "terms/term.h"

#include <algorithm>

#include "base/data_file.h"
#include "base/text.h"
#include "terms/gene_names.h"
#include "terms/tagging/words.h"

namespace forelink {

TermName name_term(std::string_view spelling, std::string_view id, const Term* entry, bool as_given) {
  if (as_given || (entry == nullptr && spelling == id)) return {std::string(spelling), std::string(spelling)};
  if (entry != nullptr) return {entry->name, entry->name};
  // The gene REST is not the keyword "rest".
  if (bundled_gene(spelling, id) != nullptr) return {std::string(spelling), std::string(id)};
  // The gene GAPDHS is no plural of GAPDH.
  const bool is_no_plural = spelling.size() >= 5 && spelling.ends_with('S') &&
                            std::ranges::all_of(spelling, is_capital) &&
                            GeneNames::bundled().with_symbol(spelling) != nullptr;
  return {std::string(spelling), is_no_plural ? fold_case(spelling) : plain_name(spelling)};
}

bool is_mesh_tree_number(std::string_view number) {
  return number.size() >= 3 && is_letter(number[0]) && is_digit(number[1]) && is_digit(number[2]) &&
         (number.size() == 3 || number[3] == '.');
}

std::vector<std::string> inferred_kinds(const Term& term) {
  static const auto kBranches = data_rows("mesh/kinds.tsv");
  std::vector<std::string> kinds;
  const auto add = [&](std::string_view kind) {
    if (!list_has(kinds, kind)) kinds.emplace_back(kind);
  };
  if (!term.actions.empty()) add("drug");
  for (const auto& number : term.tree_numbers) {
    const auto branch =
        std::ranges::find_if(kBranches, [&](const auto& row) { return number.starts_with(row[0]); });
    if (is_mesh_tree_number(number) && branch != kBranches.end()) add(branch->at(1));
  }
  if (term.id.starts_with("NCBIGene:") || term.id.starts_with("HGNC:") || term.id.starts_with("ENSG"))
    add("gene");
  return kinds;
}

bool is_check_tag(std::string_view name) {
  static const auto kTags = data_list("mesh/check_tags.txt");
  return list_has(kTags, fold_case(name));
}

}  // namespace forelink
