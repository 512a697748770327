#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "terms/gene_names.h"
#include "terms/tagging/tokens.h"

namespace forelink {

/// The key of a symbol that goes on with `more`. Case and hyphens do not count, and a Greek letter counts as
/// its initial, so "IFN-gamma" has the key of "IFNG".
std::uint64_t symbol_key(std::string_view more, std::uint64_t key = 0);

/// Where the first Greek letter is, written out or not, or `kNotFound`.
std::size_t find_greek_letter(std::string_view symbol);

/// What a word adds to the key of a full name. The key is a sum, so "dopamine D2 receptor" has that of
/// "dopamine receptor D2". Words such as "of" and "subunit" add nothing.
std::uint64_t name_key(const Token& word);

/// The ways in which texts may spell the genes of a list. It never changes, so threads may share it.
class GeneIndex {
 public:
  enum class Form : std::uint8_t {
    kSymbol,
    kAlias,
    /// This and `kUsualName` are from data/senses/gene_names.tsv.
    kUsualAlias,
    kName,
    kUsualName,
    /// "Thrombin" of "coagulation factor II, thrombin".
    kPartOfName,
    /// "Estrogen receptor" of "estrogen receptor 1".
    kNameWithoutNumber,
  };

  struct Spelling {
    std::uint64_t key = 0;
    std::string_view text;
    /// The gene's place in the list.
    std::uint32_t gene = 0;
    std::uint32_t next = 0;
    Form form = Form::kSymbol;
  };

  /// It views the genes, which must outlive it.
  explicit GeneIndex(std::span<const GeneNames::Gene> genes);
  /// The index of `GeneNames::bundled`, which is made on the first call.
  static const GeneIndex& bundled();

  [[nodiscard]] std::span<const GeneNames::Gene> genes() const { return genes_; }
  /// The hashes of the tokens of a gene's full name, without those that add nothing to its key.
  [[nodiscard]] std::span<const std::uint64_t> name_words(std::uint32_t gene) const {
    return std::span(words_).subspan(word_starts_[gene], word_starts_[gene + 1] - word_starts_[gene]);
  }

  /// Returns the first spelling with the key, or null.
  [[nodiscard]] const Spelling* find(std::uint64_t key) const {
    return may_have(key) ? first_from(heads_[place_of(key) & (heads_.size() - 1)], key) : nullptr;
  }
  /// Returns the next spelling with the same key, or null. Each gene has at most one.
  [[nodiscard]] const Spelling* after(const Spelling& spelling) const {
    return first_from(spelling.next, spelling.key);
  }
  /// Returns false if no full name has the word.
  [[nodiscard]] bool may_be_in_name(const Token& word) const {
    return has_bits(word.hash, name_bits_of(word.hash));
  }
  /// Returns false if the word alone, in lower case, spells no gene.
  [[nodiscard]] bool may_be_whole(const Token& word) const { return may_have(word.hash); }

 private:
  static std::size_t place_of(std::uint64_t key) {
    return ((key ^ (key >> 29U)) * 0xD6E8FEB86659FD93) >> 32U;
  }
  static std::uint64_t bits_of(std::uint64_t key) {
    return (1ULL << (place_of(key) >> 26U)) | (1ULL << ((place_of(key) >> 20U) & 63U));
  }
  static std::uint64_t name_bits_of(std::uint64_t key) { return std::rotl(bits_of(key), 17); }
  [[nodiscard]] bool has_bits(std::uint64_t key, std::uint64_t bits) const {
    return (filter_[place_of(key) & (filter_.size() - 1)] & bits) == bits;
  }
  [[nodiscard]] bool may_have(std::uint64_t key) const { return has_bits(key, bits_of(key)); }
  void set_bits(std::uint64_t key, std::uint64_t bits) {
    filter_[place_of(key) & (filter_.size() - 1)] |= bits;
  }
  [[nodiscard]] const Spelling* first_from(std::uint32_t place, std::uint64_t key) const;
  void add(const Spelling& spelling);
  void add_name(std::string_view name, std::span<const Token> words, std::uint32_t gene, Form form);
  void add_full_name(std::uint32_t gene, Tokenizer& tokenizer);

  std::span<const GeneNames::Gene> genes_;
  /// Those whose keys fall on one place are chained, from `heads_`. The first stands for the end of a chain.
  std::vector<Spelling> spellings_{1};
  std::vector<std::uint32_t> heads_;
  /// A Bloom filter of the keys, and with other bits of the names' words.
  std::vector<std::uint64_t> filter_;
  std::vector<std::uint64_t> words_;
  std::vector<std::uint32_t> word_starts_{0};
};

}  // namespace forelink
