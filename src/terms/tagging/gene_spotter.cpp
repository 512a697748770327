#include "terms/tagging/gene_spotter.h"

#include <algorithm>
#include <bit>

#include "base/text.h"
#include "terms/name_forms.h"

namespace forelink {
namespace {

constexpr std::size_t kMostSymbolTokens = 6;
constexpr std::size_t kMostNameTokens = 12;

class GeneSpotter {
 public:
  GeneSpotter(const GeneIndex& index, std::string_view text, std::span<const Token> tokens)
      : index_(&index), text_(text), tokens_(tokens) {}

  void run(std::vector<GeneSpot>& spots) const {
    for (std::size_t block = 0; block < tokens_.size(); block += kBlock) {
      for (auto starts = starts_from(block); starts != 0; starts &= starts - 1) {
        const std::size_t first = block + static_cast<std::size_t>(std::countr_zero(starts));
        if (spots.empty() || first >= spots.back().end) spot_at(first, spots);
      }
    }
  }

 private:
  static constexpr std::size_t kBlock = 63;

  /// Has a bit for each token of a block at which a gene may begin. It rules out most without a branch that
  /// could be mispredicted.
  [[nodiscard]] std::uint64_t starts_from(std::size_t block) const {
    std::uint64_t symbols = 0;
    std::uint64_t in_name = 0;
    std::uint64_t function_words = 0;
    std::uint64_t joined = 0;
    std::uint64_t spaced = 0;
    for (std::size_t k = std::min(tokens_.size(), block + kBlock + 1); k-- > block;) {
      const Token& token = tokens_[k];
      const auto push = [](std::uint64_t& bits, bool bit) { bits = (bits << 1U) + (bit ? 1 : 0); };
      push(symbols, token.capitals + (index_->may_be_whole(token) ? 2 : 0) +
                            (token.word_class == WordClass::kOther ? 1 : 0) >
                        1);
      push(in_name, index_->may_be_in_name(token));
      push(function_words,
           (token.word_class == WordClass::kFunction ? token.length : 0) > token.capitals + 1);
      push(joined, token.gap <= Gap::kHyphen);
      push(spaced, token.gap <= Gap::kSpace);
    }
    const std::uint64_t names = in_name & ~function_words & ((in_name & spaced) >> 1U);
    return (symbols | (joined >> 1U) | names) & ~(1ULL << kBlock);
  }

  void spot_at(std::size_t first, std::vector<GeneSpot>& spots) const {
    const Token& token = tokens_[first];
    if (token.gap == Gap::kNone) return;
    Match match;
    if (!token.is_number) match = symbol_at(first);
    if (index_->may_be_in_name(token)) {
      const Match name = name_at(first);
      const bool is_whole_name =
          name.spelling != nullptr && name.spelling->form <= GeneIndex::Form::kUsualName;
      if (name.end > match.end || (name.end == match.end && is_whole_name && token.capitals < 2))
        match = name;
    }
    if (match.spelling == nullptr) return;
    spots.push_back({first, match.end, match.spelling, words(first, match.end)});
    add_next_numbers(match, spots);
  }

  struct Match {
    std::size_t end = 0;
    const GeneIndex::Spelling* spelling = nullptr;
    /// The key without the last token.
    std::uint64_t stem = 0;
    bool is_name = false;
  };

  [[nodiscard]] std::string_view words(std::size_t first, std::size_t end) const {
    return text_.substr(tokens_[first].begin, tokens_[end - 1].end - tokens_[first].begin);
  }
  [[nodiscard]] std::string_view gap_before(std::size_t token) const {
    return text_.substr(tokens_[token - 1].end, tokens_[token].begin - tokens_[token - 1].end);
  }
  [[nodiscard]] bool ends_word(std::size_t end) const {
    return end == tokens_.size() || tokens_[end].gap != Gap::kNone;
  }

  /// A symbol goes on over a hyphen, and over a space to a number or a letter: "IL 6", "TNF alpha".
  [[nodiscard]] bool continues_symbol(std::size_t first, std::size_t next) const {
    if (next == tokens_.size() || tokens_[next].gap > Gap::kSpace) return false;
    const Token& token = tokens_[next];
    if (token.gap == Gap::kNone) return true;
    const std::string_view gap = gap_before(next);
    if (token.gap == Gap::kHyphen) return gap == "-" || gap == "\u2010" || gap == "\u2011" || gap == "\u2013";
    return gap == " " && tokens_[first].capitals > 0 &&
           (token.is_number || token.end - token.begin < token.length ||
            spells_greek_letter(words(next, next + 1)));
  }

  [[nodiscard]] Match symbol_from(std::size_t first, std::string_view beginning) const {
    Match best;
    std::uint64_t stem = 0;
    std::uint64_t key = symbol_key(beginning);
    for (std::size_t end = first + 1;; ++end) {
      if (const auto* found = ends_word(end) ? index_->find(key) : nullptr) best = {end, found, stem};
      if (end - first == kMostSymbolTokens || !continues_symbol(first, end)) return best;
      stem = tokens_[end - 1].is_number && tokens_[end].is_number ? (key * kHashPowers[1]) + ',' : key;
      key = symbol_key(words(end, end + 1), stem);
    }
  }

  [[nodiscard]] Match symbol_at(std::size_t first) const {
    const Token& token = tokens_[first];
    const bool is_alone = first + 1 == tokens_.size() || tokens_[first + 1].gap > Gap::kHyphen;
    if (is_alone && token.capitals < 2) {
      if (token.word_class != WordClass::kOther || token.length + token.capitals < 3) return {};
      // Most words are such, and their hash is their key.
      if (token.length > 2 && token.length == token.end - token.begin &&
          (token.capitals == 0 || is_capital(text_[token.begin]))) {
        const auto* found = index_->find(token.hash);
        return found != nullptr ? Match{first + 1, found} : Match{};
      }
    }
    const std::string_view word = words(first, first + 1);
    const Match whole = symbol_from(first, word);
    // The species or the phosphate of "hMLH1" and "pAkt".
    const bool has_prefix =
        word.size() > 2 && std::string_view("hmp").find(word[0]) != kNotFound && is_capital(word[1]);
    return whole.spelling == nullptr && has_prefix ? symbol_from(first, word.substr(1)) : whole;
  }

  [[nodiscard]] Match name_at(std::size_t first) const {
    Match best;
    std::uint64_t key = 0;
    for (std::size_t k = first; k < std::min(tokens_.size(), first + kMostNameTokens); ++k) {
      const Token& token = tokens_[k];
      const bool is_article = token.length == 1 && token.gap != Gap::kNone && text_[token.begin] == 'a';
      // "Protein c-Fos" is not protein C.
      const bool is_prefix = token.length == 1 && token.capitals == 0 && !token.is_number &&
                             token.gap == Gap::kSpace && k + 1 < tokens_.size() &&
                             tokens_[k + 1].gap == Gap::kHyphen;
      if (is_article || is_prefix ||
          (k > first &&
           (token.gap > Gap::kSpace || !index_->may_be_in_name(token) || text_[token.begin - 1] == '/')))
        break;
      const std::uint64_t own = name_key(token);
      if (own == 0 && token.word_class == WordClass::kFunction && (key == 0 || words(k, k + 1) != "of"))
        break;
      if (const auto* found = own != 0 && ends_word(k + 1) ? index_->find(key + own) : nullptr)
        best = {k + 1, found, key, true};
      key += own;
    }
    return best;
  }

  /// Adds the later genes of "BRCA1/2" and of "caspase-3, -8 and -9".
  void add_next_numbers(const Match& match, std::vector<GeneSpot>& spots) const {
    if (!tokens_[match.end - 1].is_number) return;
    for (std::size_t next = match.end; next < tokens_.size(); ++next) {
      if (next + 1 < tokens_.size() && (words(next, next + 1) == "and" || words(next, next + 1) == "or"))
        ++next;
      const std::string_view gap = gap_before(next);
      if (!tokens_[next].is_number || !ends_word(next + 1) || (gap != "/" && !gap.ends_with(" -"))) return;
      const auto* found = index_->find(match.is_name ? match.stem + name_key(tokens_[next])
                                                     : symbol_key(words(next, next + 1), match.stem));
      if (found == nullptr) return;
      spots.push_back({next, next + 1, found, spots.back().written});
    }
  }

  const GeneIndex* index_;
  std::string_view text_;
  std::span<const Token> tokens_;
};

}  // namespace

void spot_genes(const GeneIndex& index, std::string_view text, std::span<const Token> tokens,
                std::vector<GeneSpot>& spots) {
  spots.clear();
  GeneSpotter(index, text, tokens).run(spots);
}

}  // namespace forelink
