#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "forelink/context.h"
#include "study/identity.h"
#include "study/store.h"
#include "terms/corpus.h"

namespace forelink {

struct ScannedPaper {
  Month month = 0;
  /// A paper that has only a year has December for its month.
  bool has_month = false;
  /// The paper's terms, as ascending indices into the corpus's. A paper with too many has none.
  std::span<const std::uint32_t> terms;
  std::span<const std::uint32_t> records;
  /// A hash that orders papers that are otherwise alike.
  std::uint64_t tie_breaker = 0;
  /// The text is empty unless texts were asked for.
  std::string text;
  /// Whether it is only one statement of a paper that has too many terms.
  bool is_part = false;
};

struct ScanOptions {
  Month until = kEndOfTime;
  /// The dictionary, the concepts and the usage of words are learned only from the papers up to this month.
  Month learned_by = kEndOfTime;
  Texts texts = Texts::kWithout;
  /// Whether the papers wait on disk while their terms are settled. Only the terms, and records that may be
  /// duplicates, are then held.
  bool spills = false;
  /// This is told of each record that joins a paper in use.
  std::function<void(JoinedBy)> on_join = {};
};

/// Visits each paper that has a date and is not retracted, in no order, and returns the corpus with its terms
/// and counts but without its papers.
Corpus scan_papers(const Context& context, const Store& store, const ScanOptions& options,
                   const std::function<void(ScannedPaper&)>& visit);

}  // namespace forelink
