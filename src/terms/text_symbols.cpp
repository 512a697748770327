#include "terms/text_symbols.h"

#include <algorithm>

#include "base/data_file.h"
#include "base/text.h"
#include "terms/name_forms.h"
#include "terms/tagging/words.h"

namespace forelink {
namespace {

constexpr std::string_view kUnicodeHyphen = "\u2010";

bool begins_greek_letter(char c) {
  return c == '\xCE' || c == '\xCF';
}

bool is_small_letter(char c) {
  return c >= 'a' && c <= 'z';
}

/// Returns the end of the word that goes on at `at`. Words hold letters, digits and hyphens.
std::size_t end_of_word(std::string_view text, std::size_t at) {
  while (at < text.size()) {
    if (is_letter(text[at]) || is_digit(text[at]) || text[at] == '-') {
      ++at;
    } else if (begins_greek_letter(text[at])) {
      at += 2;
    } else if (text[at] == kUnicodeHyphen[0] && text.substr(at).starts_with(kUnicodeHyphen)) {
      at += kUnicodeHyphen.size();
    } else {
      break;
    }
  }
  return std::min(at, text.size());
}

/// Marks the bytes that plain words such as "rats" lack, and the ends of words such as "tau". Every symbol
/// has one. The loop has no branch, so that the compiler takes many bytes at a time.
std::string mark_unusual_bytes(std::string_view text) {
  constexpr std::size_t kMargin = 3;
  const std::string padded = std::string(kMargin, ' ').append(text).append(" ");
  std::string marks(text.size(), '\0');
  const auto* __restrict bytes = reinterpret_cast<const unsigned char*>(padded.data()) + kMargin;
  char* __restrict out = marks.data();
  const auto is_in = [](unsigned char c, unsigned char first, unsigned char count) {
    return static_cast<unsigned char>(c - first) < count ? 1 : 0;
  };
  for (std::ptrdiff_t at = 0, size = std::ssize(text); at < size; ++at) {
    const unsigned char c = bytes[at];
    const int is_vowel = is_in(c, 'a', 1) | is_in(c, 'i', 1) | is_in(c, 'o', 1) | is_in(c, 'u', 1);
    const int ends_short_word = (is_in(bytes[at - 3], 'a', 26) | is_in(bytes[at + 1], 'a', 26)) ^ 1;
    out[at] = static_cast<char>(is_in(c, 'A', 26) | is_in(c, '0', 10) | is_in(c, 0x80, 0x80) |
                                (is_vowel & ends_short_word & is_in(bytes[at - 2], 'a', 26)));
  }
  return marks;
}

/// Returns the start of the first word from `begin` on that has a mark, or the end of the text.
std::size_t next_marked_word(std::string_view text, std::string_view marks, std::size_t begin) {
  std::size_t at = marks.find('\1', begin);
  if (at == kNotFound) return text.size();
  while (at > begin && (is_small_letter(text[at - 1]) || text[at - 1] == '-')) --at;
  return at;
}

std::string with_greek_spelled(std::string_view text) {
  std::string latin;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (begins_greek_letter(text[at]) && at + 1 < text.size()) {
      latin += plain_form(text.substr(at++, 2));
    } else {
      latin += text[at];
    }
  }
  return latin;
}

/// If the last words of the clause begin with the letters, one each, returns where they begin. That finds all
/// of "combined oral contraceptive (COC)", though its last word alone has the letters.
std::size_t start_of_initials(std::string_view letters, std::string_view clause) {
  std::size_t start = kNotFound;
  for (; !letters.empty(); letters.remove_suffix(1)) {
    if (start == 0) return kNotFound;
    if (start != kNotFound) clause = clause.substr(0, start - 1);
    start = clause.find_last_of(" -") + 1;
    if (start == clause.size() || lower_case(clause[start]) != lower_case(letters.back())) return kNotFound;
  }
  return start;
}

/// Returns the words at the end of `before` that the symbol stands for, or nothing. Its letters and digits
/// must occur in them in order, the first at the start of a word.
std::string long_form_of(std::string_view symbol, std::string_view before) {
  constexpr std::size_t kMostBytes = 150;
  if (before.size() > kMostBytes) {
    const std::size_t space = before.find(' ', before.size() - kMostBytes);
    before.remove_prefix(std::min(space, before.size()));
  }
  const std::string clause = with_greek_spelled(before.substr(before.find_last_of(".;:()[]\t\n") + 1));
  if (symbol.ends_with('s')) symbol.remove_suffix(1);
  std::string wanted = with_greek_spelled(symbol);
  std::erase_if(wanted, [](char c) { return !is_letter(c) && !is_digit(c); });
  if (wanted.size() < 2 || clause.empty()) return {};
  // "Presenilin 1 (PS)" does not say that PS is presenilin 1.
  if (is_digit(clause.back()) && !is_digit(wanted.back())) return {};

  const std::string_view stem = without_head_noun(clause);
  const std::size_t last_word = (stem.empty() ? std::string_view(clause) : stem).find_last_of(" -") + 1;
  std::size_t at = clause.size();
  for (std::size_t k = wanted.size(); k-- > 0;) {
    const auto fits = [&] {
      return lower_case(clause[at]) == lower_case(wanted[k]) &&
             (k > 0 || at == 0 || clause[at - 1] == ' ' || clause[at - 1] == '-' || clause[at - 1] == '/');
    };
    do {
      if (at-- == 0) return {};
    } while (!fits());
    // The last word must give a letter, or "dopamine uptake (DA)" would be a definition.
    if (k + 1 == wanted.size() && at < last_word) return {};
  }
  at = std::min(at, start_of_initials(wanted, clause));
  // A prefix belongs to the name: "beta-amyloid precursor protein (APP)".
  while (at > 0 && clause[at - 1] != ' ' && clause[at - 1] != '/') --at;
  std::string long_form = clause.substr(at);
  const auto words = static_cast<std::size_t>(std::ranges::count(long_form, ' ')) + 1;
  const bool is_plausible = words <= std::min(wanted.size() + 5, 2 * wanted.size()) &&
                            long_form.size() > wanted.size() + 2 && long_form.find(symbol) == kNotFound;
  return is_plausible ? long_form : std::string();
}

/// Whether the text after a symbol makes it part of a longer name: " receptor", "-like", " alpha", "(1-42)".
bool continues_name(std::string_view after) {
  static const auto kFollowers = data_list("words/symbol_followers.txt");
  if (after.size() < 2 || (after[0] != ' ' && after[0] != '-')) return after.starts_with('(');
  std::string_view next = after.substr(1, end_of_word(after, 1) - 1);
  next = next.substr(0, next.find('-'));
  if (next.empty()) return false;
  if (begins_greek_letter(next[0]) || spells_greek_letter(next) || next == "I" || next == "II") return true;
  if (next.ends_with('s')) next.remove_suffix(1);
  return std::ranges::any_of(kFollowers, [&](const std::string& each) {
    return each.size() == next.size() && std::ranges::equal(next, each, {}, lower_case);
  });
}

/// Returns "Aβ" for "Aβ-induced", and all of "TNF-alpha".
std::string_view without_tail(std::string_view word) {
  for (auto at = word.find('-'); at != kNotFound; at = word.find('-', at + 1)) {
    const auto part = word.substr(at + 1, word.find('-', at + 1) - at - 1);
    if (part.size() > 2 && std::ranges::all_of(part.substr(1), is_small_letter) && !spells_greek_letter(part))
      return word.substr(0, at);
  }
  return word;
}

}  // namespace

std::vector<TextSymbol> find_symbols(std::string_view text) {
  std::vector<TextSymbol> found;
  const std::string marks = mark_unusual_bytes(text);
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    begin = next_marked_word(text, marks, begin);
    end = end_of_word(text, begin);
    const std::string_view word = without_tail(text.substr(begin, end - begin));
    if (!looks_like_symbol(word) && (word.size() != 3 || !spells_greek_letter(word))) continue;
    const std::string_view after = text.substr(begin + word.size());
    if (word.starts_with('-') || word.starts_with("non") || word.starts_with("anti") ||
        after.starts_with(':') || continues_name(after))
      continue;
    const bool is_bracketed = begin > 2 && text.substr(begin - 2, 2) == " (" && !after.empty() &&
                              (after[0] == ')' || after[0] == ';' || after[0] == ',');
    // In "interleukin (IL)-6" the name goes on.
    if (is_bracketed && after.starts_with(")-") && after.size() > 2 && !is_small_letter(after[2])) continue;
    std::string long_form = is_bracketed ? long_form_of(word, text.substr(0, begin - 2)) : "";
    // "Types A-D" is a range.
    if (long_form.empty() && word.size() == 3 && word[1] == '-' && is_letter(word[2])) continue;
    found.push_back({std::string(word), std::move(long_form)});
  }
  // A definition comes before the bare uses of its symbol, and so is the one that is kept.
  std::ranges::sort(found, [](const TextSymbol& a, const TextSymbol& b) {
    return a.symbol != b.symbol ? a.symbol < b.symbol : a.long_form > b.long_form;
  });
  found.erase(std::ranges::unique(found, {}, &TextSymbol::symbol).begin(), found.end());
  return found;
}

}  // namespace forelink
