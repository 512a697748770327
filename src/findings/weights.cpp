#include "findings/weights.h"

#include <charconv>
#include <stdexcept>
#include <string>

#include "base/data_file.h"
#include "base/text.h"

namespace forelink {

// A model is one line: its name, and then each key in hexadecimal with its weight in thousandths.
Weights Weights::built_in(std::string_view file, std::string_view model) {
  for (const std::string& line : data_list(file)) {
    std::string_view rest = line;
    if (take_field(rest, '\t') != model) continue;
    Weights weights;
    while (!rest.empty()) {
      const std::string_view name = take_field(rest, ' ');
      const std::string_view value = take_field(rest, '|');
      std::uint32_t key = 0;
      int thousandths = 0;
      std::from_chars(name.data(), name.data() + name.size(), key, 16);
      std::from_chars(value.data(), value.data() + value.size(), thousandths);
      weights.by_key[key] = static_cast<float>(thousandths) / 1000;
    }
    return weights;
  }
  throw std::logic_error("data/" + std::string(file) + " lacks the model " + std::string(model));
}

double Weights::logit(const Clues& clues) const {
  const auto weight_of = [&](std::uint32_t key) {
    const auto found = by_key.find(key);
    return found == by_key.end() ? 0 : found->second;
  };
  double sum = weight_of(0);
  for (const Clue& clue : clues.list) sum += weight_of(clue.key) * clue.value;
  return sum;
}

}  // namespace forelink
