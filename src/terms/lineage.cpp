#include "terms/lineage.h"

#include <algorithm>
#include <set>
#include <string>

#include "base/text.h"

namespace forelink {

WordCounts lineage_of(const Term& term) {
  constexpr std::size_t kShortestStem = 3;
  constexpr std::size_t kLongestStem = 6;
  std::set<std::string> marks;
  for (const auto& number : term.tree_numbers) {
    for (auto dot = number.find('.'); dot != std::string::npos; dot = number.find('.', dot + 1))
      marks.insert("tree " + number.substr(0, dot));
    marks.insert("tree " + number);
  }
  for (const auto& action : term.actions) marks.insert("class " + action);
  for (const auto& type : term.semantic_types) marks.insert("type " + type);
  if (term.tree_numbers.empty()) {
    const std::string name = fold_case(term.name);
    for (auto length = kShortestStem; length <= std::min(kLongestStem, name.size()); ++length)
      marks.insert("stem " + name.substr(0, length));
  }
  WordCounts counts;
  for (const auto& mark : marks) counts.emplace_back(mark, 1);
  return counts;
}

}  // namespace forelink
