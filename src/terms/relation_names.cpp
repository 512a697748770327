#include "terms/relation_names.h"

#include <algorithm>
#include <map>

#include "base/data_file.h"
#include "base/text.h"

namespace forelink {
namespace {

struct RelationMeaning {
  std::string verb;
  std::string sense = {};
  std::string opposes = {};
  bool is_symmetric = false;
  bool is_negated = false;
};

RelationMeaning meaning_of_relation(std::string_view name) {
  static const auto kKnown = [] {
    std::map<std::string, RelationMeaning> known;
    for (const auto& row : data_rows("words/relations.tsv")) {
      for (const auto& each : split(row[0], '|'))
        known[each] = {row[1], row[2] == "-" ? "" : row[2], row[3], row[4] == "yes"};
    }
    return known;
  }();
  auto words = words_of(name);
  const bool is_negated = words.size() > 1 && (words[0] == "neg" || words[0] == "not");
  if (is_negated) words.erase(words.begin());
  const auto found = kKnown.find(join(words, ""));
  RelationMeaning meaning =
      found != kKnown.end()
          ? found->second
          : RelationMeaning{"have the relation '" + (words.empty() ? std::string(name) : join(words, " ")) +
                            "' to"};
  meaning.is_negated = is_negated;
  return meaning;
}

}  // namespace

std::string relation_key(std::string_view name) {
  return replace_all(fold_case(squeeze_spaces(name)), " ", "_");
}

std::string relation_verb(std::string_view name) {
  const RelationMeaning meaning = meaning_of_relation(name);
  return (meaning.is_negated ? "not " : "") + meaning.verb;
}

bool is_symmetric_relation(std::string_view name) {
  return meaning_of_relation(name).is_symmetric;
}

bool are_contrary(std::string_view a, std::string_view b) {
  const RelationMeaning own = meaning_of_relation(a);
  const RelationMeaning other = meaning_of_relation(b);
  if (own.is_negated != other.is_negated) return own.verb == other.verb;
  return !own.is_negated && !own.sense.empty() && own.sense == other.opposes;
}

}  // namespace forelink
