#include "terms/name_rules.h"

#include <algorithm>

#include "base/data_file.h"
#include "base/hash.h"
#include "base/text.h"
#include "terms/tagging/words.h"

namespace forelink {

NameWords::NameWords(std::string_view name) : words(words_of(name)) {
  forms.reserve(words.size());
  for (const auto& word : words) forms.push_back(plain_form(word));
  const auto comma = name.find(", ");
  const std::size_t end = comma == kNotFound ? words.size() : words_of(name.substr(0, comma)).size();
  for (std::size_t k = 1; k < std::min(end, words.size()); ++k) {
    const std::string& word = words[k];
    if (word == "of" || word == "with" || word == "in" || word == "for" || word == "due") break;
    if (forms[k].size() > 1 && !is_digit(forms[k][0]) && word != "type") head = k;
  }
}

std::uint64_t unordered_key(std::span<const std::string> forms) {
  std::uint64_t key = 0;
  for (const auto& form : forms) key += hash_text(form);
  return key;
}

NameRules::NameRules(std::string_view file) {
  for (const auto& row : data_rows(file)) {
    for (const auto& name : split(row.at(1), '|'))
      labels_.emplace(unordered_key(NameWords(name).forms), row[0]);
  }
}

std::string_view NameRules::label(std::span<const std::string> forms) const {
  const auto found = labels_.find(unordered_key(forms));
  return found != labels_.end() ? found->second : std::string_view();
}

AffixRules::AffixRules(std::string_view file) {
  for (const auto& row : data_rows(file)) {
    for (const auto& affix : split(row.at(1), '|')) labels_.emplace(hash_text(affix), row[0]);
  }
}

std::string_view AffixRules::ending_label(std::string_view word, bool may_be_whole) const {
  constexpr std::size_t kShortest = 3;
  for (std::size_t start = may_be_whole ? 0 : 2; start + kShortest <= word.size(); ++start) {
    if (const auto found = labels_.find(hash_text(word.substr(start))); found != labels_.end())
      return found->second;
  }
  return {};
}

std::string_view AffixRules::branch_label(std::string_view tree_number) const {
  for (auto end = tree_number.size(); end != kNotFound; end = tree_number.rfind('.')) {
    tree_number = tree_number.substr(0, end);
    if (const auto found = labels_.find(hash_text(tree_number)); found != labels_.end()) return found->second;
  }
  return {};
}

}  // namespace forelink
