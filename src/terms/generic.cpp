#include "terms/generic.h"

#include <algorithm>

#include "base/data_file.h"
#include "base/text.h"
#include "terms/substances.h"
#include "terms/tagging/words.h"

namespace forelink {
namespace {

std::string_view generic_role(const std::string& form) {
  static const NameRules kWords("generic/words.tsv");
  return kWords.word_label(form);
}

std::string_view generic_ending(const NameWords& parts) {
  static const AffixRules kEndings("generic/endings.tsv");
  return kEndings.ending_label(parts.words[parts.head], true);
}

bool is_subject(const std::string& number) {
  static const auto kInside = data_list("mesh/subject_branches.txt");
  static const auto kOutside = data_list("mesh/generic_branches.txt");
  const auto holds = [&](const std::string& branch) { return number.starts_with(branch); };
  // A top heading is a whole field, and among chemicals so is the level below it.
  const auto depth = std::ranges::count(number, '.');
  return depth >= (number[0] == 'D' ? 2 : 1) && std::ranges::any_of(kInside, holds) &&
         std::ranges::none_of(kOutside, holds);
}

/// Indexers use a family such as "Piperidines" or "Fungal Proteins" for a member that has no heading yet.
bool is_chemical_family(const Term& term, const NameWords& parts) {
  const auto is_small_molecule = [](const std::string& number) {
    return (number > "D01" && number < "D05") || number.starts_with("D12.125");
  };
  const auto is_group_of_proteins = [](const std::string& number) {
    return number.starts_with("D12.776.") && std::ranges::count(number, '.') == 2;
  };
  if (!is_plural_name(parts)) return false;
  return generic_ending(parts) == "family" ||
         (!term.tree_numbers.empty() && std::ranges::all_of(term.tree_numbers, is_small_molecule)) ||
         (parts.words[parts.head] == "proteins" &&
          std::ranges::any_of(term.tree_numbers, is_group_of_proteins));
}

bool is_everyday_form(const std::string& form) {
  return word_class(form) != WordClass::kOther;
}

/// Whether the name spells a tool's acronym out, as Clustered Regularly Interspaced ... does.
bool spells_out_a_tool(const NameWords& parts) {
  std::string initials;
  for (const auto& word : parts.words) initials += word[0];
  return initials.size() >= 5 && generic_role(initials) == "tool";
}

bool names_a_tool(const NameWords& parts) {
  return spells_out_a_tool(parts) || generic_role(parts.forms[parts.head]) == "head" ||
         generic_role(parts.forms.back()) == "head" || generic_ending(parts) == "method" ||
         std::ranges::any_of(parts.forms, [](const auto& form) { return generic_role(form) == "tool"; });
}

bool names_a_setting(const Term& term) {
  static const auto kBeginnings = data_list("words/method_beginnings.txt");
  static const auto kPlaces = data_list("words/places.txt");
  const std::string name = fold_case(term.name);
  return list_has(kPlaces, name) ||
         std::ranges::any_of(kBeginnings, [&](const auto& start) { return name.starts_with(start); });
}

}  // namespace

bool has_only_broad_words(const NameWords& parts) {
  const auto is_broad = [](const std::string& form) { return generic_role(form) == "broad"; };
  // "Chromosomes, Human, Pair 9" is as broad with any number, but a number makes "Factor V" specific.
  const bool is_chromosome = parts.forms[0] == "chromosome";
  return std::ranges::any_of(parts.forms, is_broad) &&
         std::ranges::all_of(parts.forms, [&](const auto& form) {
           return is_broad(form) || (form.size() > 1 && word_class(form) == WordClass::kFunction) ||
                  (is_chromosome && parse_whole(form));
         });
}

bool is_generic(const Term& term) {
  static const NameRules kNames("generic/names.tsv");
  const auto is = [&](std::string_view kind) { return list_has(term.kinds, kind); };
  // A term that is its own id is the node of an edge list, whose name may be any code.
  const bool is_symbol =
      term.name.size() < 3 || (term.name.size() < 7 && std::ranges::count_if(term.name, is_capital) > 1);
  if (is_symbol && (is("gene") || term.name == term.id)) return false;
  const NameWords parts(term.name);
  if (parts.words.empty()) return false;
  if (const auto listed = kNames.label(parts.forms); !listed.empty()) return listed != "subject";
  if (is("drug") || is("gene")) return false;

  const bool is_in_mesh = !term.tree_numbers.empty() && is_mesh_tree_number(term.tree_numbers[0]);
  if (is_in_mesh && std::ranges::none_of(term.tree_numbers, is_subject)) return true;
  // "Kidney Diseases" is a chapter of a textbook.
  if (has_only_broad_words(parts) || parts.words[parts.head] == "diseases") return true;
  if (!is("disease") && (names_a_tool(parts) || is_reagent(term, parts) || is_chemical_family(term, parts)))
    return true;
  if (is_symbol) return false;
  if (is_in_mesh) return parts.forms.size() == 1 && is_everyday_form(parts.forms[0]);
  return std::ranges::all_of(parts.forms, is_everyday_form) || names_a_setting(term) ||
         (is("technique") && !term.name.ends_with("herapy") && !term.name.ends_with("ransplantation"));
}

}  // namespace forelink
