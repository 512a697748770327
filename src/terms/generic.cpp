#include "terms/generic.h"

#include <algorithm>

#include "base/data_file.h"
#include "base/text.h"
#include "terms/tagging/words.h"

namespace forelink {
namespace {

bool is_subject(const std::string& number) {
  static const auto kInside = data_list("mesh/subject_branches.txt");
  static const auto kOutside = data_list("mesh/generic_branches.txt");
  const auto holds = [&](const std::string& branch) { return number.starts_with(branch); };
  // A top heading is a whole field, and among chemicals so is the level below it.
  const auto depth = std::ranges::count(number, '.');
  return depth >= (number[0] == 'D' ? 2 : 1) && std::ranges::any_of(kInside, holds) &&
         std::ranges::none_of(kOutside, holds);
}

/// Indexers use a family such as "Piperidines" for a drug that has no heading yet.
bool is_chemical_family(const Term& term) {
  const auto is_organic = [](const std::string& number) { return number > "D02" && number < "D05"; };
  return term.actions.empty() && term.name.ends_with('s') &&
         std::ranges::all_of(term.tree_numbers, is_organic);
}

bool is_everyday(const std::vector<std::string>& words) {
  return std::ranges::all_of(
      words, [](const auto& word) { return word_class(plain_form(word)) != WordClass::kOther; });
}

bool names_a_method(const Term& term, const std::vector<std::string>& words) {
  static const auto kHeads = data_list("words/method_words.txt");
  static const auto kBeginnings = data_list("words/method_beginnings.txt");
  static const auto kPlaces = data_list("words/places.txt");
  const std::string name = fold_case(term.name);
  return list_has(kPlaces, name) || list_has(kHeads, plain_form(words.back())) ||
         std::ranges::any_of(kBeginnings, [&](const auto& start) { return name.starts_with(start); });
}

}  // namespace

bool is_generic(const Term& term) {
  if (std::ranges::count(term.kinds, "gene") > 0) return false;
  const auto words = words_of(term.name);
  const bool is_symbol =
      term.name.size() < 3 || (term.name.size() < 7 && std::ranges::count_if(term.name, is_capital) > 1);
  if (words.empty() || (is_symbol && term.tree_numbers.empty())) return false;
  if (term.tree_numbers.empty() || !is_mesh_tree_number(term.tree_numbers[0]))
    return is_everyday(words) || names_a_method(term, words);
  return std::ranges::none_of(term.tree_numbers, is_subject) || is_chemical_family(term) ||
         (words.size() == 1 && !is_symbol && is_everyday(words));
}

}  // namespace forelink
