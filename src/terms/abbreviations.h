#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "terms/gene_names.h"
#include "terms/name_forms.h"
#include "terms/text_symbols.h"

namespace forelink {

inline constexpr std::uint32_t kNoConcept = UINT32_MAX;

/// A symbol with one long form, or with none, and how many papers up to the cut-off have it so.
struct SymbolUse : TextSymbol {
  std::size_t papers = 0;
};

/// What a corpus's definitions say that its abbreviations stand for.
class Abbreviations {
 public:
  /// Returns the concept that a long form names, or `kNoConcept`.
  using Resolver = std::function<std::uint32_t(std::string_view long_form)>;

  struct Meaning {
    /// Whether at least nine in ten of the definitions agree with the commonest one.
    bool is_single = false;
    /// The concept that the commonest definition names.
    std::uint32_t named = kNoConcept;
    /// The gene that has the abbreviation for its symbol, if the definitions describe that gene.
    const GeneNames::Gene* gene = nullptr;
    /// The words of the commonest definition.
    std::vector<std::uint64_t> words;
  };

  Abbreviations(std::span<const SymbolUse> uses, NameForms& forms, const Resolver& resolve);

  /// Returns null if no paper defines the symbol.
  [[nodiscard]] const Meaning* find(Signature symbol) const;
  [[nodiscard]] const std::map<Signature, Meaning>& all() const { return meanings_; }

 private:
  std::map<Signature, Meaning> meanings_;
};

/// Whether two names are wordings of one thing: the longer has at least three in four of the shorter's
/// `NameForms::words`.
bool are_worded_alike(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b);

/// Whether a gene's symbol is too long and particular to stand for anything else, as "TREM2" is.
bool is_unmistakable_symbol(std::string_view symbol);

}  // namespace forelink
