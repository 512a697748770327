#include "terms/kinship.h"

#include <algorithm>

#include "base/data_file.h"
#include "base/text.h"
#include "terms/tagging/name_variants.h"
#include "terms/tagging/words.h"

namespace forelink {
namespace {

using Names = std::vector<std::string>;

bool is_below(std::string_view number, std::string_view ancestor) {
  return number.starts_with(ancestor) && (number.size() == ancestor.size() || number[ancestor.size()] == '.');
}

bool are_siblings(std::string_view a, std::string_view b) {
  const auto dot = a.rfind('.');
  return dot != std::string_view::npos && dot == b.rfind('.') && a.substr(0, dot) == b.substr(0, dot);
}

bool any_two(const Names& first, const Names& second, bool (*holds)(std::string_view, std::string_view)) {
  return std::ranges::any_of(first, [&](const auto& x) {
    return std::ranges::any_of(second, [&](const auto& y) { return holds(x, y); });
  });
}

Names plain_words(const std::string& name) {
  const std::string direct = uninverted(name);
  Names words = words_of(direct.empty() ? name : direct);
  for (auto& word : words) word = plain_form(word);
  return words;
}

/// "Interferon beta-1a" has "Interferon-beta", "Helicobacter pylori" has "H. pylori", and "blood pressure"
/// has "BP".
bool has_name(const Names& whole, const Names& part) {
  if (part.empty() || whole.empty()) return false;
  std::string initials;
  for (const auto& word : whole) initials += word[0];
  const bool is_shortened = part.size() > 1 && part.size() == whole.size() && part[0].size() == 1 &&
                            whole[0][0] == part[0][0] &&
                            std::equal(part.begin() + 1, part.end(), whole.begin() + 1);
  return is_shortened || join(whole, "") == join(part, "") ||
         (whole.size() > 1 && part.size() == 1 && part[0] == initials) ||
         (!parse_whole(part[0]) &&
          std::ranges::all_of(part, [&](const auto& word) { return std::ranges::count(whole, word) > 0; }));
}

bool is_synonym(const Term& a, const Term& b) {
  // Genes are exempt, since the symbol of one gene is often an old alias of another.
  const bool is_listed = std::ranges::count(a.kinds, "gene") == 0 &&
                         std::ranges::find(b.synonyms, fold_case(a.name), fold_case) != b.synonyms.end();
  return is_listed || has_name(plain_words(a.name), plain_words(b.name));
}

/// Returns the row of data/words/drug_stems.tsv that fits the name, or null.
const Names* stem_row(const std::string& name) {
  static const auto kStems = data_rows("words/drug_stems.tsv");
  const auto row = std::ranges::find_if(kStems, [&](const auto& each) { return name.ends_with(each[0]); });
  return row == kStems.end() ? nullptr : &*row;
}

/// MeSH lists only some of a drug's classes, so those next to them in the tree count too.
bool is_in_class(const Term& drug, const Term& group) {
  if (!group.id.empty() && std::ranges::count(drug.actions, group.id) > 0) return true;
  if (any_two(drug.class_numbers, group.tree_numbers, is_below) ||
      any_two(group.tree_numbers, drug.class_numbers, is_below) ||
      any_two(drug.class_numbers, group.tree_numbers, are_siblings))
    return true;
  const Names* stem = stem_row(drug.name);
  const bool may_be_class = group.tree_numbers.empty()
                                ? group.name.ends_with('s')
                                : std::ranges::max(group.tree_numbers).starts_with("D27");
  return stem != nullptr && may_be_class &&
         any_two(split(stem->at(1), '|'), plain_words(group.name), [](auto x, auto y) { return x == y; });
}

bool are_classmates(const Term& a, const Term& b) {
  const Names* stem = stem_row(a.name);
  return (stem != nullptr && stem == stem_row(b.name)) ||
         any_two(a.actions, b.actions, [](auto x, auto y) { return x == y; });
}

}  // namespace

std::vector<std::string> classes_of(const Term& term) {
  if (!term.actions.empty() || !term.tree_numbers.empty()) return term.actions;
  const Names* stem = stem_row(term.name);
  return stem != nullptr ? Names{"-" + stem->at(0)} : Names();
}

bool is_drug_class(const Term& term) {
  return std::ranges::any_of(term.tree_numbers,
                             [](const auto& number) { return is_below(number, "D27.505"); });
}

bool is_medicine(const Term& term) {
  return list_has(term.kinds, "drug") || is_drug_class(term);
}

bool is_aspect_of_body(const Term& term) {
  return !term.tree_numbers.empty() && std::ranges::all_of(term.tree_numbers, [](const std::string& number) {
    // These are the branches of diet and of exercise.
    const bool can_be_given = number.starts_with("G07.203") || number.starts_with("G11.427.410.698.277");
    return is_mesh_tree_number(number) && !can_be_given &&
           (number[0] == 'A' || number[0] == 'G' || number.starts_with("F01") || number.starts_with("F02"));
  });
}

bool is_subtype(const Term& term, const Term& ancestor) {
  return any_two(term.tree_numbers, ancestor.tree_numbers, is_below);
}

bool are_kin(const Term& a, const Term& b, Filter reason) {
  switch (reason) {
    case Filter::kSynonyms:
      return is_synonym(a, b) || is_synonym(b, a);
    case Filter::kAncestors:
      return is_subtype(a, b) || is_subtype(b, a);
    case Filter::kSiblings:
      return any_two(a.tree_numbers, b.tree_numbers, are_siblings);
    case Filter::kClasses:
      return is_in_class(a, b) || is_in_class(b, a) || are_classmates(a, b);
    default:
      return false;
  }
}

}  // namespace forelink
