#include "terms/kinds.h"

#include <algorithm>

#include "base/data_file.h"
#include "terms/generic.h"
#include "terms/known_genes.h"
#include "terms/substances.h"

namespace forelink {
namespace {

/// Whether a heading in MeSH's tree of diseases is a model, an attribute or a measurement.
bool is_no_disease(const Term& entry, const NameWords& parts) {
  if (listed_kind(parts) == "disease") return false;
  if (listed_kind(parts) == "phenotype" || parts.words.back() == "experimental") return true;
  // "Death, Sudden, Cardiac" lies under Death, and among the heart's diseases too.
  return std::ranges::all_of(entry.tree_numbers, [](const std::string& number) {
    return !(number.starts_with('C') || number.starts_with("F03")) || branch_meaning(number) == "no disease";
  });
}

bool has_disease_name(const NameWords& parts) {
  const std::string& head = parts.words[parts.head];
  if (listed_kind(NameWords(head)) == "none") return false;
  return (word_role(parts.forms[parts.head]) == "disease" || ending_kind(head) == "disease") &&
         parts.words.back() != "experimental" && !has_only_broad_words(parts);
}

}  // namespace

std::vector<std::string> kinds_of_entry(const Term& entry) {
  auto kinds = inferred_kinds(entry);
  const auto has = [&](std::string_view kind) { return list_has(kinds, kind); };
  if (!has("drug") && !has("chemical") && !has("disease") && !has("psychology")) return kinds;
  const NameWords parts(entry.name);
  if (parts.words.empty()) return kinds;

  if (has("disease") && is_no_disease(entry, parts)) *std::ranges::find(kinds, "disease") = "phenotype";
  if (has("psychology") && !has("disease") && listed_kind(parts) == "disease")
    kinds.insert(kinds.begin(), "disease");
  if (has("drug") || has("chemical")) {
    std::erase(kinds, "drug");
    if (!has("gene") && lies_in(entry, "protein") && !has_drug_name(parts) && !is_reagent(entry, parts) &&
        (listed_kind(parts) == "gene" || is_one_gene_product(entry, parts)))
      kinds.insert(kinds.begin(), "gene");
    if (is_medicine(entry, parts)) kinds.insert(kinds.begin(), "drug");
    if (kinds.empty()) kinds.emplace_back("chemical");
  }
  return kinds;
}

std::vector<std::string> kinds_by_name(const std::string& name) {
  const NameWords parts(name);
  if (parts.words.empty()) return {};
  const std::string_view listed = listed_kind(parts);
  if (listed == "none") return {};
  if (listed == "drug" || (listed.empty() && has_drug_name(parts))) return {"drug", "chemical"};
  if (!listed.empty()) return {std::string(listed == "reagent" ? "chemical" : listed)};
  if (names_one_gene(name, parts)) return {"gene"};
  if (has_disease_name(parts)) return {"disease"};
  return {};
}

std::vector<std::string> kinds_by_qualifiers(const std::string& name, const QualifierCounts& counts) {
  static const DataMap kQualifiers = data_map("kinds/qualifiers.tsv");
  const auto count_of = [&](const std::string& kind) {
    std::size_t sum = 0;
    for (const auto& [qualifier, count] : counts)
      sum += list_has(kQualifiers.at(kind), qualifier) ? count : 0;
    return sum;
  };
  const NameWords parts(name);
  if (parts.words.empty() || listed_kind(parts) == "none") return {};
  if (const std::size_t therapies = count_of("drug"), others = count_of("chemical"); therapies + others > 0) {
    // The body's own substances are now and then tried as a therapy, and classes and families are no drugs.
    std::size_t all = 0;
    for (const auto& [qualifier, count] : counts) all += count;
    Term heading;
    heading.name = name;
    if (5 * therapies >= all && !is_plural_name(parts) && !is_generic(heading)) return {"drug", "chemical"};
    return {"chemical"};
  }
  if (count_of("technique") > 0) return {"technique"};
  if (count_of("disease") > 0 && !has_only_broad_words(parts) && parts.words.back() != "experimental")
    return {"disease"};
  if (count_of("anatomy") > 0) return {"anatomy"};
  return {};
}

}  // namespace forelink
