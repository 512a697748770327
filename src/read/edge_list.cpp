#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/data_file.h"
#include "base/text.h"
#include "read/readers.h"
#include "read/statement_reader.h"
#include "read/table.h"
#include "read/values.h"

namespace forelink {
namespace {

const DataMap& edge_columns() {
  static const DataMap kColumns = data_map("columns/edge_list.tsv");
  return kColumns;
}

bool is_comment(std::string_view line) {
  return line.empty() || line[0] == '#' || line[0] == '%' || line.starts_with("sep=") ||
         line.starts_with("\"sep=");
}

std::vector<std::string> cells_of(std::string_view line) {
  const auto* delimiter = std::ranges::find_if(
      "\t,; ", [&](char c) { return c == ' ' || line.find(c) != std::string_view::npos; });
  return split(line, *delimiter);
}

/// An edge is a source, a target, perhaps a weight, and a time.
bool is_edge(const std::vector<std::string>& cells) {
  return (cells.size() == 3 || (cells.size() == 4 && parse_number(cells[2]))) && is_digit(cells.back()[0]) &&
         parse_time(cells.back());
}

/// Returns the places of the source, the target and the time. That of a missing column lies past the end.
std::array<std::size_t, 3> edge_places(const std::vector<std::string>& header) {
  const auto place_of = [&](const char* field) { return find_column(header, edge_columns().at(field)); };
  return {place_of("source"), place_of("target"), place_of("time")};
}

bool is_header(const std::vector<std::string>& cells) {
  return std::ranges::max(edge_places(cells)) < cells.size();
}

/// Returns the header, which may have a few titles above it, or else the first line that is no comment.
std::string first_line(std::string_view head) {
  constexpr std::size_t kMostTitles = 5;
  auto lines = split(head, '\n');
  std::erase_if(lines, is_comment);
  lines.resize(std::min(lines.size(), kMostTitles + 1));
  const auto header = std::ranges::find_if(lines, [](const auto& line) {
    return line.find_first_of("\t,;") != kNotFound && is_header(cells_of(line));
  });
  if (header != lines.end()) return *header;
  return lines.empty() ? "" : lines[0];
}

/// Gephi's column "Type" says only whether an edge is directed.
bool names_relation(std::string_view cell) {
  return !is_missing(cell) && !list_has(edge_columns().at("no_relation"), fold_case(cell));
}

/// Turns the rows of an edge list into records. An edge that has a relation, in a list that also says where
/// it was stated or whether it holds, is read as any other statement.
class EdgeReader {
 public:
  EdgeReader(const std::vector<std::string>& header, PaperSink& sink)
      : sink_(&sink), statements_(plain_, sink) {
    const auto [source, target, time] = edge_places(header);
    places_ = {source, source, target, target, time, find_column(header, edge_columns().at("relation"))};
    auto names = split("subject subject_id object object_id date relation", ' ');
    for (const std::string name : {"negated", "retracted", "pmid"}) {
      const std::size_t place = find_column(header, statement_columns().at(name));
      if (place == Table::kAbsent || places_[kRelation] == Table::kAbsent) continue;
      places_.push_back(place);
      names.push_back(name);
    }
    statements_.use(names);
  }

  /// Says which column served for what.
  [[nodiscard]] std::string describe(std::vector<std::string> header) const {
    std::string text = fmt::format("edges from {} and {}; time from {}", header[places_[kSource]],
                                   header[places_[kTarget]], header[places_[kTime]]);
    if (places_[kRelation] != Table::kAbsent) text += "; relation from " + header[places_[kRelation]];
    for (const std::size_t place : std::span(places_).subspan(kRelation + 1))
      text += ", with " + header[place];
    for (const std::size_t place : places_) {
      if (place < header.size()) header[place].clear();
    }
    std::erase(header, "");
    return text + (header.empty() ? "." : ". Not used: " + join(header, ", ") + ".");
  }

  void add(const StatementReader::Cells& cells, std::size_t line) {
    const auto cell = [&](std::size_t part) {
      return places_[part] != Table::kAbsent ? cells(places_[part]) : std::string_view();
    };
    const std::string source(cell(kSource));
    const std::string target(cell(kTarget));
    if (source.empty() || target.empty())
      return sink_->broken(line, "the edge lacks its source or its target");
    const bool is_stated = names_relation(cell(kRelation));
    if (is_stated && places_.size() > kRelation + 1) return statements_.add(cell, line);
    Paper paper;
    paper.date = parse_time(cell(kTime));
    if (!paper.date) paper.unreadable_date = cell(kTime);
    paper.terms = {{source, source}, {target, target}};
    if (is_stated) paper.statements = {{0, squeeze_spaces(cell(kRelation)), 1}};
    paper.line = line;
    sink_->paper(paper);
  }

  void finish() { statements_.finish(); }

 private:
  /// These index `places_`. A node is its own id, and so has two places.
  static constexpr std::size_t kSource = 0;
  static constexpr std::size_t kTarget = 2;
  static constexpr std::size_t kTime = 4;
  static constexpr std::size_t kRelation = 5;

  ReadOptions plain_;
  PaperSink* sink_;
  StatementReader statements_;
  std::vector<std::size_t> places_;
};

void read_edge_table(TextStream& text, PaperSink& sink) {
  Table table(text, edge_columns());
  EdgeReader edges(table.header(), sink);
  if (is_header(table.header())) sink.note(edges.describe(table.header()));
  while (table.next_whole(sink))
    edges.add([&](std::size_t column) { return table.cell(column); }, table.line());
  edges.finish();
}

}  // namespace

bool is_edge_list(std::string_view head) {
  const auto row = cells_of(first_line(head));
  if (is_header(row)) return true;
  // One such line may be the title above a table.
  auto lines = split(head.substr(0, head.rfind('\n')), '\n');
  std::erase_if(lines, is_comment);
  const auto edges = std::ranges::count_if(lines, [](const auto& line) { return is_edge(cells_of(line)); });
  return is_edge(row) && (lines.size() < 2 || is_edge(cells_of(lines[1]))) &&
         2 * static_cast<std::size_t>(edges) >= lines.size();
}

void read_edge_list(TextStream& text, const ReadOptions& /*options*/, PaperSink& sink) {
  const std::string first = first_line(text.peek(1 << 16).substr(0, 1 << 16));
  const auto header = is_header(cells_of(first)) ? cells_of(first) : std::vector<std::string>();
  if (!header.empty() && first.find_first_of("\t,;") != std::string::npos) {
    read_edge_table(text, sink);
    return;
  }
  if (header.empty())
    sink.warning("has no header, so it is read as an edge list: a source, a target and a time on each line.");
  EdgeReader edges(header.empty() ? split("source target time", ' ') : header, sink);
  while (const auto line = text.read_line()) {
    if (is_comment(trim(*line))) continue;
    auto cells = cells_of(trim(*line));
    if (header.empty() ? !is_edge(cells) : cells.size() != header.size()) {
      sink.broken(text.line() - 1, "the line is not a source, a target and a time");
    } else if (cells != header) {
      if (header.empty()) cells[2] = cells.back();
      edges.add([&](std::size_t column) { return std::string_view(cells[column]); }, text.line() - 1);
    }
  }
  edges.finish();
}

}  // namespace forelink
