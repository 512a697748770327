#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "terms/text_vectors.h"

namespace forelink {

/// An LSI space into which any text can be folded later.
struct TextSpace {
  TextSpace() = default;
  TextSpace(const Context& context, std::span<const std::string> texts, std::size_t rank, std::uint64_t seed);

  /// A vector of `basis.columns()` and length 1 for each text, or zeros if it has no known word.
  [[nodiscard]] Matrix fold_in(const Context& context, std::span<const std::string> texts) const;

  /// A row for each word, by ascending hash: the hash in four pieces of 16 bits, and the word's IDF.
  Matrix words;
  /// Each word has a row. Columns beyond the texts' own rank are zero.
  Matrix basis;
};

}  // namespace forelink
