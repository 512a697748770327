#include "read/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/text.h"

namespace forelink {
namespace {

constexpr std::size_t kHeaderSearchBytes = std::size_t{1} << 16U;
constexpr std::size_t kHeaderSearchLines = 50;

/// Where a row ended, or why it did not.
struct RowEnd {
  enum Kind : std::uint8_t { kLineEnd, kTextEnd, kInsideQuotes } kind;
  std::size_t used;
};

enum class Quoted : std::uint8_t { kYes, kNo, kUnclosed };

/// Reads the quoted cell that opens at `at`, and moves past it. A cell such as `"Foo" revisited` is not
/// quoted, since its second quote ends nothing.
Quoted read_quoted(std::string_view text, char delimiter, std::size_t& at, std::string& cell) {
  for (std::size_t from = at + 1;;) {
    const std::size_t quote = text.find('"', from);
    if (quote == kNotFound) return Quoted::kUnclosed;
    cell.append(text.substr(from, quote - from));
    from = quote + 2;
    if (text.substr(quote).starts_with("\"\"")) {
      cell += '"';
      continue;
    }
    const std::size_t next = std::min(text.find_first_not_of(' ', quote + 1), text.size());
    if (next == text.size() || text[next] == delimiter || text[next] == '\n') {
      at = next;
      return Quoted::kYes;
    }
    // Some writers escape a quote with a backslash.
    if (!cell.ends_with('\\')) return Quoted::kNo;
    cell.back() = '"';
    from = quote + 1;
  }
}

RowEnd parse_row(std::string_view text, char delimiter, std::vector<std::string>& cells) {
  cells.clear();
  for (std::size_t at = 0;; ++at) {
    std::string& cell = cells.emplace_back();
    while (at < text.size() && text[at] == ' ') ++at;
    const auto quoted =
        text.substr(at).starts_with('"') ? read_quoted(text, delimiter, at, cell) : Quoted::kNo;
    if (quoted == Quoted::kUnclosed) return {RowEnd::kInsideQuotes, text.size()};
    if (quoted == Quoted::kNo) {
      const std::size_t start = at;
      while (at < text.size() && text[at] != delimiter && text[at] != '\n') ++at;
      cell = text.substr(start, at - start);
    }
    if (at == text.size()) return {RowEnd::kTextEnd, at};
    if (text[at] == '\n') return {RowEnd::kLineEnd, at + 1};
  }
}

/// TSV is often written with no quoting at all, so a quote that opens a cell may be plain text. If a line
/// has the header's width as it stands, and its quotes would join cells or lines, they are plain text.
std::optional<RowEnd> parse_unquoted_tsv(std::string_view text, std::size_t width, RowEnd parsed,
                                         std::vector<std::string>& cells) {
  const std::size_t end = std::min(text.find('\n'), text.size());
  std::string_view line = text.substr(0, end);
  const bool fits = static_cast<std::size_t>(std::ranges::count(line, '\t')) + 1 == width;
  const bool joined = parsed.kind == RowEnd::kInsideQuotes || parsed.used > end + 1 || cells.size() != width;
  // A quoted last cell with line ends in it also leaves a first line that fits.
  const std::string_view rest = text.substr(end, parsed.used - std::min(end, parsed.used));
  const bool last_cell_continues =
      parsed.kind != RowEnd::kInsideQuotes && !rest.empty() && rest.find('\t') == kNotFound;
  if (!fits || !joined || last_cell_continues) return std::nullopt;
  cells.clear();
  for (std::size_t column = 0; column < width; ++column) cells.emplace_back(take_field(line, '\t'));
  return end == text.size() ? RowEnd{RowEnd::kTextEnd, end} : RowEnd{RowEnd::kLineEnd, end + 1};
}

}  // namespace

std::string column_key(std::string_view name) {
  return letters_and_digits(name);
}

bool names_a_column(std::string line, const std::vector<std::string>& keys) {
  std::ranges::replace_if(line, [](char c) { return c == '\t' || c == ';' || c == '|'; }, ',');
  return std::ranges::any_of(split(line, ','),
                             [&](const auto& cell) { return list_has(keys, column_key(cell)); });
}

bool has_header(std::string_view head, const std::function<bool(const std::string& line)>& is_header) {
  // A longer line is a record, one of whose cells may happen to list such words.
  constexpr std::size_t kLongest = 2000;
  constexpr std::size_t kMostLines = 8;
  for (std::size_t lines = 0; lines < kMostLines && !head.empty();) {
    const std::string_view line = take_field(head, '\n');
    if (line.size() <= kLongest && is_header(std::string(line))) return true;
    lines += trim(line).empty() || line[0] == '#' ? 0 : 1;
  }
  return false;
}

Table::Table(TextStream& text, const DataMap& columns)
    : Table(text, [&](const std::string& key) {
        return std::ranges::any_of(columns, [&](const auto& field) { return list_has(field.second, key); });
      }) {}

Table::Table(TextStream& text, const std::function<bool(const std::string& key)>& is_known_column)
    : text_(&text) {
  find_header(is_known_column);
  narrowest_ = header_.size();
}

void Table::find_header(const std::function<bool(const std::string& key)>& is_known_column) {
  const std::string_view head = text_->peek(kHeaderSearchBytes).substr(0, kHeaderSearchBytes);
  std::size_t header_end = 0;
  std::size_t most_known = 0;
  std::vector<std::string> cells;
  for (std::size_t at = 0, line = 0; at < head.size() && line < kHeaderSearchLines; ++line) {
    const bool is_first_text = header_end == 0;
    for (const char delimiter : {'\t', ',', ';', '|'}) {
      const RowEnd end = parse_row(head.substr(at), delimiter, cells);
      if (cells.size() == 1 && trim(cells[0]).empty()) continue;
      const auto known = static_cast<std::size_t>(std::ranges::count_if(cells, [&](const std::string& cell) {
        return cell.size() < 100 && is_known_column(column_key(cell));
      }));
      const bool wider = is_first_text && known == most_known && cells.size() > header_.size();
      if (known > most_known || wider) {
        most_known = known;
        header_ = cells;
        header_end = at + end.used;
        delimiter_ = delimiter;
      }
    }
    at = std::min(head.find('\n', at), head.size()) + 1;
  }
  for (auto& name : header_) name = squeeze_spaces(name);
  text_->consume(header_end);
}

std::string Table::describe_header() const {
  constexpr std::size_t kLongest = 200;
  std::string names = join(header_, ", ");
  if (names.size() <= kLongest) return names;
  const std::size_t space = names.rfind(' ', kLongest);
  return names.substr(0, space == kNotFound ? 0 : space) + " ...";
}

std::size_t find_column(const std::vector<std::string>& header, const std::vector<std::string>& keys) {
  for (const auto& key : keys) {
    const auto found = std::ranges::find(header, key, column_key);
    if (found != header.end()) return static_cast<std::size_t>(found - header.begin());
  }
  return Table::kAbsent;
}

bool Table::read_row() {
  line_ = text_->line();
  for (std::size_t seen = 0;;) {
    const std::string_view text = text_->peek_beyond(seen);
    if (text.empty()) return false;
    RowEnd end = parse_row(text, delimiter_, cells_);
    const bool may_continue = end.kind != RowEnd::kLineEnd && text.size() > seen;
    // An open quote in TSV is given a long look ahead, but not the whole file.
    const bool looked_enough = delimiter_ == '\t' && text.size() > 16 * kHeaderSearchBytes;
    if (delimiter_ == '\t' && (!may_continue || looked_enough)) {
      end = parse_unquoted_tsv(text, header_.size(), end, cells_).value_or(end);
    }
    if (may_continue && end.kind != RowEnd::kLineEnd) {
      seen = text.size();
      continue;
    }
    if (end.kind == RowEnd::kInsideQuotes) {
      text_->fail(
          line_,
          "the file ends inside a quoted cell. It is truncated, or a quote is not closed; export it again.");
    }
    if (end.kind == RowEnd::kTextEnd && cells_.size() < narrowest_ && width() > 0 && cell(0) != "```") {
      text_->fail(line_,
                  fmt::format("the last row stops after {} of {} cells. The file looks truncated; export it "
                              "again, or end it with a line break if it is whole.",
                              cells_.size(), header_.size()));
    }
    text_->consume(end.used);
    return true;
  }
}

bool Table::repeats_header() const {
  return std::ranges::equal(cells_, header_, {}, [](const std::string& cell) { return trim(cell); });
}

bool Table::next() {
  while (read_row()) {
    if (width() == 0 || repeats_header() || (width() == 1 && cell(0) == "```")) continue;
    narrowest_ = std::min(narrowest_, cells_.size());
    return true;
  }
  return false;
}

bool Table::next_whole(PaperSink& sink) {
  while (next()) {
    if (width() <= header_.size()) return true;
    sink.broken(line_, "the row has more cells than the header; quote the cell that holds the delimiter");
  }
  return false;
}

std::string_view Table::cell(std::size_t column) const {
  return column < cells_.size() ? trim(cells_[column]) : std::string_view();
}

std::size_t Table::width() const {
  std::size_t width = cells_.size();
  while (width > 0 && cell(width - 1).empty()) --width;
  return width;
}

}  // namespace forelink
