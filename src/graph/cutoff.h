#pragma once

#include <map>

#include "terms/corpus.h"

namespace forelink {

/// Counts papers by their dates, in order to find the last date with a real volume of them. Journals date
/// some papers ahead, and others only by the year. If the latest of those set the cut-off, every term would
/// look idle.
class PaperDates {
 public:
  PaperDates() = default;
  /// Counts the corpus's papers that have two terms or more.
  explicit PaperDates(const Corpus& corpus);

  void add(Month month, bool has_month, std::size_t papers = 1) {
    (has_month ? by_month_ : by_year_)[month] += papers;
  }

  /// Returns the last date that has at least two papers, and a tenth as many as is usual for the dates before
  /// it. Dates are months if most papers have one, and otherwise years. It is zero without any paper.
  [[nodiscard]] Month last_real() const;

 private:
  /// A paper that has only a year is under its December.
  std::map<Month, std::size_t> by_month_;
  std::map<Month, std::size_t> by_year_;
};

}  // namespace forelink
