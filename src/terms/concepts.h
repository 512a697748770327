#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "terms/abbreviations.h"
#include "terms/term.h"

// Joins the terms that name one thing. docs/concepts.md has the rules.

namespace forelink {

/// Raise this whenever the same papers would give other terms, or a text other symbols. Studies then read
/// their texts again, and train their models again.
inline constexpr std::uint64_t kConceptsVersion = 2;

/// A term before any is joined: the spellings of one vocabulary entry, or of one `plain_name`.
struct ConceptMember {
  /// When papers first used the term.
  enum class Use : std::uint8_t { kByCutoff, kLater, kOnlyInDecision };

  Term term;
  bool has_entry = false;
  Use use = Use::kByCutoff;
  /// No rule joins such a term, though the user may.
  bool stays_apart = false;
  /// How many papers up to the cut-off have it.
  std::size_t papers = 0;
};

/// What a symbol in a text stands for.
struct SymbolSense {
  /// The member that leads the concept, or `kNoConcept`.
  std::uint32_t leader = kNoConcept;
  /// The spellings of one symbol, such as "Aβ" and "Abeta", share this.
  Signature signature = 0;
  /// Whether it counts even if few of the papers with the symbol have the concept otherwise.
  bool is_unmistakable = false;
};

struct Concepts {
  /// For each member, the one that gives its concept a key and a name.
  std::vector<std::uint32_t> leaders;
  /// There is one for each `SymbolUse`.
  std::vector<SymbolSense> senses;
};

/// Finds the concepts, and adds to each leader's term what its other members know. Each of `merges` lists
/// members that the user has joined; the first names the concept.
///
/// Members that papers used only after the cut-off may join a concept, but never lead it or unite two. So a
/// concept has the same leader with and without them.
Concepts join_concepts(std::span<ConceptMember> members, std::span<const SymbolUse> symbols,
                       std::span<const std::vector<std::uint32_t>> merges);

}  // namespace forelink
