#include "terms/tagging/name_variants.h"

#include <algorithm>
#include <utility>

#include "base/data_file.h"
#include "base/text.h"

namespace forelink {
namespace {

/// Returns the last word of a disease's name, followed by the words that may replace it.
std::vector<std::string> endings_like(const std::string& last, bool stands_alone) {
  static const auto kHeads = data_rows("spelling/disease_heads.tsv");
  static const auto kAdjectives = data_rows("spelling/disease_adjectives.tsv");
  std::vector<std::string> endings{last};
  const std::string_view singular(last.data(), last.size() - (last.ends_with('s') ? 1 : 0));
  const auto head =
      std::ranges::find_if(kHeads, [&](const auto& row) { return row[0] == last || row[0] == singular; });
  if (head != kHeads.end() && !stands_alone)
    std::ranges::move(split(head->at(1), '|'), std::back_inserter(endings));
  const auto noun =
      std::ranges::find_if(kAdjectives, [&](const auto& row) { return last.ends_with(row[0]); });
  if (noun != kAdjectives.end() && last.size() > 5)
    endings.push_back(last.substr(0, last.size() - noun->at(0).size()).append(noun->at(1)));
  return endings;
}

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
  static const auto kOrgans = data_rows("spelling/organs.tsv");
  auto words = split(fold_case(name), ' ');
  if (words.empty() || words.size() > 4) return {};
  const std::string last = std::move(words.back());
  words.pop_back();
  std::vector<std::string> beginnings{join(words, " ")};
  std::string site;
  for (auto& word : words) {
    const std::string own = word;
    for (const auto& row : kOrgans) {
      const std::string& organ = row[0];
      const std::string& adjective = row[1];
      if (own != organ && own != adjective) continue;
      word = own == organ ? adjective : organ;
      beginnings.push_back(join(words, " "));
      if (words.size() == 1) site = organ;
    }
    word = own;
  }
  std::vector<std::string> variants;
  for (const auto& ending : endings_like(last, words.empty())) {
    for (const auto& beginning : beginnings) {
      if (ending != last || beginning != beginnings[0])
        variants.push_back(std::string(beginning).append(" ").append(ending));
      if (!site.empty() && ending == "dysfunction")
        variants.push_back(join({"impaired", beginning, "function"}, " "));
    }
    if (!site.empty()) variants.push_back(std::string(ending).append(" of the ").append(site));
  }
  return variants;
}

std::vector<std::string> clinical_shorthand(const std::string& heading) {
  static const DataMap kSynonyms = data_map("mesh/synonyms.tsv");
  return kSynonyms.contains(heading) ? kSynonyms.at(heading) : std::vector<std::string>();
}

}  // namespace forelink
