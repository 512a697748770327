#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace forelink {

/// These are in the order of Unicode, from U+03B1 on.
inline constexpr std::array<std::string_view, 25> kGreekNames{
    "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",    "eta",  "theta", "iota",
    "kappa", "lambda", "mu",      "nu",    "xi",      "omicron", "pi",   "rho",   "sigma",
    "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",     "omega"};

/// The form in which the tagger compares a word: in lower case, singular and American, without accents, and
/// with Greek letters spelled out and small Roman numerals as digits. It need not be a word itself.
std::string plain_form(std::string_view word);

/// The plain forms of a name's words, run together. Symbols, which have no five letters in a row, only lose
/// their case and a hyphen before a number: "GNAS" is no plural.
std::string plain_name(std::string_view name);

/// The part that a word plays in ordinary English, whatever a vocabulary says.
enum class WordClass : std::uint8_t {
  kOther,
  /// "of", "which": no name begins or ends with one.
  kFunction,
  /// "will", "lead", "role": the name of a term that papers mostly use in another sense, or in passing.
  kEveryday,
  /// "significant", "increase": part of any paper's prose, and of no mined phrase.
  kProse,
};

/// The word must be a `plain_form`.
WordClass word_class(const std::string& form);

/// Whether capitals such as "CI" or "III" are mostly statistics or numerals.
bool is_everyday_acronym(std::string_view name);

}  // namespace forelink
