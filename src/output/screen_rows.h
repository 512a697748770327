#pragma once

#include <ostream>
#include <span>

#include "forelink/screen.h"
#include "output/rows.h"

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
  [[nodiscard]] Json row(std::size_t k) const;
  void write_table(std::ostream& out) const;
  void write_ris(std::ostream& out) const;
  [[nodiscard]] std::string column_of(const RecordField& field) const;

  const Screening* screening_;
  ScreenList list_;
  /// Each row's paper, as an index into the pile, or into the duplicates.
  std::vector<std::size_t> papers_;
  std::vector<std::string> columns_;
  /// The columns after these hold the records' other fields.
  std::size_t own_columns_ = 0;
};

/// The paper's own columns, from `title` to `abstract`.
Json screened_paper_fields(const PaperRecord& paper);
Json vote_rows(std::span<const ScreenDecision> decisions);
Json agreement_rows(std::span<const ReviewerAgreement> agreement);
Json prisma_fields(const PrismaCounts& counts);
Json stopping_fields(const StoppingTest& test);
Json screening_fields(const Screening& screening);

}  // namespace forelink
