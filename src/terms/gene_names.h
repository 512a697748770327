#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "terms/name_forms.h"
#include "terms/term.h"

namespace forelink {

/// The symbols, aliases and full names of the bundled table of human genes. Threads may share it.
class GeneNames {
 public:
  struct Gene {
    std::string_view id;
    std::string_view symbol;
    /// The aliases are joined by "|".
    std::string_view aliases;
    std::string_view full_name;
  };

  /// The table is read on the first call.
  static const GeneNames& bundled();
  [[nodiscard]] const std::vector<Gene>& all() const { return genes_; }

  /// Makes the index of full names now, which otherwise waits for the first that is looked up.
  void prepare() const { static_cast<void>(with_full_name(1)); }

  // Each of these returns null unless exactly one gene fits.

  /// Takes a symbol in any case, and with any hyphens: "Trem-2".
  [[nodiscard]] const Gene* with_symbol(std::string_view symbol) const;
  /// An alias that only adds a number to the symbol, as "ApoE4" does, names a variant and fits no gene.
  [[nodiscard]] const Gene* with_alias(std::string_view alias) const;
  [[nodiscard]] const Gene* with_full_name(Signature name) const;

 private:
  GeneNames();

  std::string table_;
  std::vector<Gene> genes_;
  /// The symbols' hashes with their genes, sorted.
  std::vector<std::pair<std::uint64_t, const Gene*>> symbols_;
};

/// Returns the bundled gene that has just this symbol and id, as the tagger spells it, or null.
const GeneNames::Gene* bundled_gene(std::string_view symbol, std::string_view id);
/// The gene as an entry of a vocabulary.
Term entry_of_gene(const GeneNames::Gene& gene);

/// What papers call a well-known gene beside its official names: "progranulin" for GRN.
std::span<const std::string> usual_names(std::string_view symbol);

/// Returns "acetylcholinesterase" for "acetylcholinesterase (Cartwright blood group)".
std::string_view without_remark(std::string_view full_name);

/// Whether a gene's symbol mostly means something else, as "CAT" and "cAMP" do.
bool is_ambiguous_symbol(std::string_view symbol);

}  // namespace forelink
