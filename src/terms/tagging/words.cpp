#include "terms/tagging/words.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/text.h"

namespace forelink {
namespace {

/// From U+03B1 on.
constexpr std::array<std::string_view, 25> kGreekNames{
    "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",    "eta",  "theta", "iota",
    "kappa", "lambda", "mu",      "nu",    "xi",      "omicron", "pi",   "rho",   "sigma",
    "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",     "omega"};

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

struct Rewrite {
  std::string_view from;
  std::string_view to;
  /// Shorter words stay, since many of them are symbols.
  std::size_t shortest;
};

/// The first that fits wins.
constexpr std::array kPlurals{
    Rewrite{"ies", "y", 5},     Rewrite{"sses", "ss", 6},   Rewrite{"xes", "x", 6},
    Rewrite{"ches", "ch", 5},   Rewrite{"che", "ch", 4},    Rewrite{"shes", "sh", 6},
    Rewrite{"oses", "osis", 8}, Rewrite{"yses", "ysis", 7}, Rewrite{"uses", "us", 7},
    Rewrite{"omata", "oma", 8}, Rewrite{"ss", "ss", 0},     Rewrite{"us", "us", 0},
    Rewrite{"is", "is", 0},     Rewrite{"s", "", 4}};

constexpr std::array kBritishEndings{Rewrite{"our", "or", 5},    Rewrite{"tre", "ter", 5},
                                     Rewrite{"bre", "ber", 5},   Rewrite{"ise", "ize", 7},
                                     Rewrite{"ised", "ized", 7}, Rewrite{"ising", "izing", 8},
                                     Rewrite{"ogue", "og", 7},   Rewrite{"ence", "ense", 7}};

constexpr std::array kBritishParts{Rewrite{"ae", "e", 5}, Rewrite{"oe", "e", 6}, Rewrite{"sulph", "sulf", 6},
                                   Rewrite{"isation", "ization", 9}, Rewrite{"leuco", "leuko", 7},
                                   Rewrite{"oural", "oral", 7}, Rewrite{"aluminium", "aluminum", 9},
                                   Rewrite{"elling", "eling", 9}, Rewrite{"alling", "aling", 10},
                                   // Here the "oe" was no British spelling.
                                   Rewrite{"gastres", "gastroes", 9}, Rewrite{"angiedem", "angioedem", 9}};

void rewrite_ending(std::string& word, std::span<const Rewrite> rules) {
  for (const auto& [from, to, shortest] : rules) {
    if (word.size() < shortest || !word.ends_with(from)) continue;
    word.replace(word.size() - from.size(), from.size(), to);
    return;
  }
}

}  // namespace

std::string plain_form(std::string_view word) {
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
  for (const auto& [from, to, shortest] : kBritishParts) {
    if (form.size() < shortest) continue;
    for (auto at = form.find(from); at != std::string::npos; at = form.find(from, at + to.size()))
      form.replace(at, from.size(), to);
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

}  // namespace forelink
