#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "read/paper.h"
#include "terms/tagging/gene_index.h"
#include "terms/tagging/senses.h"
#include "terms/tagging/tokens.h"
#include "terms/term.h"

namespace forelink {

/// How far the words of a mention and its context show that its term is meant. The values are stored.
enum class Certainty : std::uint8_t {
  kSure = 0,
  /// One plain word or a short acronym, which counts unless the corpus's indexers say otherwise.
  kOneWord = 1,
  /// An everyday word, or an ambiguous one without support, which counts only if they vouch for it.
  kEveryday = 2,
  /// An ambiguous word whose context shows another sense, as in "foot shock". It never counts.
  kOtherSense = 3,
};

inline constexpr std::uint32_t kNoMeaning = UINT32_MAX;

/// The spellings that the tagger looks for. It never changes, so threads may share it.
class Dictionary {
 public:
  /// Where a spelling comes from. If two spellings match alike, the earlier kind wins.
  enum class Origin : std::uint8_t { kStopList, kUser, kName, kShorthand, kSynonym, kVariant };

  struct Phrase {
    std::uint64_t key = 0;
    /// A phrase that must not be tagged has `kNoMeaning`.
    std::uint32_t term = kNoMeaning;
    Origin origin = Origin::kName;
    Certainty certainty = Certainty::kSure;
    std::uint8_t tokens = 0;
    std::uint8_t capitals = 0;
    /// Whether a mention needs the same number of capitals.
    bool is_acronym = false;
    /// A symbol of letters and digits, which some species write in lower case: "BRCA1", "Brca1".
    bool is_numbered = false;
    /// A symbol and one more word, as in "LIGHT Protein", which "light protein" does not mention.
    bool opens_with_symbol = false;
    /// Whether a mention may have a comma, as in "Diabetes Mellitus, Type 2".
    bool is_inverted = false;
    /// The letter that ends a name such as "Vitamin A" or "Cyclin G", or zero. The words "vitamin a" and
    /// "cycling" mention neither.
    char final_capital = 0;
    /// The sense that the context must support, if the spelling has several.
    SenseId sense = kUnambiguous;
  };

  struct Entry {
    std::uint64_t key = 0;
    std::uint32_t first = 0;
    std::uint16_t count = 0;
    /// Whether a longer phrase begins with this one.
    bool goes_on = false;
  };

  /// Which genes are looked for, if the terms have none.
  enum class Genes : std::uint8_t { kNone, kBundled };

  /// `extra` are the user's terms, which are always tagged; one with the name of another term adds its
  /// synonyms to that. `stop_list` holds phrases that never are.
  Dictionary(std::vector<Term> terms, std::span<const Term> extra, std::span<const std::string> stop_list,
             Genes genes = Genes::kNone);

  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
  /// Returns null if no phrase begins with the key.
  [[nodiscard]] const Entry* find(std::uint64_t key) const {
    if (!may_have(key)) return nullptr;
    const Entry& entry = table_[place_of(key)];
    return entry.key == key && key != 0 ? &entry : nullptr;
  }
  /// Returns false if no phrase is the one word or begins with the two. It also prefetches for `find`.
  [[nodiscard]] bool may_begin(std::uint64_t one, std::uint64_t two) const {
    const std::size_t is_phrase = may_have(~one) ? 1 : 0;
    const std::size_t begins = may_have(two) ? 1 : 0;
    __builtin_prefetch(&table_[first_place(one) * (is_phrase | begins)]);
    __builtin_prefetch(&table_[first_place(two) * begins]);
    return (is_phrase | begins) != 0;
  }
  /// The phrases are sorted by origin, and then by term.
  [[nodiscard]] std::span<const Phrase> phrases(const Entry& entry) const {
    return std::span(phrases_).subspan(entry.first, entry.count);
  }
  /// The genes have no phrases, but this index. It is null if there are none.
  [[nodiscard]] const GeneIndex* genes() const {
    return adds_genes_ ? &GeneIndex::bundled() : own_genes_ ? &own_genes_->index : nullptr;
  }
  [[nodiscard]] std::uint32_t term_of_gene(std::uint32_t gene) const {
    return adds_genes_ ? static_cast<std::uint32_t>(terms_.size()) + gene : gene_terms_[gene];
  }
  /// Whether the genes are the bundled ones. They are numbered after `terms`, which does not hold them.
  [[nodiscard]] bool adds_genes() const { return adds_genes_; }
  /// These two cover the bundled genes too.
  [[nodiscard]] std::size_t size() const {
    return terms_.size() + (adds_genes_ ? genes()->genes().size() : 0);
  }
  [[nodiscard]] GivenTerm spelling_of(std::uint32_t term) const;
  /// Changes with anything that could change a paper's tags.
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

 private:
  class Builder;
  /// The index of a vocabulary's own genes, with the texts that it views.
  struct OwnGenes {
    OwnGenes(std::span<const Term> terms, std::span<const std::uint32_t> chosen);

    std::vector<std::string> texts;
    std::vector<GeneNames::Gene> genes;
    GeneIndex index{{}};
  };
  static std::uint64_t mixed(std::uint64_t key) { return (key ^ (key >> 29U)) * 0xD6E8FEB86659FD93; }
  [[nodiscard]] std::size_t first_place(std::uint64_t key) const {
    return (mixed(key) >> 32U) & (table_.size() - 1);
  }
  /// The two bits that a key sets in its word of the filter.
  static std::uint64_t bits_of(std::uint64_t key) {
    return (1ULL << ((mixed(key) >> 20U) & 63U)) | (1ULL << ((mixed(key) >> 26U) & 63U));
  }
  [[nodiscard]] bool may_have(std::uint64_t key) const {
    return (filter_[first_place(key) / kPlacesPerWord] & bits_of(key)) == bits_of(key);
  }
  [[nodiscard]] std::size_t place_of(std::uint64_t key) const {
    auto place = first_place(key);
    while (table_[place].key != key && table_[place].key != 0) place = (place + 1) & (table_.size() - 1);
    return place;
  }

  std::vector<Term> terms_;
  std::vector<Phrase> phrases_;
  std::vector<Entry> table_;
  /// A Bloom filter that stays in the cache: the table's keys, and the complements of those of whole phrases.
  static constexpr std::size_t kPlacesPerWord = 16;
  std::vector<std::uint64_t> filter_;
  bool adds_genes_ = false;
  std::shared_ptr<const OwnGenes> own_genes_;
  std::vector<std::uint32_t> gene_terms_;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace forelink
