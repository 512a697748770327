#include "findings/study_type.h"

#include <algorithm>
#include <cmath>

#include "base/data_file.h"
#include "base/text.h"
#include "pu/linear.h"

namespace forelink {
namespace {

constexpr double kLeastTypeChance = 0.6;

std::vector<std::string> in_lower_case(std::span<const std::string> names) {
  std::vector<std::string> lower(names.begin(), names.end());
  for (std::string& name : lower) std::ranges::transform(name, name.begin(), lower_case);
  return lower;
}

}  // namespace

std::string_view indexed_type(std::span<const std::string> publication_types,
                              std::span<const std::string> headings) {
  static const auto kRows = [] {
    std::vector<std::pair<std::string, std::vector<std::string>>> rows;
    for (const auto& row : data_rows("mesh/study_types.tsv")) rows.emplace_back(row[0], split(row[1], '|'));
    return rows;
  }();
  const auto types = in_lower_case(publication_types);
  const auto names = in_lower_case(headings);
  for (const auto& [label, tags] : kRows) {
    const auto& own = label.ends_with("heading") ? names : types;
    if (std::ranges::find_first_of(own, tags) != own.end())
      return std::string_view(label).substr(0, label.find(' '));
  }
  // Without publication types, a paper on people may be a trial or a review as well.
  if (types.empty() || list_has(names, "humans") == list_has(names, "animals")) return "";
  return list_has(names, "humans") ? "human" : "animal";
}

const TypeModel& TypeModel::built_in() {
  static const TypeModel kModel = [] {
    TypeModel model;
    for (std::size_t k = 0; k < kStudyTypes.size(); ++k)
      model.weights[k] = Weights::built_in("weights/study_types.tsv", kStudyTypes[k]);
    return model;
  }();
  return kModel;
}

Clues TypeModel::clues_of(const Passage& passage) {
  Clues clues;
  for (const bool is_title : {true, false}) {
    std::vector<std::uint64_t> stems;
    for (const Sentence& sentence : passage.sentences) {
      if (sentence.is_title != is_title) continue;
      for (const Word& word : passage.in(sentence))
        stems.push_back(word.cue == Cue::kNumber ? word.form : word.stem);
    }
    std::ranges::sort(stems);
    stems.erase(std::ranges::unique(stems).begin(), stems.end());
    const float value = (is_title ? 1 : 3) / std::sqrt(static_cast<float>(stems.size() + 10));
    for (const auto stem : stems) clues.add(value, "word", is_title, stem);
  }
  return clues;
}

std::string_view TypeModel::type_of(const Passage& passage) const {
  const Clues clues = clues_of(passage);
  std::array<double, kStudyTypes.size()> chances{};
  std::ranges::transform(weights, chances.begin(),
                         [&](const Weights& each) { return sigmoid(each.logit(clues)); });
  const auto best = static_cast<std::size_t>(std::ranges::max_element(chances) - chances.begin());
  return chances[best] < kLeastTypeChance ? "" : kStudyTypes[best];
}

}  // namespace forelink
