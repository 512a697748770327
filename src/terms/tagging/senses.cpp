#include "terms/tagging/senses.h"

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>

#include "base/data_file.h"
#include "base/text.h"

namespace forelink {
namespace {

/// Nearly every longer synonym is a coined name, and no English word.
constexpr std::size_t kLongestBrandWord = 9;
constexpr std::size_t kLongestShortBrand = 5;
/// A synonym that begins with this many letters of the drug's name is taken to be derived from it.
constexpr std::size_t kSharedStemLetters = 4;

std::vector<std::uint64_t> keys_of_words(const std::vector<std::string>& words, Tokenizer& tokenizer) {
  std::vector<std::uint64_t> keys;
  for (const auto& word : words) keys.push_back(key_of(tokenizer.tokens(word)));
  return keys;
}

struct SenseTable {
  SenseTable() {
    Tokenizer tokenizer;
    for (const auto& row : data_rows("senses/topics.tsv")) {
      topics[row[0]] = {row[0], split(row[3], '|'), split(row[4], '|'), cue_words(row[1]), cue_words(row[2])};
    }
    for (const auto& row : data_rows("senses/words.tsv")) {
      const auto id = static_cast<SenseId>(senses.size());
      const auto doubts = split(row[4], '|');
      const auto doubt = [&](std::size_t k) { return std::stoi(doubts[std::min(k, doubts.size() - 1)]); };
      senses.push_back({&topics.at(row[1]), WordSet(keys_of_words(split(row[2], '|'), tokenizer)),
                        WordSet(keys_of_words(split(row[3], '|'), tokenizer)), doubt(0), doubt(1), doubt(2),
                        row[1] == "adjective"});
      if (row[0].starts_with('<')) {
        by_shape[row[0]] = id;
        continue;
      }
      for (const auto key : keys_of_words(split(row[0], '|'), tokenizer)) by_key[key].push_back(id);
    }
  }

  std::map<std::string, SenseTopic> topics;
  /// The first stands for `kUnambiguous`.
  std::vector<Sense> senses{1};
  std::unordered_map<std::uint64_t, std::vector<SenseId>> by_key;
  std::map<std::string, SenseId> by_shape;
};

const SenseTable& sense_table() {
  static const SenseTable kTable;
  return kTable;
}

bool has_chemical_ending(std::string_view word) {
  static const auto kEndings = data_list("senses/chemical_endings.txt");
  return std::ranges::any_of(kEndings, [&](const std::string& ending) { return word.ends_with(ending); });
}

SenseId sense_of_drug_synonym(const Term& term, const TermSpelling& spelling) {
  static const std::vector<std::string> kDrug{"drug"};
  if (spelling.is_name || spelling.is_acronym || spelling.tokens.size() > 1 ||
      spelling.text.size() > kLongestBrandWord || spelling.tokens[0].word_class != WordClass::kOther ||
      !is_of_any_kind(term, kDrug))
    return kUnambiguous;
  const std::string word = fold_case(spelling.text);
  const bool is_short = word.size() <= kLongestShortBrand;
  if (fold_case(term.name).starts_with(word.substr(0, kSharedStemLetters)) ||
      (!is_short && has_chemical_ending(word)))
    return kUnambiguous;
  return sense_table().by_shape.at(is_short ? "<short brand>" : "<brand>");
}

}  // namespace

WordSet::WordSet(std::span<const std::uint64_t> hashes) : places_(std::bit_ceil((8 * hashes.size()) + 1)) {
  for (const auto hash : hashes) places_[place_of(hash)] = hash;
}

WordSet cue_words(std::string_view groups) {
  static const DataMap kCues = data_map("senses/cues.tsv");
  std::vector<std::string> words;
  for (const auto& group : split(groups, '|')) std::ranges::copy(kCues.at(group), std::back_inserter(words));
  Tokenizer tokenizer;
  return WordSet(keys_of_words(words, tokenizer));
}

const Sense& sense_by_id(SenseId id) {
  return sense_table().senses[id];
}

SenseId sense_of(const Term& term, const TermSpelling& spelling) {
  const SenseTable& table = sense_table();
  const bool may_be_listed = !spelling.is_acronym && spelling.tokens.size() <= 2;
  if (const auto listed = may_be_listed ? table.by_key.find(key_of(spelling.tokens)) : table.by_key.end();
      listed != table.by_key.end()) {
    for (const SenseId id : listed->second) {
      const SenseTopic& topic = *table.senses[id].topic;
      if (topic.name == "brand" && spelling.is_name) continue;
      if (term.kinds.empty() ? spelling.is_biomedical : is_of_any_kind(term, topic.kinds)) return id;
    }
  }
  return sense_of_drug_synonym(term, spelling);
}

bool has_other_senses(std::string_view word) {
  Tokenizer tokenizer;
  return sense_table().by_key.contains(key_of(tokenizer.tokens(word)));
}

bool is_of_any_kind(const Term& term, std::span<const std::string> kinds) {
  return std::ranges::any_of(kinds, [&](const std::string& kind) {
    return list_has(term.kinds, kind) || (!term.actions.empty() && kind == "drug");
  });
}

bool has_gene_symbols(const Term& term) {
  return list_has(term.kinds, "gene") && std::ranges::none_of(term.tree_numbers, is_mesh_tree_number);
}

}  // namespace forelink
