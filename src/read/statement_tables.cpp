
#include <algorithm>
#include <array>
#include <utility>

#include "base/message.h"
#include "base/text.h"
#include "read/annotated.h"
#include "read/readers.h"
#include "read/statement_reader.h"
#include "read/table.h"
#include "read/values.h"

namespace forelink {
namespace {

constexpr std::size_t kSourcesPeeked = 4096;

void read_statement_rows(Table& table, StatementReader& reader, PaperSink& sink) {
  const StatementReader::Cells cells = [&](std::size_t column) { return table.cell(column); };
  while (table.next_whole(sink)) reader.add(cells, table.line());
  reader.finish();
}

std::vector<std::string> first_cells(std::string_view head, char delimiter) {
  std::string line(head.substr(0, head.find('\n')));
  std::erase(line, '"');
  return split(line, delimiter);
}

}  // namespace

bool is_statement_table(std::string_view head) {
  return has_header(head, [](std::string line) {
    std::ranges::replace_if(line, [](char c) { return c == '\t' || c == ';' || c == '|'; }, ',');
    return names_statements(split(line, ','), {});
  });
}

void read_statement_table(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  if (!options.terms_columns.empty()) return read_table_papers(text, options, sink);
  const bool cites_pmids =
      fold_case(text.peek(kSourcesPeeked).substr(0, kSourcesPeeked)).find("pmid:") != kNotFound;
  Table table(text, statement_columns());
  StatementReader reader(options, sink);
  reader.use(table.header());
  const bool is_dated_elsewhere = options.year_column.empty() && (reader.has_pmids() || cites_pmids);
  if (!reader.has_dates() && !is_dated_elsewhere && options.needs_dates) {
    throw Error(message(
        "{} has statements, but no {} (found: {}). A forecast needs statements from two dates or more. Name "
        "the column of dates with <year-column>, or add a column pmid and ingest those papers too.",
        text.name(), options.year_column.empty() ? "dates" : "column '" + options.year_column + "'",
        table.describe_header()));
  }
  sink.note(reader.describe(table.header()));
  read_statement_rows(table, reader, sink);
}

/// A row begins with three numbers, a predicate and a concept of the UMLS.
bool is_semmeddb_dump(std::string_view head) {
  const auto cells = first_cells(head, ',');
  return cells.size() >= 12 && parse_whole(cells[0]) && parse_whole(cells[1]) && parse_whole(cells[2]) &&
         is_letter(cells[3][0]) && cells[4].starts_with('C') && parse_whole(cells[4].substr(1, 7));
}

void read_semmeddb_dump(TextStream& text, const ReadOptions& /*options*/, PaperSink& sink) {
  auto header = split(
      "PREDICATION_ID SENTENCE_ID PMID PREDICATE SUBJECT_CUI SUBJECT_NAME SUBJECT_SEMTYPE SUBJECT_NOVELTY "
      "OBJECT_CUI OBJECT_NAME OBJECT_SEMTYPE OBJECT_NOVELTY FACT_VALUE MOD_SCALE MOD_VALUE",
      ' ');
  const ReadOptions plain;
  StatementReader reader(plain, sink);
  reader.use(header);
  Table table(text, std::move(header), ',');
  read_statement_rows(table, reader, sink);
}

/// A row is a PMID, an ISSN that may be missing, two dates and a year.
bool is_semmeddb_citations(std::string_view head) {
  const auto cells = first_cells(head, ',');
  if (cells.size() < 4 || cells.size() > 5) return false;
  if (cells.size() == 5 && fold_case(join(cells, " ")) == "pmid issn dp edat pyear") return true;
  const std::string& entered = cells[cells.size() - 2];
  return parse_whole(cells[0]) && (cells.size() == 4 || (cells[1].size() == 9 && cells[1][4] == '-')) &&
         parse_date(cells[cells.size() - 3]) && std::ranges::count(entered, '-') == 2 &&
         parse_date(entered) && cells.back().size() == 4 && parse_whole(cells.back());
}

void read_semmeddb_citations(TextStream& text, const ReadOptions& /*options*/, PaperSink& sink) {
  sink.note("SemMedDB's citations, which date its predications.");
  Table table(text, {"PMID", "ISSN", "DP", "EDAT", "PYEAR"}, ',');
  while (table.next()) {
    Paper paper;
    paper.pmid = clean_pmid(table.cell(0));
    if (paper.pmid.empty()) {
      if (fold_case(table.cell(0)) != "pmid") sink.broken(table.line(), "the row does not begin with a PMID");
      continue;
    }
    paper.source = "semmeddb";
    paper.pmid_is_certain = true;
    paper.date = parse_date(table.cell(2));
    if (!paper.date) paper.date = parse_date(table.cell(4));
    paper.line = table.line();
    sink.paper(paper);
  }
}

/// A row is a PMID, a relation and two concepts, each as "Chemical|MESH:D001241".
bool is_pubtator_relations(std::string_view head) {
  const auto cells = first_cells(head, '\t');
  const auto is_concept = [](const std::string& cell) {
    return is_capital(cell[0]) && std::ranges::count(cell, '|') == 1 && cell.find(' ') == kNotFound &&
           std::ranges::any_of(cell.substr(cell.find('|')), is_digit);
  };
  return cells.size() == 4 && parse_whole(cells[0]) && is_letter(cells[1][0]) && is_concept(cells[2]) &&
         is_concept(cells[3]);
}

void read_pubtator_relations(TextStream& text, const ReadOptions& /*options*/, PaperSink& sink) {
  Table table(text, {"PMID", "relation", "subject_id", "object_id"}, '\t');
  const ReadOptions plain;
  StatementReader reader(plain, sink);
  reader.use(table.header());
  while (table.next()) {
    const std::array ids{related_id(table.cell(2)), related_id(table.cell(3))};
    reader.add(
        [&](std::size_t column) {
          return column < 2 ? table.cell(column) : std::string_view(ids.at(column - 2));
        },
        table.line());
  }
  reader.finish();
}

}  // namespace forelink
