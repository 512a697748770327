#include "explain/study_type.h"

#include <algorithm>

#include "base/data_file.h"
#include "base/text.h"

namespace forelink {
namespace {

struct TypeRule {
  std::string type;
  std::string source;
  std::vector<std::string> cues;
};

std::vector<TypeRule> read_type_rules() {
  std::vector<TypeRule> rules;
  for (const auto& row : data_rows("words/study_types.tsv")) {
    const auto words = split(row[0], ' ');
    rules.push_back({words.front(), words.back(), split(row[1], '|')});
  }
  return rules;
}

/// The words of a text, each between spaces, so that a phrase is found only whole.
std::string spaced_words(std::string_view text) {
  return " " + join(words_of(text), " ") + " ";
}

std::vector<std::string> folded_names(std::span<const std::string> names) {
  std::vector<std::string> folded(names.size());
  std::ranges::transform(names, folded.begin(), fold_case);
  return folded;
}

}  // namespace

std::string study_type_of(const Citation& citation, std::span<const std::string> terms) {
  static const std::vector<TypeRule> kRules = read_type_rules();
  const auto publication_types = folded_names(citation.publication_types);
  const auto term_names = folded_names(terms);
  const std::string title = spaced_words(citation.title);
  std::string text;
  for (const auto& [type, source, cues] : kRules) {
    if (source == "text" && text.empty()) text = title + spaced_words(citation.abstract);
    for (const std::string& cue : cues) {
      const bool fits = source == "publication" || source == "term"
                            ? list_has(source == "term" ? term_names : publication_types, cue)
                            : (source == "title" ? title : text).find(" " + cue + " ") != kNotFound;
      if (fits) return type;
    }
  }
  return "";
}

std::string work_of(const Citation& citation) {
  constexpr std::size_t kNumberLength = 11;
  const std::string_view abstract = citation.abstract;
  for (auto at = abstract.find("NCT"); at != kNotFound; at = abstract.find("NCT", at + 1)) {
    const auto number = abstract.substr(at, kNumberLength);
    if (number.size() == kNumberLength && parse_whole(number.substr(3))) return std::string(number);
  }
  return letters_and_digits(citation.title);
}

}  // namespace forelink
