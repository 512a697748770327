#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "terms/term.h"

namespace forelink {

/// Finds the terms of papers that bring none: the words and phrases that several of them are about.
class PhraseMiner {
 public:
  /// Takes a `paper_text`. If there are very many, it keeps a sample that does not depend on their order.
  void add(std::string_view text);
  [[nodiscard]] std::vector<Term> terms() const;

 private:
  /// The sample is the texts with the lowest hashes.
  std::map<std::uint64_t, std::string> texts_;
};

}  // namespace forelink
