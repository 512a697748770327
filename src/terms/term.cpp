#include "terms/term.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "terms/tagging/words.h"

namespace forelink {
namespace {

struct Branch {
  std::string_view prefix;
  std::string_view kind;
};

/// The first that matches wins.
constexpr std::array kMeshBranches{
    Branch{"A", "anatomy"},   Branch{"B", "organism"},   Branch{"C", "disease"},    Branch{"D", "chemical"},
    Branch{"E", "technique"}, Branch{"F03", "disease"},  Branch{"F", "psychology"}, Branch{"G", "process"},
    Branch{"M", "people"},    Branch{"N", "healthcare"}, Branch{"Z", "place"},
};

}  // namespace

TermName name_term(std::string_view spelling, std::string_view id, const Term* entry, bool as_given) {
  if (as_given || (entry == nullptr && spelling == id)) return {std::string(spelling), std::string(spelling)};
  return entry != nullptr ? TermName{entry->name, entry->name}
                          : TermName{std::string(spelling), plain_name(spelling)};
}

bool is_mesh_tree_number(std::string_view number) {
  return number.size() >= 3 && is_letter(number[0]) && is_digit(number[1]) && is_digit(number[2]) &&
         (number.size() == 3 || number[3] == '.');
}

std::vector<std::string> inferred_kinds(const Term& term) {
  std::vector<std::string> kinds;
  const auto add = [&](std::string_view kind) {
    if (std::ranges::find(kinds, kind) == kinds.end()) kinds.emplace_back(kind);
  };
  if (!term.actions.empty()) add("drug");
  for (const auto& number : term.tree_numbers) {
    const auto* branch =
        std::ranges::find_if(kMeshBranches, [&](auto each) { return number.starts_with(each.prefix); });
    if (is_mesh_tree_number(number) && branch != kMeshBranches.end()) add(branch->kind);
  }
  if (term.id.starts_with("NCBIGene:") || term.id.starts_with("HGNC:") || term.id.starts_with("ENSG"))
    add("gene");
  return kinds;
}

bool is_check_tag(std::string_view name) {
  static const auto kTags = split(
      "humans|human|animals|animal|female|male|pregnancy|infant, newborn|infant|child, "
      "preschool|child|adolescent|"
      "young adult|adult|middle aged|aged|aged, 80 and over|cats|cattle|chick embryo|cricetinae|dogs|guinea "
      "pigs|"
      "mice|rabbits|rats",
      '|');
  return std::ranges::find(kTags, fold_case(name)) != kTags.end();
}

}  // namespace forelink
