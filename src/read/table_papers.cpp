#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "read/columns.h"
#include "read/readers.h"
#include "read/table.h"
#include "read/values.h"

namespace forelink {
namespace {

/// Rows that are held back while it is decided whether commas separate the terms.
constexpr std::size_t kSampleRows = 2000;

struct Row {
  Paper paper;
  std::vector<std::string> term_cells;
};

std::string_view date_in_citation(std::string_view citation) {
  constexpr std::string_view kLabel = "Date of Publication:";
  const auto at = citation.rfind(kLabel);
  return at != std::string_view::npos ? citation.substr(at + kLabel.size()) : "";
}

/// "2-Sep" or "2020-09-02".
bool is_spreadsheet_date(std::string_view term) {
  if (term.size() < 5 || !is_digit(term[0])) return false;
  if (term.size() == 10) return term[4] == '-' && term[7] == '-' && parse_date(term);
  return term.size() <= 6 && term[term.size() - 4] == '-' && is_letter(term.back()) &&
         parse_month(term.substr(term.size() - 3)) != 0;
}

class PaperTable {
 public:
  PaperTable(TextStream& text, const ReadOptions& options, PaperSink& sink)
      : names_(options),
        table_(text, [&](const std::string& key) { return names_.find(key).field != Field::kOther; }),
        sink_(&sink),
        separator_(options.term_separator) {
    find_columns(text.name(), options.needs_dates);
  }

  void read() {
    std::vector<Row> sample;
    Row row;
    while (sample.size() < kSampleRows && next(row)) sample.push_back(std::move(row));
    if (!separator_ && has(Field::kTerms) && separated_by_commas(sample)) {
      separator_ = ',';
      sink_->warning(
          "has commas, and no ';' or '|', in its terms, so commas are taken to separate them. "
          "If they belong to the names, add --term-separator ';'.");
    }
    for (Row& held : sample) emit(held);
    while (next(row)) emit(row);
  }

 private:
  [[nodiscard]] bool has(Field field) const {
    return std::ranges::find(columns_, field, &Column::field) != columns_.end();
  }

  void find_columns(const std::string& file, bool needs_dates) {
    std::vector<std::string> keys;
    for (const auto& name : table_.header()) keys.push_back(column_key(name));
    for (const auto& key : keys) {
      const Field field = columns_.emplace_back(names_.find(key)).field;
      if (field == Field::kTerms || field == Field::kOneTerm)
        has_headings_ = has_headings_ || key.find("mesh") != std::string::npos;
    }
    // In Web of Science, "ID" holds keywords and "UT" the id.
    if (table_.find({"ut"}) != Table::kAbsent && table_.find({"id"}) != Table::kAbsent) {
      columns_[table_.find({"id"})] = {Field::kTerms};
    }
    // Embase's CSV has the date only at the end of its citation.
    if (!has(Field::kYear) && !has(Field::kDate) && table_.find({"authornames"}) != Table::kAbsent)
      citation_ = table_.find({"source"});
    if (citation_ != Table::kAbsent) columns_[citation_] = {Field::kDate};
    const bool has_date = has(Field::kYear) || has(Field::kDate);
    const bool has_terms = has(Field::kTerms) || has(Field::kOneTerm);
    const std::string found = table_.describe_header();
    if (const auto missing = names_.first_missing(keys); !missing.empty()) {
      throw Error(fmt::format("{} has no column '{}' (found: {}). Name one of those.", file, missing, found));
    }
    if (!has_date && !has_terms && !has(Field::kTitle) && !has(Field::kAbstract)) {
      throw WrongFormat(
          fmt::format("{} is in no format of papers that 'forelink info' lists, nor a table with year and "
                      "terms columns (its header "
                      "reads: {}). If it "
                      "is a table of papers, name the columns with --year-column and --terms-column.",
                      file, found));
    }
    if (!has_date && needs_dates) {
      throw Error(fmt::format("{} has no year column (found: {}). Name it with --year-column.", file, found));
    }
    if (!has_terms && !has(Field::kAbstract) && needs_dates) {
      sink_->warning(fmt::format(
          "has no abstracts and no column of terms (found: {}), so {}. Name one with --abstract-column or "
          "--terms-column. PubMed's CSV is like this: save in its format \"PubMed\" instead, or use forelink "
          "fetch.",
          found, has(Field::kTitle) ? "only its titles can make links" : "its papers make no links"));
    }
    if (std::ranges::any_of(columns_, &Column::estimated)) sink_->years_are_estimates();
    retracted_ = table_.find({"isretracted"});
    ends_with_scopus_id_ = keys.back() == "eid";
  }

  bool next(Row& row) {
    while (table_.next()) {
      const std::size_t width = table_.width();
      const bool shifted = width > columns_.size();
      // Some Scopus exports add a cell after the keywords, which moves the PubMed ID and the EID.
      const bool repairable = ends_with_scopus_id_ && table_.cell(width - 1).starts_with("2-s2.0-");
      if (shifted && !repairable) {
        sink_->broken(table_.line(),
                      fmt::format("the row has {} cells and the header {}; quote the cell that "
                                  "holds the delimiter",
                                  width, columns_.size()));
        continue;
      }
      row = {};
      FieldValues values;
      for (std::size_t k = 0; k < columns_.size(); ++k) {
        const Field field = columns_[k].field;
        if (shifted && (field == Field::kPmid || field == Field::kPublicationTypes)) continue;
        const auto cell = table_.cell(shifted && field == Field::kId ? width - 1 : k);
        values.set(columns_[k], k == citation_ ? date_in_citation(cell) : cell);
        if (field == Field::kTerms || field == Field::kOneTerm) row.term_cells.emplace_back(table_.cell(k));
      }
      values.fill(row.paper);
      if (fold_case(table_.cell(retracted_)) == "true")
        row.paper.publication_types.emplace_back("Retracted Publication");
      row.paper.line = table_.line();
      return true;
    }
    return false;
  }

  static bool separated_by_commas(const std::vector<Row>& sample) {
    bool commas = false;
    for (const Row& row : sample) {
      for (const auto& cell : row.term_cells) {
        if (split_list(cell).size() > 1) return false;
        commas = commas || split_list(cell, ',').size() > 1;
      }
    }
    return commas;
  }

  void emit(Row& row) {
    if (!row.term_cells.empty()) row.paper.terms.emplace();
    for (const auto& cell : row.term_cells) {
      for (auto& name : split_list(cell, separator_)) {
        // Embase puts a term's subheadings after it: "migraine (drug therapy)".
        if (citation_ != Table::kAbsent && name.ends_with(')'))
          name.erase(std::min(name.rfind(" ("), name.size()));
        if (is_spreadsheet_date(name))
          row.paper.doubts.emplace_back("a date for a term, as Excel makes of SEPT2", name);
        has_headings_ ? add_heading(name, false, row.paper)
                      : row.paper.terms->push_back({std::move(name), ""});
      }
    }
    row.paper.terms_partial = has(Field::kOneTerm);
    sink_->paper(row.paper);
  }

  ColumnNames names_;
  Table table_;
  PaperSink* sink_;
  std::optional<char> separator_;
  std::vector<Column> columns_;
  bool ends_with_scopus_id_ = false;
  bool has_headings_ = false;
  std::size_t citation_ = Table::kAbsent;
  std::size_t retracted_ = Table::kAbsent;
};

}  // namespace

void read_table_papers(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  PaperTable(text, options, sink).read();
}

}  // namespace forelink
