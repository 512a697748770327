#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/gaps.h"
#include "base/packer.h"
#include "compute/matrix.h"
#include "study/store.h"
#include "terms/tagging/mention.h"

namespace forelink {

/// A spelling, as a paper's own term or as a tag of some certainty. The index lists the papers of each. It
/// knows nothing of concepts, which depend on the cut-off.
struct IndexKey {
  static constexpr std::uint32_t kPerSpelling = 5;

  std::uint32_t spelling = 0;
  /// This is absent for the paper's own term.
  std::optional<Certainty> certainty;

  [[nodiscard]] std::uint32_t packed() const {
    return (spelling * kPerSpelling) + (certainty ? static_cast<std::uint32_t>(*certainty) + 1 : 0);
  }
  static IndexKey unpack(std::uint32_t key) {
    const std::uint32_t kind = key % kPerSpelling;
    return {key / kPerSpelling, kind > 0 ? std::optional(static_cast<Certainty>(kind - 1)) : std::nullopt};
  }
};

/// The inverted index of a run of records. Its papers are numbered by date, so that those up to a cut-off
/// come first.
struct IndexSegment {
  // The bits of `flags`.
  static constexpr std::uint8_t kHasMonth = 1;
  static constexpr std::uint8_t kHasOwnTerms = 2;
  /// It has two spellings or more.
  static constexpr std::uint8_t kLinks = 4;
  /// It has too many terms, and so is listed under none.
  static constexpr std::uint8_t kIsOverfull = 8;
  /// It is only one statement of such a paper.
  static constexpr std::uint8_t kIsPart = 16;
  static constexpr std::uint8_t kHasNoTerms = 32;

  /// The papers of one month that have the same flags.
  struct Run {
    Month month = 0;
    std::uint32_t flags = 0;
    /// The number of the paper after them.
    std::uint32_t end = 0;
  };

  [[nodiscard]] std::uint32_t papers_until(Month month) const {
    const auto after = std::ranges::upper_bound(runs, month, {}, &Run::month);
    return after == runs.begin() ? 0 : (after - 1)->end;
  }
  [[nodiscard]] const Run& run_of(std::uint32_t paper) const {
    return *std::ranges::upper_bound(runs, paper, {}, &Run::end);
  }
  /// Returns the gaps of the key's papers.
  [[nodiscard]] std::span<const std::byte> papers_of(std::uint32_t key) const {
    const auto found = std::ranges::lower_bound(keys, key);
    return found != keys.end() && *found == key ? papers_at(static_cast<std::size_t>(found - keys.begin()))
                                                : std::span<const std::byte>();
  }
  [[nodiscard]] std::span<const std::byte> papers_at(std::size_t place) const {
    return std::span(gaps).subspan(starts[place], starts[place + 1] - starts[place]);
  }

  std::vector<Run> runs;
  /// Each paper's first record, and a hash that orders papers which are otherwise alike.
  FlatArray<std::uint32_t> records;
  FlatArray<std::uint32_t> tie_breakers;
  /// A paper with each of its further records, sorted.
  std::vector<Pair> more_records;
  /// The keys that have papers, ascending, and where the papers of each begin in `gaps`.
  FlatArray<std::uint32_t> keys;
  FlatArray<std::uint32_t> starts;
  FlatArray<std::byte> gaps;
  /// The records that are retracted or have no date.
  std::size_t left_out = 0;
};
FORELINK_PACK(IndexSegment, runs, records, tie_breakers, more_records, keys, starts, gaps, left_out)

/// Returns the index of all the study's papers. Each segment stays in the cache until one of its own records
/// changes. Records that describe one paper are joined as they were by `until`.
std::vector<IndexSegment> load_segments(const Context& context, const Store& store, Month until);

}  // namespace forelink
