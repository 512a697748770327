#include "read/statement_reader.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"
#include "read/given_terms.h"
#include "read/retractions.h"
#include "read/statements.h"
#include "read/table.h"
#include "read/values.h"

namespace forelink {
namespace {

/// These are in the order of `StatementReader::Part`.
constexpr std::array kStatementParts{"subject", "subject_id", "relation", "object",   "object_id",
                                     "negated", "date",       "year",     "month",    "pmid",
                                     "doi",     "source",     "title",    "abstract", "retracted"};

/// SemMedDB joins the ids of one concept with bars, and its names likewise. The first stands for them all.
GivenTerm stated_term(std::string_view name, std::string_view id) {
  if (id.find('|') != kNotFound) {
    const auto names = split(name, '|');
    const auto ids = split(id, '|');
    return {names.empty() ? "" : names[0], ids.empty() ? "" : vocabulary_id(ids[0])};
  }
  const std::string own = is_missing(id) ? "" : std::string(id.starts_with("MESH:") ? id.substr(5) : id);
  return {name.empty() ? own : std::string(name), own};
}

}  // namespace

const DataMap& statement_columns() {
  static const DataMap kColumns = data_map("columns/statements.tsv");
  return kColumns;
}

bool names_statements(const std::vector<std::string>& header, const ReadOptions& options) {
  const auto has = [&](const char* field) {
    return find_column(header, statement_columns().at(field)) != Table::kAbsent;
  };
  return has("relation") && (has("subject") || has("subject_id")) && (has("object") || has("object_id")) &&
         !has("term_list") && options.terms_columns.empty();
}

bool StatementReader::has(Part part) const {
  return places_[part] != Table::kAbsent;
}

void StatementReader::use(const std::vector<std::string>& header) {
  for (std::size_t part = 0; part < kParts; ++part)
    places_[part] = find_column(header, statement_columns().at(kStatementParts.at(part)));
  for (const auto& [part, name] : {std::pair(kDate, options_->year_column),
                                   {kTitle, options_->title_column},
                                   {kAbstract, options_->abstract_column}}) {
    if (!name.empty()) places_[part] = find_column(header, {column_key(name)});
  }
  if (!options_->year_column.empty()) places_[kYear] = Table::kAbsent;
}

std::string StatementReader::describe(std::vector<std::string> header) const {
  std::vector<std::string> uses;
  for (std::size_t part = 0; part < kParts; ++part) {
    if (places_[part] < header.size())
      uses.push_back(
          fmt::format("{} from {}", kStatementParts.at(part), std::exchange(header[places_[part]], "")));
  }
  std::erase(header, "");
  return fmt::format("statements, with {}.{}", join(uses, "; "),
                     header.empty() ? "" : " Not used: " + join(header, ", ") + ".");
}

void StatementReader::start_record(std::size_t line) {
  Paper& paper = paper_.emplace(paper_with_term_list());
  const std::string& date = source_[is_missing(source_[kDate]) ? kYear : kDate];
  paper.date = parse_time(date);
  if (paper.date && paper.date->month == 0) paper.date->month = parse_month(source_[kMonth]);
  if (!paper.date && !is_missing(date)) paper.unreadable_date = date;
  const std::string& source = source_[kSource];
  take_pmid(source_[kPmid], paper);
  if (paper.pmid.empty()) paper.pmid = announced_pmid(source);
  paper.pmid_is_certain = !paper.pmid.empty();
  paper.may_lack_date = paper.pmid_is_certain && !has_dates();
  paper.doi = source_[kDoi].empty() ? announced_doi(source) : clean_doi(source_[kDoi]);
  if (!paper.pmid.empty()) {
    paper.stated_in = "PMID:" + paper.pmid;
  } else if (const auto trial = trial_number(source); !trial.empty() || !paper.doi.empty()) {
    paper.stated_in = paper.doi.empty() ? std::string(trial) : paper.doi;
  } else {
    paper.stated_in = is_missing(source) ? "" : squeeze_spaces(source);
  }
  for (const auto& [text, part] : {std::pair(&paper.title, kTitle), {&paper.abstract, kAbstract}}) {
    if (!is_missing(source_[part])) *text = squeeze_spaces(source_[part]);
  }
  take_retracted(source_[kRetracted], paper);
  paper.line = line;
}

void StatementReader::add(const Cells& cells, std::size_t line) {
  constexpr std::size_t kMostInRecord = 100'000;
  const auto cell = [&](std::size_t part) {
    return places_[part] != Table::kAbsent ? cells(places_[part]) : std::string_view();
  };
  GivenTerm subject = stated_term(cell(kSubject), cell(kSubjectId));
  GivenTerm object = stated_term(cell(kObject), cell(kObjectId));
  std::string lacking = is_missing(object.name) ? "object" : "";
  if (is_missing(cell(kRelation))) lacking = "relation";
  if (is_missing(subject.name)) lacking = "subject";
  // A row with a text is a paper, even if it states nothing.
  const bool has_text = !is_missing(cell(kTitle)) || !is_missing(cell(kAbstract));
  if (!lacking.empty() && !has_text) return sink_->broken(line, "the statement has no " + lacking);
  const auto relation = relation_with_negation(cell(kRelation), cell(kNegated));
  if (!relation) {
    return sink_->broken(
        line,
        fmt::format("negated is '{}', which is neither true nor false; write one of those", cell(kNegated)));
  }

  // A row without a date stays a record of its own, so that it is counted.
  bool continues = paper_ && paper_->statements.size() < kMostInRecord && (paper_->date || !has_dates()) &&
                   is_one_document(*paper_);
  for (std::size_t part = kDate; part < kParts; ++part) {
    continues = continues && source_[part] == cell(part);
    source_[part] = cell(part);
  }
  if (!continues) {
    finish();
    start_record(line);
  }
  Paper& paper = paper_.value();
  if (lacking.empty()) return add_statement(std::move(subject), *relation, std::move(object), paper);
  paper.doubts.emplace_back("a text, but no whole statement", "no " + lacking);
  for (GivenTerm* term : {&subject, &object}) add_exact_term(std::move(*term), paper);
}

void StatementReader::finish() {
  if (paper_) sink_->paper(*paper_);
  paper_.reset();
}

}  // namespace forelink
