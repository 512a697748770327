#include "terms/tagging/name_variants.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"

namespace forelink {
namespace {

using Swap = std::pair<std::string_view, std::string_view>;

/// Either may stand for the other.
constexpr std::array<Swap, 14> kAlike{{{"kidney", "renal"},
                                       {"liver", "hepatic"},
                                       {"heart", "cardiac"},
                                       {"lung", "pulmonary"},
                                       {"brain", "cerebral"},
                                       {"stomach", "gastric"},
                                       {"skin", "cutaneous"},
                                       {"eye", "ocular"},
                                       {"muscle", "muscular"},
                                       {"vein", "venous"},
                                       {"disease", "disorder"},
                                       {"injury", "damage"},
                                       {"hemorrhage", "bleeding"},
                                       {"neoplasm", "tumor"}}};

/// A noun's ending and its adjective's. The first that fits wins.
constexpr std::array<Swap, 9> kAdjectives{{{"tension", "tensive"},
                                           {"phrenia", "phrenic"},
                                           {"ergy", "ergic"},
                                           {"pathy", "pathic"},
                                           {"epsy", "eptic"},
                                           {"osis", "otic"},
                                           {"itis", "itic"},
                                           {"asthma", "asthmatic"},
                                           {"ia", "ic"}}};

}  // namespace

std::string uninverted(std::string_view name) {
  std::string direct;
  for (auto comma = name.rfind(", "); comma != std::string_view::npos; comma = name.rfind(", ")) {
    direct.append(name.substr(comma + 2)).append(" ");
    name = name.substr(0, comma);
  }
  return direct.empty() ? direct : direct.append(name);
}

std::vector<std::string> disease_variants(std::string_view name) {
  const auto words = split(fold_case(name), ' ');
  std::vector<std::string> variants;
  const auto add = [&](std::size_t place, std::string word) {
    auto changed = words;
    changed[place] = std::move(word);
    variants.push_back(join(changed, " "));
  };
  for (std::size_t place = 0; words.size() > 1 && place < words.size(); ++place) {
    for (const auto& [one, other] : kAlike) {
      if (words[place] == one) add(place, std::string(other));
      if (words[place] == other) add(place, std::string(one));
    }
  }
  if (words.empty()) return variants;
  const std::string& last = words.back();
  const auto* ending =
      std::ranges::find_if(kAdjectives, [&](const Swap& each) { return last.ends_with(each.first); });
  if (ending != kAdjectives.end() && last.size() > 5)
    add(words.size() - 1, last.substr(0, last.size() - ending->first.size()).append(ending->second));
  return variants;
}

}  // namespace forelink
