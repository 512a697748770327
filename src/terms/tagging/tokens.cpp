#include "terms/tagging/tokens.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "base/hash.h"
#include "base/text.h"

namespace forelink {
namespace {

// What a character is. The first three make tokens; the rest are summed up over a gap.
constexpr unsigned kLetter = 1;
constexpr unsigned kDigit = 2;
constexpr unsigned kGreek = 4;
constexpr unsigned kBlank = 8;
constexpr unsigned kDash = 16;
constexpr unsigned kComma = 32;
constexpr unsigned kOpening = 64;
constexpr unsigned kPeriod = 128;
constexpr unsigned kStop = 256;
constexpr unsigned kApostrophe = 512;
constexpr unsigned kSlash = 1024;
constexpr unsigned kMark = 2048;
constexpr unsigned kWide = 4096;

constexpr auto kAscii = [] {
  std::array<std::uint16_t, 256> kinds{};
  for (std::size_t c = 0; c < kinds.size(); ++c) {
    const auto own = static_cast<char>(c);
    kinds[c] = c >= 0x80 ? kWide : is_letter(own) ? kLetter : is_digit(own) ? kDigit : kStop;
  }
  for (const auto& [characters, kind] : {std::pair<std::string_view, unsigned>(" \t", kBlank),
                                         {"-_", kDash},
                                         {",", kComma},
                                         {"([{", kOpening},
                                         {".:", kPeriod},
                                         {"'`", kApostrophe},
                                         {"/", kSlash},
                                         {")]}+", kMark}}) {
    for (const char c : characters) kinds[static_cast<unsigned char>(c)] = static_cast<std::uint16_t>(kind);
  }
  return kinds;
}();

struct Character {
  unsigned kind;
  std::size_t size;
};

Character wide_character(std::string_view text) {
  std::int32_t code = 0;
  const auto read = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (read <= 0) return {kStop, 1};
  const auto size = static_cast<std::size_t>(read);
  const auto category = utf8proc_category(code);
  if ((code >= 0x391 && code <= 0x3C9) || code == 0xB5) return {kGreek, size};
  if (code == 0x2019 || code == 0x2032) return {kApostrophe, size};
  if (code == 0x2014) return {kStop, size};
  if (category == UTF8PROC_CATEGORY_PD || code == 0x2212) return {kDash, size};
  if (category == UTF8PROC_CATEGORY_ZS) return {kBlank, size};
  if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ME) return {kLetter, size};
  if (category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO) return {kDigit, size};
  return {category == UTF8PROC_CATEGORY_PO ? kStop : kMark, size};
}

inline Character character_at(std::string_view text, std::size_t at) {
  const unsigned kind = kAscii[static_cast<unsigned char>(text[at])];
  return kind != kWide ? Character{kind, 1} : wide_character(text.substr(at));
}

struct PlainWord {
  std::size_t size = 0;
  std::uint64_t hash = 0;
};

/// The ASCII letters that 16 bytes begin with, found eight at a time and without a branch.
PlainWord plain_word_at(const char* bytes) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  std::array<std::uint64_t, 2> halves{};
  std::memcpy(halves.data(), bytes, sizeof(halves));
  PlainWord word;
  std::uint64_t goes_on = UINT64_MAX;
  for (const std::uint64_t half : halves) {
    const std::uint64_t lower = (half | (0x20 * kOnes)) & (0x7F * kOnes);
    const std::uint64_t is_letter =
        (lower + ((0x80 - 'a') * kOnes)) & ~(lower + ((0x7F - 'z') * kOnes)) & ~half;
    const std::uint64_t others = ~is_letter & (0x80 * kOnes);
    const std::uint64_t kept = (((others & -others) >> 7U) - 1) & goes_on;
    word.size += static_cast<std::size_t>(std::countr_one(kept)) / 8;
    word.hash = (word.hash ^ (half & kept)) * 0xD6E8FEB86659FD93;
    word.hash ^= word.hash >> 32U;
    goes_on = others == 0 ? goes_on : 0;
  }
  return word;
}

Token token_of(std::string_view word) {
  word = word.substr(0, std::min({word.find_first_of("'`"), word.find("\u2019"), word.find("\u2032")}));
  const std::string form = plain_form(word);
  Token token;
  for (const char c : form) token.hash = (token.hash * kHashPowers[1]) + static_cast<unsigned char>(c);
  token.length = static_cast<std::uint8_t>(std::min<std::size_t>(form.size(), UINT8_MAX));
  token.capitals = static_cast<std::uint8_t>(std::ranges::count_if(word.substr(0, UINT8_MAX), is_capital));
  token.word_class = word_class(form);
  token.is_number = !form.empty() && is_digit(form[0]);
  if (token.is_number) token.capitals = 0;
  return token;
}

Gap gap_of(unsigned kinds, std::size_t size) {
  if (kinds == kBlank) return Gap::kSpace;
  if (kinds == 0) return Gap::kNone;
  if ((kinds & kStop) != 0) return Gap::kBreak;
  if ((kinds & kBlank) == 0) return (kinds & (kSlash | kPeriod)) != 0 ? Gap::kSpace : Gap::kHyphen;
  if ((kinds & (kOpening | kPeriod)) != 0 || ((kinds & kDash) != 0 && size > 2)) return Gap::kBreak;
  return (kinds & kComma) != 0 ? Gap::kComma : Gap::kSpace;
}

}  // namespace

std::uint64_t key_of(std::span<const Token> phrase) {
  std::uint64_t key = phrase.empty() ? 0 : phrase[0].hash;
  for (std::size_t k = 1; k < phrase.size(); ++k) key = extend_key(key, phrase[k - 1], phrase[k]);
  return key;
}

/// Leaves each token with the hash of its spelling. Looking them up afterwards hides the wait for memory.
void Tokenizer::cut(std::string_view text) {
  tokens_.clear();
  unsigned between = kStop;
  std::size_t last_end = 0;
  const auto add = [&](std::uint64_t hash, std::size_t begin, std::size_t end, Gap gap) {
    __builtin_prefetch(&place_of(hash));
    Token& token = tokens_.emplace_back();
    token.hash = hash;
    token.begin = static_cast<std::uint32_t>(begin);
    token.end = static_cast<std::uint32_t>(end);
    token.gap = gap;
  };
  for (std::size_t at = 0; at < text.size();) {
    // Most tokens are a short word after one space.
    if (between == 0 && text[at] == ' ' && at + 17 < text.size()) {
      const auto [size, hash] = plain_word_at(&text[at + 1]);
      if (size > 0 && size < 16 && static_cast<unsigned char>(text[at + 1 + size]) < 0x80) {
        last_end = at + 1 + size;
        add(hash, at + 1, last_end, Gap::kSpace);
        at = last_end;
        continue;
      }
    }
    const std::size_t begin = at;
    const auto [kind, size] = character_at(text, at);
    at += size;
    if (kind > kGreek) {
      between |= kind;
      continue;
    }
    while (at < text.size() && kAscii[static_cast<unsigned char>(text[at])] == kind) ++at;
    while (kind != kGreek && at < text.size()) {
      const Character next = character_at(text, at);
      if (next.kind != kind) break;
      at += next.size;
    }
    const std::string_view word = text.substr(begin, at - begin);
    if (between == kApostrophe && (word == "s" || word == "S")) {
      tokens_.back().end = static_cast<std::uint32_t>(at);
    } else {
      // As in "E. coli".
      const bool after_initial = between == (kPeriod | kBlank) && last_end - tokens_.back().begin == 1 &&
                                 is_capital(text[last_end - 1]) && is_letter(word[0]) && !is_capital(word[0]);
      add(hash_text(word), begin, at, after_initial ? Gap::kSpace : gap_of(between, begin - last_end));
    }
    between = 0;
    last_end = at;
  }
}

void Tokenizer::grow() {
  for (const Known& each : std::exchange(known_, std::vector<Known>(4 * known_.size()))) {
    if (each.spelling != 0) place_of(each.spelling) = each;
  }
}

std::vector<Token>& Tokenizer::tokens(std::string_view text) {
  constexpr std::size_t kMostKnown = std::size_t{1} << 16U;
  if (known_.size() < kMostKnown && 2 * misses_ > known_.size()) grow();
  cut(text);
  for (Token& token : tokens_) {
    Known& known = place_of(token.hash);
    if (known.spelling != token.hash) {
      known = {token.hash, token_of(text.substr(token.begin, token.end - token.begin))};
      ++misses_;
    }
    const Token& word = known.token;
    token = {word.hash,     token.begin,     token.end,      word.length,
             word.capitals, word.word_class, word.is_number, token.gap};
  }
  return tokens_;
}

}  // namespace forelink
