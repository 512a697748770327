#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "read/field_values.h"
#include "read/given_terms.h"
#include "read/readers.h"
#include "read/table.h"
#include "read/values.h"

namespace forelink {
namespace {

/// Rows that are held back while it is decided whether commas separate the terms.
constexpr std::size_t kSampleRows = 2000;

/// A column of terms, with the one that holds their ids or their scores.
struct TermColumn {
  std::size_t place = Table::kAbsent;
  Field field = Field::kOneTerm;
  std::size_t companion = Table::kAbsent;
  Field companion_field = Field::kOther;
};

struct Row {
  Paper paper;
  /// The cell and the companion's cell of each `TermColumn`.
  std::vector<std::pair<std::string, std::string>> term_cells;
};

/// "2-Sep" or "2020-09-02".
bool is_spreadsheet_date(std::string_view term) {
  if (term.size() < 5 || !is_digit(term[0])) return false;
  if (term.size() == 10) return term[4] == '-' && term[7] == '-' && parse_date(term);
  return term.size() <= 6 && term[term.size() - 4] == '-' && is_letter(term.back()) &&
         parse_month(term.substr(term.size() - 3)) != 0;
}

/// Terms and ids go together in order. An id without a name is its own name.
void add_identified_terms(std::string_view cell, std::string_view id_cell, Paper& paper) {
  const auto names = split_list(cell, '|');
  const auto ids = split_list(id_cell, '|');
  for (std::size_t k = 0; k < (names.empty() ? ids.size() : names.size()); ++k) {
    std::string id = k < ids.size() ? vocabulary_id(clean_id(ids[k])) : "";
    add_exact_term({names.empty() ? id : names[k], id}, paper);
  }
}

void add_likely_terms(std::string_view cell, std::string_view score_cell, Paper& paper) {
  const auto names = split_list(cell, '|');
  const auto scores = split_list(score_cell, '|');
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (scores.size() != names.size() || parse_number(scores[k]).value_or(1) >= kLeastConceptScore)
      add_exact_term({names[k], ""}, paper);
  }
}

class PaperTable {
 public:
  /// `header` names the columns of a table that has none, whose cells `delimiter` separates.
  PaperTable(TextStream& text, const ReadOptions& options, PaperSink& sink,
             const std::vector<std::string>& header = {}, char delimiter = ',')
      : names_(options),
        table_(
            header.empty()
                ? Table(text, [&](const std::string& key) { return names_.find(key).field != Field::kOther; })
                : Table(text, header, delimiter)),
        sink_(&sink),
        separator_(options.term_separator),
        keeps_fields_(!options.needs_dates) {
    find_columns();
    find_term_columns();
    check_columns(text.name(), options.needs_dates);
  }

  void read() {
    std::vector<Row> sample;
    Row row;
    while (sample.size() < kSampleRows && next(row)) sample.push_back(std::move(row));
    if (!separator_ && names_.has(Field::kTerms) && separated_by_commas(sample)) {
      separator_ = ',';
      sink_->warning(
          message("has commas, and no ';' or '|', in its terms, so commas are taken to separate them. If "
                  "they belong to the names, add <term-separator ';'>."));
    }
    for (Row& held : sample) emit(held);
    while (next(row)) emit(row);
  }

 private:
  void find_columns() {
    for (const auto& name : table_.header()) columns_.push_back(&names_.meet(name));
    vendor_ = names_.vendor();
    for (Column* column : columns_) {
      // In Web of Science, "ID" holds keywords and "UT" the id.
      if (column->key == "id" && names_.has_key("ut")) column->field = Field::kTerms;
      if (names_.find(column->key).field == Field::kCitation && names_.has_key("authornames"))
        column->field = Field::kCitation;
    }
    ends_with_scopus_id_ = !columns_.empty() && columns_.back()->key == "eid";
  }

  void find_term_columns() {
    std::vector<std::size_t> id_places;
    for (std::size_t k = 0; k < columns_.size(); ++k) {
      if (holds_terms(columns_[k]->field)) term_columns_.push_back({k, columns_[k]->field});
      if (columns_[k]->field == Field::kTermId) id_places.push_back(k);
    }
    if (term_columns_.empty()) term_columns_.resize(id_places.size());
    const bool has_id_for_each =
        id_places.size() == term_columns_.size() &&
        std::ranges::all_of(term_columns_, [](const auto& each) { return each.field == Field::kOneTerm; });
    for (std::size_t k = 0; k < term_columns_.size(); ++k) {
      TermColumn& terms = term_columns_[k];
      terms.companion = has_id_for_each ? id_places[k] : scores_of(terms.place);
      if (terms.companion != Table::kAbsent) terms.companion_field = columns_[terms.companion]->field;
      terms_are_partial_ = terms_are_partial_ || terms.field == Field::kOneTerm;
    }
    for (std::size_t k = 0; k < columns_.size(); ++k) {
      if (columns_[k]->field >= Field::kQualifier &&
          std::ranges::count(term_columns_, k, &TermColumn::companion) == 0)
        columns_[k]->field = Field::kOther;
    }
  }

  /// "concepts.score" goes with "concepts.display_name".
  [[nodiscard]] std::size_t scores_of(std::size_t place) const {
    const std::string& key = columns_[place]->key;
    const auto found = std::ranges::find_if(columns_, [&](const Column* each) {
      return each->field == Field::kTermScore &&
             key == each->key.substr(0, each->key.rfind("score")) + "displayname";
    });
    return found != columns_.end() ? static_cast<std::size_t>(found - columns_.begin()) : Table::kAbsent;
  }

  void check_columns(const std::string& file, bool needs_dates) {
    const bool has_date =
        names_.has(Field::kYear) || names_.has(Field::kDate) || names_.has(Field::kCitation);
    const std::string found = table_.describe_header();
    names_.require_named(file, "column", found);
    // NCBI's table of papers' genes has no dates. Ids alone are no papers.
    may_lack_date_ = names_.has(Field::kTermId) && names_.has(Field::kPmid);
    const bool has_terms =
        std::ranges::any_of(term_columns_, [](const auto& each) { return each.place != Table::kAbsent; });
    if (!has_date && !may_lack_date_ && !has_terms && !names_.has(Field::kTitle) &&
        !names_.has(Field::kAbstract)) {
      throw WrongFormat(
          message("{} is in no format of papers that 'forelink info' lists, nor a table with year and terms "
                  "columns (its header reads: {}). If it is a table of papers, name the columns with "
                  "<year-column> and <terms-column>.",
                  file, found));
    }
    if (!has_date && !may_lack_date_ && needs_dates) {
      throw Error(message("{} has no year column (found: {}). Name it with <year-column>.", file, found));
    }
    if (!has_date && may_lack_date_ && vendor_.empty()) vendor_ = "term ids";
    names_.report("column", needs_dates, *sink_);
    if (names_.has_key("estimatedyear") && names_.find("estimatedyear").field == Field::kYear)
      sink_->years_are_estimates();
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
        const Field field = columns_[k]->field;
        if (field >= Field::kTerms ||
            (shifted && (field == Field::kPmid || field == Field::kPublicationTypes)))
          continue;
        values.set(*columns_[k], table_.cell(shifted && field == Field::kId ? width - 1 : k));
      }
      values.fill(row.paper, vendor_);
      for (const TermColumn& terms : term_columns_)
        row.term_cells.emplace_back(table_.cell(terms.place), table_.cell(terms.companion));
      for (std::size_t k = 0; keeps_fields_ && k < columns_.size(); ++k)
        row.paper.fields.emplace_back(table_.header()[k], table_.cell(k));
      row.paper.line = table_.line();
      return true;
    }
    return false;
  }

  [[nodiscard]] bool separated_by_commas(const std::vector<Row>& sample) const {
    bool commas = false;
    for (const Row& row : sample) {
      for (std::size_t k = 0; k < term_columns_.size(); ++k) {
        if (term_columns_[k].field == Field::kCommaTerms || term_columns_[k].companion != Table::kAbsent)
          continue;
        const std::string& cell = row.term_cells[k].first;
        if (split_list(cell).size() > 1) return false;
        commas = commas || split_list(cell, ',').size() > 1;
      }
    }
    return commas;
  }

  void emit(Row& row) {
    Paper& paper = row.paper;
    if (!term_columns_.empty()) paper.terms.emplace();
    for (std::size_t k = 0; k < term_columns_.size(); ++k) {
      const auto& [cell, companion] = row.term_cells[k];
      if (term_columns_[k].companion_field == Field::kTermId) {
        add_identified_terms(cell, companion, paper);
      } else if (term_columns_[k].companion_field == Field::kTermScore) {
        add_likely_terms(cell, companion, paper);
      } else {
        const bool by_commas =
            term_columns_[k].field == Field::kCommaTerms && cell.find_first_of(";|\n") == kNotFound;
        add_term_list(cell, by_commas && !separator_ ? ',' : separator_, paper);
      }
    }
    for (std::size_t k = 0; paper.terms && k < paper.terms->size(); ++k) {
      if (const std::string& name = (*paper.terms)[k].name; is_spreadsheet_date(name))
        paper.doubts.emplace_back("a date for a term, as Excel makes of SEPT2", name);
    }
    paper.terms_partial = terms_are_partial_;
    paper.may_lack_date = may_lack_date_;
    sink_->paper(paper);
  }

  FileColumns names_;
  Table table_;
  PaperSink* sink_;
  std::optional<char> separator_;
  bool keeps_fields_;
  std::vector<Column*> columns_;
  std::vector<TermColumn> term_columns_;
  std::string vendor_;
  bool ends_with_scopus_id_ = false;
  bool terms_are_partial_ = false;
  bool may_lack_date_ = false;
};

}  // namespace

void read_table_papers(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  PaperTable(text, options, sink).read();
}

void read_gene2pubmed(TextStream& text, const ReadOptions& /*options*/, PaperSink& sink) {
  if (text.peek(1).starts_with('#')) {
    text.read_line();
  } else {
    sink.warning(
        "has no header, so it is read as NCBI's gene2pubmed: a species, a gene and a PMID on each line.");
  }
  PaperTable(text, {}, sink, {"tax_id", "GeneID", "PubMed_ID"}, '\t').read();
}

}  // namespace forelink
