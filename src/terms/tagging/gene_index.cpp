#include "terms/tagging/gene_index.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/text.h"

namespace forelink {
namespace {

/// A longer spelling, or one with several spaces, is only a name in words.
constexpr std::size_t kLongestSymbol = 14;

/// Returns the length of the name of a Greek letter that the text begins with, or zero.
inline std::size_t greek_name_at(std::string_view text) {
  static constexpr auto kByInitial = [] {
    std::array<std::string_view, 256> names{};
    for (const std::string_view name : {"alpha", "beta", "gamma", "delta", "epsilon", "kappa"})
      names[name[0]] = name;
    return names;
  }();
  const std::string_view name = kByInitial[static_cast<unsigned char>(lower_case(text[0]))];
  if (name.empty() || text.size() < name.size() || lower_case(text[1]) != name[1]) return 0;
  return std::ranges::equal(text.substr(0, name.size()), name, {}, lower_case) ? name.size() : 0;
}

/// "Interleukin-8" is a name in words, and "IL-8" is not.
bool has_long_word(std::string_view text) {
  std::size_t run = 0;
  return std::ranges::any_of(text, [&](char c) {
    run = is_letter(c) && !is_capital(c) ? run + 1 : 0;
    return run == 6;
  });
}

constexpr std::uint64_t hash_of_word(std::string_view word) {
  std::uint64_t hash = 0;
  for (const char c : word) hash = (hash * kHashPowers[1]) + static_cast<unsigned char>(c);
  return hash;
}

}  // namespace

std::uint64_t symbol_key(std::string_view more, std::uint64_t key) {
  for (std::size_t at = 0; at < more.size(); ++at) {
    char c = lower_case(more[at]);
    if (is_letter(c)) {
      if (at + 4 <= more.size()) at += std::max<std::size_t>(greek_name_at(more.substr(at)), 1) - 1;
    } else if (c == '\xCE' && at + 1 < more.size() && more[at + 1] >= '\xB1' && more[at + 1] <= '\xBF') {
      c = kGreekNames[static_cast<std::size_t>(more[++at] - '\xB1')][0];
    } else if (!is_digit(c)) {
      // "NKX2-1" is not "NKX21".
      if (at == 0 || at + 1 == more.size() || !is_digit(more[at - 1]) || !is_digit(more[at + 1])) continue;
      c = ',';
    }
    key = (key * kHashPowers[1]) + static_cast<unsigned char>(c);
  }
  return key;
}

std::size_t find_greek_letter(std::string_view symbol) {
  for (std::size_t at = 0; at < symbol.size(); ++at) {
    if (symbol[at] == '\xCE' || greek_name_at(symbol.substr(at)) > 0) return at;
  }
  return kNotFound;
}

std::uint64_t name_key(const Token& word) {
  constexpr std::array kFillers{hash_of_word("subunit"), hash_of_word("type"),  hash_of_word("family"),
                                hash_of_word("member"),  hash_of_word("chain"), hash_of_word("homolog")};
  if ((word.word_class == WordClass::kFunction && word.length > 1 && word.capitals < 2) ||
      std::ranges::count(kFillers, word.hash) > 0)
    return 0;
  const std::uint64_t mixed = (word.hash ^ (word.hash >> 31U)) * 0xBF58476D1CE4E5B9;
  return mixed ^ (mixed >> 29U);
}

GeneIndex::GeneIndex(std::span<const GeneNames::Gene> genes)
    : genes_(genes), heads_(std::bit_ceil((6 * genes.size()) + 1)), filter_((heads_.size() + 7) / 8) {
  spellings_.reserve(6 * genes.size());
  Tokenizer tokenizer;
  for (std::uint32_t gene = 0; gene < genes.size(); ++gene) {
    const auto add_spelling = [&](std::string_view text, Form form) {
      const auto spaces = std::ranges::count(text, ' ');
      if (text.size() <= kLongestSymbol && spaces < 2) add({symbol_key(text), text, gene, 0, form});
      const bool is_one_word = form == Form::kAlias && std::ranges::all_of(text, is_letter);
      if (spaces > 0 || text.size() > kLongestSymbol || (has_long_word(text) && !is_one_word))
        add_name(text, tokenizer.tokens(text), gene,
                 form == Form::kUsualAlias ? Form::kUsualName : Form::kName);
    };
    add_spelling(genes[gene].symbol, Form::kSymbol);
    for (const std::string& name : usual_names(genes[gene].symbol)) add_spelling(name, Form::kUsualAlias);
    add_full_name(gene, tokenizer);
    for (std::string_view rest = genes[gene].aliases; !rest.empty();)
      add_spelling(take_field(rest, '|'), Form::kAlias);
  }
}

const GeneIndex& GeneIndex::bundled() {
  static const GeneIndex kIndex(GeneNames::bundled().all());
  return kIndex;
}

const GeneIndex::Spelling* GeneIndex::first_from(std::uint32_t place, std::uint64_t key) const {
  while (place != 0 && spellings_[place].key != key) place = spellings_[place].next;
  return place != 0 ? &spellings_[place] : nullptr;
}

/// The genes are added in order, so a gene's own earlier spelling with the key is the first in its chain.
void GeneIndex::add(const Spelling& spelling) {
  const Spelling* last = find(spelling.key);
  if (spelling.key == 0 || (last != nullptr && last->gene == spelling.gene)) return;
  std::uint32_t& head = heads_[place_of(spelling.key) & (heads_.size() - 1)];
  spellings_.emplace_back(spelling).next = head;
  head = static_cast<std::uint32_t>(spellings_.size() - 1);
  set_bits(spelling.key, bits_of(spelling.key));
}

void GeneIndex::add_name(std::string_view name, std::span<const Token> words, std::uint32_t gene, Form form) {
  std::uint64_t key = 0;
  bool has_own_word = false;
  for (const Token& word : words) {
    key += name_key(word);
    has_own_word = has_own_word || (word.length > 2 && name_key(word) != 0 &&
                                    (word.word_class == WordClass::kOther || words.size() > 1));
    set_bits(word.hash, name_bits_of(word.hash));
  }
  if (words.size() == 1) set_bits(words[0].hash, bits_of(words[0].hash));
  if (has_own_word) add({key, name.substr(words[0].begin, words.back().end - words[0].begin), gene, 0, form});
}

void GeneIndex::add_full_name(std::uint32_t gene, Tokenizer& tokenizer) {
  const std::string_view name = genes_[gene].full_name;
  const std::span<const Token> words = tokenizer.tokens(name);
  for (const Token& word : words) {
    if (name_key(word) != 0) words_.push_back(word.hash);
  }
  word_starts_.push_back(static_cast<std::uint32_t>(words_.size()));
  if (words.empty()) return;

  add_name(name, words, gene, Form::kName);
  for (std::size_t first = 0, end = 1; end <= words.size(); ++end) {
    if (end < words.size() && words[end].gap < Gap::kComma) continue;
    const auto part = words.subspan(first, end - first);
    if (part.size() < words.size()) add_name(name, part, gene, Form::kPartOfName);
    const auto shorter = part.first(part.size() - 1);
    if (first == 0 && part.back().hash == '1' && part.back().gap == Gap::kSpace)
      add_name(name, shorter, gene, Form::kNameWithoutNumber);
    first = end;
  }
}

}  // namespace forelink
