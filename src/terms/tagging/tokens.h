#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "terms/tagging/words.h"

namespace forelink {

/// What lies between a token and the one before, from the tightest to the widest.
enum class Gap : std::uint8_t {
  /// The two are one word: "IL|6", "TNF|α".
  kNone,
  kHyphen,
  kSpace,
  kComma,
  /// The end of a clause, which no name crosses.
  kBreak,
};

/// A run of letters, a run of digits, or a Greek letter.
struct Token {
  /// A polynomial hash of its plain form.
  std::uint64_t hash = 0;
  /// Positions are in bytes.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// The length of the plain form, capped at 255.
  std::uint8_t length = 0;
  std::uint8_t capitals = 0;
  WordClass word_class = WordClass::kOther;
  bool is_number = false;
  Gap gap = Gap::kBreak;
};

inline constexpr auto kHashPowers = [] {
  std::array<std::uint64_t, 256> powers{1};
  for (std::size_t k = 1; k < powers.size(); ++k) powers[k] = powers[k - 1] * 0x9E3779B97F4A7C15;
  return powers;
}();

/// The key of a phrase that goes on with `next`. It is the hash of the plain forms run together, so that
/// hyphens and spaces do not count, except between two numbers.
inline std::uint64_t extend_key(std::uint64_t key, const Token& last, const Token& next) {
  if (last.is_number && next.is_number) key = (key * kHashPowers[1]) + ',';
  return (key * kHashPowers[next.length]) + next.hash;
}

std::uint64_t key_of(std::span<const Token> phrase);

/// Cuts text into tokens. It remembers the words that it has met, so each thread needs its own.
class Tokenizer {
 public:
  /// Returns the tokens, which last until the next call. The "s" of a possessive joins the token before it.
  std::vector<Token>& tokens(std::string_view text);

 private:
  struct alignas(32) Known {
    std::uint64_t spelling = 0;
    Token token;
  };
  void cut(std::string_view text);
  Known& place_of(std::uint64_t spelling) { return known_[spelling & (known_.size() - 1)]; }
  void grow();

  /// It grows with the words that it has had to learn, so that a short job stays cheap.
  std::vector<Known> known_{64};
  std::size_t misses_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace forelink
