#pragma once

#include <cstdint>
#include <vector>

#include "study/database.h"
#include "study/identity.h"

namespace forelink {

/// Finds the few records that may share a PMID, a DOI or a title with another, so that the rest need not
/// be held in memory. It takes four bytes for each shared value.
class DuplicateFilter {
 public:
  explicit DuplicateFilter(const Database& database);
  [[nodiscard]] bool may_have_duplicate(const Identity& record) const;

 private:
  /// These hold the low 32 bits of the values that occur more than once, in ascending order.
  std::vector<std::uint32_t> pmids_;
  std::vector<std::uint32_t> dois_;
  std::vector<std::uint32_t> titles_;
};

}  // namespace forelink
