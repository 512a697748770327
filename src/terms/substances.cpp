#include "terms/substances.h"

#include <algorithm>
#include <span>

#include "base/data_file.h"
#include "base/text.h"

namespace forelink {
namespace {

bool has_branch_meaning(const std::vector<std::string>& numbers, std::string_view meaning) {
  return std::ranges::any_of(numbers, [&](const auto& number) { return branch_meaning(number) == meaning; });
}

/// `description` must be in lower case.
bool describes_use(const std::string& description, const std::string& meaning) {
  static const DataMap kPhrases = data_map("kinds/descriptions.tsv");
  return std::ranges::any_of(kPhrases.at(meaning),
                             [&](const auto& phrase) { return description.find(phrase) != kNotFound; });
}

/// The name's forms without the salts at its end.
std::span<const std::string> without_salts(const NameWords& parts) {
  std::span<const std::string> forms = parts.forms;
  while (forms.size() > 1 && word_role(forms.back()).ends_with("salt")) forms = forms.first(forms.size() - 1);
  return forms;
}

/// Adds up the evidence that a small molecule is a medicine. Two points suffice.
int medicine_points(const Term& term, const NameWords& parts) {
  const std::string description = fold_case(term.description);
  const auto has_class = [&](std::string_view meaning) {
    return has_branch_meaning(term.class_numbers, meaning);
  };
  const bool is_typed_as_drug =
      list_has(term.semantic_types, "T121") || list_has(term.semantic_types, "T195");
  // A vocabulary may name a drug's classes without placing them in a tree.
  const bool has_unplaced_class = !term.actions.empty() && term.class_numbers.empty();
  int points = has_class("therapy") || has_unplaced_class ? 2 : has_class("mechanism") ? 1 : 0;
  points += has_drug_name(parts) ? 2 : 0;
  points += describes_use(description, "therapy") ? (term.actions.empty() && !is_typed_as_drug ? 1 : 2) : 0;
  points += is_typed_as_drug && description.empty() ? 1 : 0;
  points -= has_class("no medicine") || has_class("reagent") ? 1 : 0;
  points -= describes_use(description, "laboratory") ? 2 : 0;
  points -= describes_use(description, "endogenous") ? 1 : 0;
  points -= lies_in(term, "toxin or material") ? 1 : 0;
  return points;
}

}  // namespace

std::string_view listed_kind(const NameWords& parts) {
  static const NameRules kNames("kinds/names.tsv");
  if (const auto kind = kNames.label(parts.forms); !kind.empty()) return kind;
  const auto kind = kNames.label(without_salts(parts));
  return kind == "drug" || kind == "reagent" ? kind : std::string_view();
}

std::string_view word_role(const std::string& form) {
  static const NameRules kWords("kinds/words.tsv");
  return kWords.word_label(form);
}

std::string_view ending_kind(std::string_view word) {
  static const AffixRules kEndings("kinds/endings.tsv");
  return kEndings.ending_label(word);
}

std::string_view branch_meaning(std::string_view tree_number) {
  static const AffixRules kBranches("kinds/branches.tsv");
  return kBranches.branch_label(tree_number);
}

bool lies_in(const Term& term, std::string_view meaning) {
  return has_branch_meaning(term.tree_numbers, meaning);
}

bool is_plural_name(const NameWords& parts) {
  const std::string& head = parts.words[parts.head];
  return head.size() > 3 && head.back() == 's' &&
         std::string_view("uois").find(head[head.size() - 2]) == kNotFound;
}

bool has_drug_name(const NameWords& parts) {
  const auto& words = parts.words;
  if (word_role(parts.forms[parts.head]) == "drug") return parts.head > 0;
  const std::size_t size = without_salts(parts).size();
  if (words.size() > 2 && words[words.size() - 2] == "drug" && words.back() == "combination") return true;
  if (size == 2 && words[1] == "acid") return words[0].ends_with("dronic") || words[0].ends_with("fenamic");
  return size == 1 &&
         (ending_kind(words[0]) == "drug" || (words.size() > 1 && word_role(parts.forms[1]) == "drug salt"));
}

bool is_medicine(const Term& term, const NameWords& parts) {
  if (const auto listed = listed_kind(parts); !listed.empty()) return listed == "drug";
  const auto is_class = [](const std::string& number) { return number.starts_with("D27"); };
  if (std::ranges::any_of(term.tree_numbers, is_class) && !term.id.starts_with('C')) return false;
  if (is_reagent(term, parts)) return false;
  // MeSH gives the body's own proteins a class for what they do in the body.
  if (lies_in(term, "protein")) {
    const std::string description = fold_case(term.description);
    const bool is_made =
        description.find("recombinant") != kNotFound || description.find("synthetic") != kNotFound;
    return has_drug_name(parts) || (is_made && !is_plural_name(parts) && !term.actions.empty() &&
                                    describes_use(description, "therapy"));
  }
  if (is_plural_name(parts)) return has_drug_name(parts);
  return medicine_points(term, parts) >= 2;
}

bool is_only_a_target(const Term& term) {
  static const auto kBranches = data_list("mesh/target_branches.txt");
  const auto is_target = [](const std::string& number) {
    return std::ranges::any_of(kBranches,
                               [&](const std::string& branch) { return number.starts_with(branch); });
  };
  return term.actions.empty() && !list_has(term.kinds, "drug") &&
         std::ranges::any_of(term.tree_numbers, is_target);
}

bool is_reagent(const Term& term, const NameWords& parts) {
  if (listed_kind(parts) == "reagent" || lies_in(term, "reagent") ||
      has_branch_meaning(term.class_numbers, "reagent"))
    return true;
  // A compound with a mechanism, but no use in medicine and no short name, is one that only researchers use.
  const bool is_systematic = std::ranges::count(term.name, '(') >= 2 && term.name.find(")-") != kNotFound;
  const auto is_unreadable = [](const std::string& word) { return word.size() > 26; };
  return is_systematic || std::ranges::any_of(parts.words, is_unreadable) ||
         (!term.actions.empty() && term.name.size() > 24 && std::ranges::count(term.name, '-') >= 3);
}

}  // namespace forelink
