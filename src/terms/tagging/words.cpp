#include "terms/tagging/words.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>

#include "base/data_file.h"
#include "base/text.h"

namespace forelink {
namespace {

constexpr std::array<std::string_view, 4> kNumerals{"i", "ii", "iii", "iv"};

std::string in_latin_letters(const std::string& folded) {
  std::string latin;
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(folded.data());
  for (std::size_t at = 0; at < folded.size();) {
    std::int32_t code = 0;
    const auto read = utf8proc_iterate(bytes + at, static_cast<utf8proc_ssize_t>(folded.size() - at), &code);
    const auto size = static_cast<std::size_t>(std::max<utf8proc_ssize_t>(read, 1));
    std::array<std::int32_t, 4> parts{};
    if (read > 0) utf8proc_decompose_char(code, parts.data(), parts.size(), UTF8PROC_DECOMPOSE, nullptr);
    if (parts[0] >= 0x3B1 && parts[0] <= 0x3C9) {
      latin += kGreekNames[static_cast<std::size_t>(parts[0] - 0x3B1)];
    } else if (parts[0] > 0 && parts[0] < 0x80) {
      latin += static_cast<char>(parts[0]);
    } else if (utf8proc_category(code) != UTF8PROC_CATEGORY_MN) {
      latin.append(folded, at, size);
    }
    at += size;
  }
  return latin;
}

/// A bit for each letter of the word, by which most rules are passed over at once.
std::uint32_t letters_in(std::string_view word) {
  std::uint32_t letters = 0;
  for (const char c : word) letters |= 1U << (static_cast<unsigned char>(c) & 31U);
  return letters;
}

/// A rule of spelling, which applies to words of at least `shortest` letters.
struct Rewrite {
  std::string from;
  std::string to;
  std::size_t shortest;
  std::uint32_t letters;
};

std::vector<Rewrite> read_rewrites(std::string_view file) {
  std::vector<Rewrite> rules;
  for (const auto& row : data_rows(file))
    rules.push_back({row[0], row[1], std::stoul(row[2]), letters_in(row[0])});
  return rules;
}

void rewrite_ending(std::string& word, std::span<const Rewrite> rules) {
  for (const auto& [from, to, shortest, letters] : rules) {
    if (word.size() < shortest || word.back() != from.back() || !word.ends_with(from)) continue;
    word.replace(word.size() - from.size(), from.size(), to);
    return;
  }
}

}  // namespace

std::string plain_form(std::string_view word) {
  static const auto kPlurals = read_rewrites("spelling/plurals.tsv");
  static const auto kBritishEndings = read_rewrites("spelling/british_endings.tsv");
  static const auto kBritishParts = read_rewrites("spelling/british_parts.tsv");
  std::string form = fold_case(word);
  if (std::ranges::any_of(form, [](char c) { return static_cast<unsigned char>(c) >= 0x80; }))
    form = in_latin_letters(form);
  if (word.size() > 2 && word.back() == 's' && is_capital(word[word.size() - 2])) {
    form.pop_back();
    return plain_form(form);
  }
  if (const auto* numeral = std::ranges::find(kNumerals, form); numeral != kNumerals.end())
    return std::to_string(numeral - kNumerals.begin() + 1);
  rewrite_ending(form, kPlurals);
  rewrite_ending(form, kBritishEndings);
  const std::uint32_t own_letters = letters_in(form);
  for (const auto& [from, to, shortest, letters] : kBritishParts) {
    if (form.size() >= shortest && (letters & ~own_letters) == 0 && form.find(from) != kNotFound)
      form = replace_all(form, from, to);
  }
  return form;
}

std::string plain_name(std::string_view name) {
  std::string folded = fold_case(name);
  std::size_t run = 0;
  const bool has_word = std::ranges::any_of(folded, [&](char c) {
    run = is_letter(c) ? run + 1 : 0;
    return run == 5;
  });
  // A sign tells "CD4+ lymphocytes" from "CD4- lymphocytes".
  if (!has_word || folded.find('+') != std::string::npos || folded.find("- ") != std::string::npos ||
      folded.ends_with('-')) {
    for (std::size_t at = 1; at + 1 < folded.size(); ++at) {
      if (folded[at] == '-' && is_letter(folded[at - 1]) && is_digit(folded[at + 1])) folded.erase(at, 1);
    }
    return folded;
  }
  for (const std::string_view possessive : {"'s ", "\u2019s "}) {
    for (auto at = folded.find(possessive); at != std::string::npos; at = folded.find(possessive))
      folded.replace(at, possessive.size(), " ");
  }
  std::string joined;
  for (const auto& word : words_of(folded)) {
    const std::string form = plain_form(word);
    if (!joined.empty() && !form.empty() && is_digit(joined.back()) && is_digit(form[0])) joined += ',';
    joined += form;
  }
  return joined;
}

WordClass word_class(const std::string& form) {
  static const auto kClasses = [] {
    std::unordered_map<std::string, WordClass> classes;
    for (const auto& [file, kind] : {std::pair("words/function_words.txt", WordClass::kFunction),
                                     {"words/everyday_words.txt", WordClass::kEveryday},
                                     {"words/prose_words.txt", WordClass::kProse}}) {
      for (const auto& word : data_list(file)) classes.emplace(plain_form(word), kind);
    }
    return classes;
  }();
  const auto found = kClasses.find(form);
  return found != kClasses.end() ? found->second : WordClass::kOther;
}

bool is_everyday_acronym(std::string_view name) {
  static const auto kAcronyms = data_list("words/everyday_acronyms.txt");
  return name.size() < 6 && list_has(kAcronyms, name);
}

}  // namespace forelink
