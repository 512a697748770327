#include "terms/name_forms.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace forelink {
namespace {

bool ends_in_any_case(std::string_view text, std::string_view ending) {
  return text.size() >= ending.size() &&
         std::ranges::equal(text.substr(text.size() - ending.size()), ending, {}, lower_case);
}

/// Whether nothing but spaces, hyphens, commas and the like stand around the tokens.
bool has_no_sign(std::string_view name, std::span<const Token> tokens) {
  constexpr std::array<std::string_view, 14> kGaps{"",  " ",  "-",  ", ", ",",      "/",      ".",
                                                   "(", " (", ") ", ")-", "\u2010", "\u2011", "\u2013"};
  for (std::size_t k = 1; k < tokens.size(); ++k) {
    const auto gap = name.substr(tokens[k - 1].end, tokens[k].begin - tokens[k - 1].end);
    if (std::ranges::find(kGaps, gap) == kGaps.end()) return false;
  }
  const auto rest = name.substr(tokens.back().end);
  return tokens[0].begin == 0 && (rest.empty() || rest == ")");
}

/// The tokenizer makes every word singular, but "GNAS" and "AIDS" are no plurals.
void restore_final_s(std::string_view name, bool is_alone, Token& token) {
  const auto word = name.substr(token.begin, token.end - token.begin);
  if (word.size() != token.length + 1U || word.size() < 3 || lower_case(word.back()) != 's') return;
  if (word.back() == 's' && (is_capital(word[word.size() - 2]) || !is_alone)) return;
  token.hash = (token.hash * kHashPowers[1]) + 's';
  ++token.length;
}

}  // namespace

NameForms::NameForms() {
  for (const auto letter : kGreekNames) greek_hashes_.push_back(tokenizer_.tokens(letter)[0].hash);
}

bool NameForms::is_greek(const Token& token) const {
  return token.length <= 7 && std::ranges::find(greek_hashes_, token.hash) != greek_hashes_.end();
}

bool NameForms::has_free_order(std::span<const Token> tokens) const {
  if (tokens.size() < 2) return false;
  std::size_t letters = 0;
  std::size_t numbers = 0;
  bool has_word = false;
  for (const Token& token : tokens) {
    const bool is_letter_name = is_greek(token);
    letters += is_letter_name ? 1 : 0;
    numbers += token.is_number ? 1 : 0;
    has_word = has_word || (!is_letter_name && token.length >= 5);
  }
  return letters == 1 && numbers <= 1 && has_word;
}

Signature NameForms::signature(std::string_view name) {
  auto& tokens = tokenizer_.tokens(name);
  if (tokens.empty() || !has_no_sign(name, tokens)) return 0;
  for (Token& token : tokens) restore_final_s(name, tokens.size() == 1, token);
  if (has_free_order(tokens)) std::ranges::sort(tokens, {}, &Token::hash);
  return key_of(tokens);
}

std::vector<std::uint64_t> NameForms::words(std::string_view name) {
  std::vector<std::uint64_t> hashes;
  for (const Token& token : tokenizer_.tokens(name)) {
    if (token.word_class != WordClass::kFunction || token.length == 1) hashes.push_back(token.hash);
  }
  std::ranges::sort(hashes);
  hashes.erase(std::ranges::unique(hashes).begin(), hashes.end());
  return hashes;
}

bool NameForms::is_named_by_greek_letter(std::string_view name) {
  const auto& tokens = tokenizer_.tokens(name);
  return !tokens.empty() && tokens.size() <= 2 && is_greek(tokens.back());
}

bool spells_greek_letter(std::string_view word) {
  // Every name ends in one of these letters, which rules out most words at once.
  if (word.empty() || std::string_view("aiuon").find(lower_case(word.back())) == kNotFound) return false;
  return std::ranges::any_of(kGreekNames, [&](auto letter) {
    return word.size() == letter.size() && ends_in_any_case(word, letter);
  });
}

bool looks_like_symbol(std::string_view word) {
  constexpr std::size_t kMostBytes = 12;
  if (word.size() < 2 || word.size() > kMostBytes || word.find(' ') != kNotFound) return false;
  if (std::ranges::any_of(word.substr(1), is_capital)) return true;
  if (is_letter(word[0]) && std::ranges::any_of(word, is_digit)) return true;
  // The Greek letters of UTF-8 begin with one of these two bytes.
  return is_capital(word[0]) &&
         (word[1] == '\xCE' || word[1] == '\xCF' || (word.size() > 4 && spells_greek_letter(word.substr(1))));
}

std::string_view without_head_noun(std::string_view name) {
  for (const std::string_view noun : {"protein", "proteins", "peptide", "peptides", "gene"}) {
    if (name.size() <= noun.size() + 1 || !ends_in_any_case(name, noun)) continue;
    const std::size_t gap = name.size() - noun.size() - 1;
    if (name[gap] == ' ' || name[gap] == '-') return name.substr(0, gap);
  }
  return {};
}

std::string_view without_member_number(std::string_view name) {
  const std::size_t gap = name.find_last_of(" -");
  if (gap == kNotFound || gap + 1 == name.size()) return {};
  const std::string_view last = name.substr(gap + 1);
  const bool is_number = last.size() == 1 || (last.size() <= 3 && is_digit(last[0])) ||
                         last.find_first_not_of("IV") == kNotFound;
  if (!is_number) return {};
  name = name.substr(0, gap);
  constexpr std::string_view kType = " type";
  return ends_in_any_case(name, kType) ? name.substr(0, name.size() - kType.size()) : name;
}

}  // namespace forelink
