#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/spool.h"
#include "forelink/context.h"

namespace forelink {

/// Counts the links in a stream of papers without building their graph. The papers are spooled to disk, and
/// read again for each range of terms whose partners fit in memory.
class LinkCounter {
 public:
  /// It exceeds `memory` only where that would otherwise take very many passes.
  explicit LinkCounter(std::size_t memory = std::size_t{16} << 20U) : memory_(memory) {}

  /// The terms ascend.
  void add(std::span<const std::uint32_t> terms);

  [[nodiscard]] std::size_t linked_terms() const;
  std::size_t links(const Context& context);

 private:
  /// A term's higher-numbered partners are stored as a bitmap, or as a list with repeats if that is shorter.
  [[nodiscard]] std::size_t bitmap_words(std::size_t term) const {
    return ((is_linked_.size() - term) / 32) + 1;
  }
  [[nodiscard]] bool has_bitmap(std::size_t term) const { return bitmap_words(term) < partners_[term]; }
  [[nodiscard]] std::size_t words(std::size_t term) const {
    return has_bitmap(term) ? bitmap_words(term) : partners_[term];
  }
  std::size_t links_from(std::size_t begin, std::size_t end);

  std::size_t memory_;
  Spool papers_;
  std::size_t paper_count_ = 0;
  std::vector<bool> is_linked_;
  /// For each term, this counts the higher-numbered terms in its papers, with repeats.
  std::vector<std::size_t> partners_;
};

}  // namespace forelink
