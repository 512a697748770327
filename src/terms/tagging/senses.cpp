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
    const DataMap cues = data_map("senses/cues.tsv");
    const auto words_of_groups = [&](const std::string& groups) {
      std::vector<std::string> words;
      for (const auto& group : split(groups, '|'))
        words.insert(words.end(), cues.at(group).begin(), cues.at(group).end());
      return WordSet(keys_of_words(words, tokenizer));
    };
    for (const auto& row : data_rows("senses/topics.tsv")) {
      topics[row[0]] = {row[0], split(row[3], '|'), split(row[4], '|'), words_of_groups(row[1]),
                        words_of_groups(row[2])};
    }
    for (const auto& row : data_rows("senses/words.tsv")) {
      const auto id = static_cast<SenseId>(senses.size());
      const auto points = split(row[4], '|');
      const auto needed = [&](std::size_t k) { return std::stoi(points[std::min(k, points.size() - 1)]); };
      senses.push_back({&topics.at(row[1]), WordSet(keys_of_words(split(row[2], '|'), tokenizer)),
                        WordSet(keys_of_words(split(row[3], '|'), tokenizer)), needed(0), needed(1),
                        needed(2), row[1] == "adjective"});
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
  DataMap shapes = data_map("senses/shapes.tsv");
};

const SenseTable& sense_table() {
  static const SenseTable kTable;
  return kTable;
}

bool has_ending_of(std::string_view word, const std::string& shape) {
  return std::ranges::any_of(sense_table().shapes.at(shape),
                             [&](const std::string& ending) { return word.ends_with(ending); });
}

/// Whether English could have the word, judging by its first and last consonants: "trail" but not "vegf".
bool looks_like_a_word(std::string_view word) {
  constexpr std::string_view kVowels = "aeiouy";
  const auto first = word.find_first_of(kVowels);
  if (first == kNotFound) return false;
  const auto fits = [](std::string_view consonants, const std::string& shape) {
    return consonants.size() < 2 || list_has(sense_table().shapes.at(shape), consonants);
  };
  std::string_view last = word.substr(word.find_last_of(kVowels) + 1);
  if (last.ends_with('s')) last.remove_suffix(1);
  return fits(word.substr(0, first), "first consonants") && fits(last, "last consonants");
}

SenseId sense_of_gene_spelling(const Term& term, const TermSpelling& spelling) {
  const auto& shapes = sense_table().by_shape;
  const auto tokens = spelling.tokens;
  // "Q10" and "cell 2" label many things, but "p53" is how proteins are named.
  const bool is_label = tokens[0].length == 1
                            ? lower_case(spelling.text[0]) != 'p'
                            : tokens[0].capitals == 0 && tokens[0].word_class != WordClass::kOther;
  if (!spelling.is_name && tokens.size() == 2 && is_label && tokens[1].is_number)
    return shapes.at("<gene code>");
  const std::size_t capitals = tokens[0].capitals;
  if (tokens.size() > 1 || spelling.text.size() < 4 || (capitals > 1 && capitals < spelling.text.size()))
    return kUnambiguous;
  const std::string word = fold_case(spelling.text);
  if (!looks_like_a_word(word)) return kUnambiguous;
  if (spelling.is_name && spelling.is_acronym) return shapes.at("<gene symbol>");
  if (word.size() > 5 && has_ending_of(word, "protein endings")) return kUnambiguous;
  return shapes.at(list_has(words_of(term.description), word) ? "<gene name>" : "<gene alias>");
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
      (!is_short && has_ending_of(word, "chemical endings")))
    return kUnambiguous;
  return sense_table().by_shape.at(is_short ? "<short brand>" : "<brand>");
}

}  // namespace

WordSet::WordSet(std::span<const std::uint64_t> hashes) : places_(std::bit_ceil((8 * hashes.size()) + 1)) {
  for (const auto hash : hashes) places_[place_of(hash)] = hash;
}

const Sense& sense_by_id(SenseId id) {
  return sense_table().senses[id];
}

SenseId sense_of(const Term& term, const TermSpelling& spelling) {
  const bool is_gene = has_gene_symbols(term);
  const SenseTable& table = sense_table();
  const bool may_be_listed = (is_gene || !spelling.is_acronym) && spelling.tokens.size() <= 2;
  if (const auto listed = may_be_listed ? table.by_key.find(key_of(spelling.tokens)) : table.by_key.end();
      listed != table.by_key.end()) {
    for (const SenseId id : listed->second) {
      const SenseTopic& topic = *table.senses[id].topic;
      if ((topic.name == "brand" && spelling.is_name) || (topic.name == "gene") != is_gene) continue;
      if (term.kinds.empty() ? spelling.is_biomedical : is_of_any_kind(term, topic.kinds)) return id;
    }
  }
  return is_gene ? sense_of_gene_spelling(term, spelling) : sense_of_drug_synonym(term, spelling);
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
