#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/data_file.h"
#include "read/paper.h"
#include "read/text_stream.h"

namespace forelink {

/// A column's name without case, spaces or punctuation: "Publication Year" is "publicationyear".
std::string column_key(std::string_view name);
/// Returns the first column with one of these keys, tried in order, or `Table::kAbsent` if there is none.
std::size_t find_column(const std::vector<std::string>& header, const std::vector<std::string>& keys);
/// Whether some cell of the line, cut at any of the usual delimiters, has one of these column keys.
bool names_a_column(std::string line, const std::vector<std::string>& keys);
/// Whether one of the first lines, where a header may be, passes the test.
bool has_header(std::string_view head, const std::function<bool(const std::string& line)>& is_header);

/// The rows of CSV or TSV text, as people and spreadsheets save it.
///
/// The header is the early line in which some delimiter (tab, comma, semicolon or bar) yields the most
/// known column names, so titles above it and Excel's "sep=" line do no harm. Empty rows and repeats of
/// the header are passed over.
class Table {
 public:
  Table(TextStream& text, const std::function<bool(const std::string& key)>& is_known_column);
  /// The known columns are those of a file in data/columns.
  Table(TextStream& text, const DataMap& columns);
  /// Reads a table that has no header of its own.
  Table(TextStream& text, std::vector<std::string> header, char delimiter)
      : text_(&text), delimiter_(delimiter), header_(std::move(header)) {}

  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  /// The header for a message: "Title, Authors, Abstract".
  [[nodiscard]] std::string describe_header() const;
  [[nodiscard]] std::size_t find(const std::vector<std::string>& keys) const {
    return find_column(header_, keys);
  }
  static constexpr std::size_t kAbsent = static_cast<std::size_t>(-1);

  /// Moves to the next row. Throws if the file ends inside one.
  bool next();
  /// The same, but reports and passes over the rows whose cells have shifted.
  bool next_whole(PaperSink& sink);
  /// Returns the trimmed cell, which is empty for `kAbsent` and beyond the end of a short row.
  [[nodiscard]] std::string_view cell(std::size_t column) const;
  /// The row's width without empty cells at its end. More than the header's means that cells have shifted.
  [[nodiscard]] std::size_t width() const;
  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  void find_header(const std::function<bool(const std::string& key)>& is_known_column);
  bool read_row();
  [[nodiscard]] bool repeats_header() const;

  TextStream* text_;
  char delimiter_ = ',';
  std::vector<std::string> header_;
  std::vector<std::string> cells_;
  std::size_t line_ = 0;
  std::size_t narrowest_ = 0;
};

}  // namespace forelink
