#pragma once

#include <ostream>

#include "forelink/screen.h"
#include "output/rows.h"
#include "screen/review.h"

namespace forelink {

/// One list of a screening's papers. docs/screening.md has the columns, which are stable.
class ScreenListing {
 public:
  /// The screening must outlive it.
  ScreenListing(const Screening& screening, ScreenList list, std::size_t top);

  /// They are the same for every batch of one pile, so that one batch can be pasted under another.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] Json rows() const;
  void write(std::ostream& out, Format format) const;

 private:
  [[nodiscard]] Fields own_fields(const PaperRecord& paper, const PileEntry& entry,
                                  const ScreenedPaper& ranked, std::size_t rank) const;
  [[nodiscard]] Json row(std::size_t k) const;
  void write_table(std::ostream& out) const;
  void write_ris(std::ostream& out) const;
  [[nodiscard]] std::string column_of(const RecordField& field) const;

  const Screening* screening_;
  ScreenList list_;
  bool has_texts_;
  /// Each row's paper, as an index into the pile, or into the duplicates.
  std::vector<std::size_t> papers_;
  std::vector<std::string> columns_;
  /// The columns after these hold the records' other fields.
  std::size_t own_columns_ = 0;
};

/// The paper's own columns, from `title` to `abstract`.
Fields screened_paper_fields(const PaperRecord& paper);
Fields review_fields(const ReviewState& state);
Json screening_fields(const Screening& screening);

}  // namespace forelink
