#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "forelink/dates.h"
#include "study/identity.h"
#include "study/store.h"

// What can be said of a study without working out its papers' terms, which takes most of the time of a load.

namespace forelink {

struct PaperCensus {
  /// These two cover the papers in use.
  std::map<Month, std::size_t> papers_by_month;
  std::map<JoinedBy, std::size_t> joins;
  std::size_t records_left_out = 0;
};

PaperCensus count_papers(const Store& store);

/// Keeps counts that depend on the terms, unless the study is so small that counting again takes no time.
void save_term_counts(const Store& store, std::span<const std::uint64_t> counts);
/// Returns those counts if only a few records have been read since, and nothing else has changed.
std::vector<std::uint64_t> recent_term_counts(const Store& store);

}  // namespace forelink
