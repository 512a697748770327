#pragma once

#include <cstdint>
#include <vector>

#include "study/database.h"
#include "study/identity.h"

namespace forelink {

/// Tells the few records that may share a PMID, a DOI or a title with another from the many that cannot, in
/// four bytes for each of those.
class Rivals {
 public:
  explicit Rivals(const Database& database);
  [[nodiscard]] bool may_have_one(const Identity& record) const;

 private:
  /// The low halves of the values that occur twice, ascending.
  std::vector<std::uint32_t> pmids_;
  std::vector<std::uint32_t> dois_;
  std::vector<std::uint32_t> titles_;
};

}  // namespace forelink
