#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "terms/concepts.h"

namespace forelink {

/// Decides which of the symbols in the texts count as mentions of their concepts. A symbol that a paper does
/// not define counts only if the papers that use it often have the concept in another way too.
class CorpusSymbols {
 public:
  using Numbers = std::span<const std::uint32_t>;

  /// The numbers of symbols are places in this list.
  std::vector<SymbolUse>& uses() { return uses_; }
  /// Takes a sense for each use, whose `leader` is a term's number.
  void set_senses(std::vector<SymbolSense> senses) { senses_ = std::move(senses); }
  /// `terms` are those that the paper has without its symbols, ascending.
  void learn(Numbers symbols, Numbers terms);
  /// Drops the senses that do not count.
  void settle();
  /// Returns `kNoConcept` for a symbol that does not count.
  [[nodiscard]] std::uint32_t term_of(std::uint32_t symbol) const { return senses_[symbol].leader; }

 private:
  struct Support {
    std::size_t papers = 0;
    std::size_t with_concept = 0;
  };

  std::vector<SymbolUse> uses_;
  std::vector<SymbolSense> senses_;
  std::unordered_map<Signature, Support> support_;
};

}  // namespace forelink
