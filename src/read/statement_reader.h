#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/data_file.h"
#include "forelink/papers.h"
#include "read/paper.h"

namespace forelink {

/// The names of data/columns/statements.tsv.
const DataMap& statement_columns();

/// Whether a table or a JSON object with these names holds statements, rather than papers.
bool names_statements(const std::vector<std::string>& header, const ReadOptions& options);

/// Turns rows of statements into records. Consecutive rows that one document stated on one date are one
/// record.
class StatementReader {
 public:
  using Cells = std::function<std::string_view(std::size_t column)>;

  StatementReader(const ReadOptions& options, PaperSink& sink) : options_(&options), sink_(&sink) {}

  /// Finds the columns. Call it again whenever they change.
  void use(const std::vector<std::string>& header);
  [[nodiscard]] bool has_dates() const { return has(kDate) || has(kYear); }
  [[nodiscard]] bool has_pmids() const { return has(kPmid); }
  /// Says which column served for what.
  [[nodiscard]] std::string describe(std::vector<std::string> header) const;

  void add(const Cells& cells, std::size_t line);
  /// Passes on the last record.
  void finish();

 private:
  /// Those from `kDate` on describe the source.
  enum Part : std::uint8_t {
    kSubject,
    kSubjectId,
    kRelation,
    kObject,
    kObjectId,
    kNegated,
    kDate,
    kYear,
    kMonth,
    kPmid,
    kDoi,
    kSource,
    kTitle,
    kAbstract,
    kRetracted,
    kParts
  };

  [[nodiscard]] bool has(Part part) const;
  void start_record(std::size_t line);

  const ReadOptions* options_;
  PaperSink* sink_;
  std::array<std::size_t, kParts> places_{};
  /// The cells that describe the source of the record that is being gathered.
  std::array<std::string, kParts> source_;
  std::optional<Paper> paper_;
};

}  // namespace forelink
