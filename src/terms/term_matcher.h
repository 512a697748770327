#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "terms/term.h"

namespace forelink {

/// Finds a term of one study among the terms of another, which may have had another vocabulary or none. The
/// terms must outlive it.
class TermMatcher {
 public:
  explicit TermMatcher(std::span<const Term> terms);

  /// Returns the terms that mean the same, in ascending order: those with its id, and those that the papers
  /// spell like it or like one of its synonyms. Failing these, it returns the one term that lists its name as
  /// a synonym. Two different ids from one database never match, unless the names are identical.
  [[nodiscard]] std::vector<std::uint32_t> same_as(const Term& term) const;

 private:
  using Lookup = std::unordered_map<std::string, std::vector<std::uint32_t>>;

  std::span<const Term> terms_;
  Lookup by_id_;
  Lookup by_name_;
  Lookup by_synonym_;
};

}  // namespace forelink
