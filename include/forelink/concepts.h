#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "forelink/dates.h"

namespace forelink {

/// A term with all the spellings that were joined into it.
struct Concept {
  std::string name;
  std::string id;
  std::vector<std::string> kinds;
  std::size_t papers = 0;
  /// The commonest comes first.
  std::vector<std::string> spellings;
};

struct ConceptOptions {
  /// Asks for the term with this spelling, synonym or id. Without it, all terms with several spellings are
  /// listed.
  std::optional<std::string> term = {};
  /// Uses only the papers up to this cut-off.
  std::optional<Month> until = {};
};

/// The user's correction of which spellings are one term. A study applies its decisions in order.
struct TermDecision {
  enum class Kind : std::uint8_t { kMerge = 0, kSplit = 1 };

  /// The number by which it is undone.
  std::int64_t number = 0;
  Kind kind = Kind::kMerge;
  /// A merge has the names of its terms, of which the first names the result. A split has the spellings that
  /// became a term of their own.
  std::vector<std::string> spellings;
};

}  // namespace forelink
