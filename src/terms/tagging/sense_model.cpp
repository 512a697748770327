#include "terms/tagging/sense_model.h"

#include <bit>

#include "base/data_file.h"

namespace forelink {

SenseModel::SenseModel(std::span<const SenseFeature> weights)
    : weights_(std::bit_ceil((2 * weights.size()) + 1)) {
  for (const SenseFeature& each : weights) weights_[place_of(each.key)] = {each.key, each.value};
}

const SenseModel& SenseModel::built_in() {
  static const SenseModel kModel = [] {
    const auto rows = data_rows("weights/senses.tsv");
    std::vector<SenseFeature> weights;
    for (const auto& row : rows)
      weights.emplace_back(row[0], row[1], static_cast<float>(parse_number(row[2]).value_or(0)));
    return SenseModel(weights);
  }();
  return kModel;
}

std::size_t SenseModel::place_of(std::uint64_t key) const {
  auto place = (key ^ (key >> 32U)) & (weights_.size() - 1);
  while (weights_[place].key != 0 && weights_[place].key != key) place = (place + 1) & (weights_.size() - 1);
  return place;
}

float SenseModel::log_odds(const SenseQuestion& question) const {
  if (on_question) on_question(question);
  float sum = 0;
  for (const SenseFeature& each : question.features) sum += each.value * weights_[place_of(each.key)].value;
  return sum;
}

}  // namespace forelink
