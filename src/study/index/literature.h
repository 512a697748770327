#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/cache.h"
#include "study/index/segment.h"
#include "terms/corpus.h"

namespace forelink {

/// A corpus's terms without its papers.
struct CountedTerms {
  Corpus corpus;
  /// How many papers have each term.
  std::vector<std::uint32_t> papers;
};

/// The papers of a vast study up to a date, as each term's list of papers. It maps those lists, and so holds
/// no paper in memory. Threads may share one.
class Literature {
 public:
  /// Concepts and the usage of words are learned only from the papers up to `learned_by`.
  Literature(const Context& context, const Store& store, Month until, Month learned_by);

  [[nodiscard]] Month until() const { return until_; }
  [[nodiscard]] const std::vector<IndexSegment>& segments() const { return segments_; }
  /// What is computed from it may be kept here.
  [[nodiscard]] const Cache& cache() const { return cache_; }
  /// This takes a moment even if they are cached, so only a caller that needs their names reads them.
  [[nodiscard]] CountedTerms read_terms(const Context& context, const Store& store) const;
  [[nodiscard]] std::size_t term_count() const { return keys_.rows(); }

  /// Fills `papers` with those of a segment that have one of the terms and are numbered below `end`,
  /// ascending.
  void find_papers(const IndexSegment& segment, std::span<const std::uint32_t> terms, std::uint32_t end,
                   std::vector<std::uint32_t>& papers) const;

  [[nodiscard]] bool has_papers(std::span<const std::uint32_t> terms, Month until) const;

  /// Calls `visit(term, papers)` for each term with its papers in the segment, on all threads.
  void visit_terms(
      const Context& context, const IndexSegment& segment,
      const std::function<void(std::uint32_t term, std::span<const std::uint32_t> papers)>& visit) const;

 private:
  /// Forms the terms, and fills in their keys.
  CountedTerms make_terms(const Context& context, const Store& store, SparsityPattern& keys) const;

  Month until_;
  Month learned_by_;
  std::vector<IndexSegment> segments_;
  Cache cache_;
  /// Each term has a row of the `IndexKey`s that count as a mention of it.
  SparsityPattern keys_;
};

/// Counts the papers of each month that have all the `wanted` flags of `IndexSegment` and none of the
/// `unwanted`.
std::map<Month, std::size_t> count_by_month(std::span<const IndexSegment> segments, std::uint32_t wanted = 0,
                                            std::uint32_t unwanted = IndexSegment::kIsPart);

/// Says for each record whether it belongs to a paper up to that month.
std::vector<bool> records_in_use(std::span<const IndexSegment> segments, Month until);

}  // namespace forelink
