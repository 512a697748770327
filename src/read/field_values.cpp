#include "read/field_values.h"

#include <algorithm>
#include <deque>

#include "base/data_file.h"
#include "base/text.h"
#include "read/retractions.h"
#include "read/values.h"

namespace forelink {
namespace {

/// PubMed has given out some 40 million ids, so a longer number is another database's.
constexpr std::size_t kMostPmidDigits = 8;
/// A shorter accession number is more likely a row's.
constexpr std::size_t kLeastAccessionDigits = 7;

struct LiteratureDatabase {
  std::string name;
  std::vector<std::string> words;
  std::vector<std::string> pmid_keys;
};

/// Returns the last row, which stands for any other, if the text names none.
const LiteratureDatabase& database_named(const std::string& text) {
  static const auto kDatabases = [] {
    std::vector<LiteratureDatabase> databases;
    for (const auto& row : data_rows("tags/databases.tsv"))
      databases.push_back({row[0], split(row[1], '|'), split(row[2], '|')});
    return databases;
  }();
  if (text.empty()) return kDatabases.back();
  return *std::find_if(kDatabases.begin(), kDatabases.end() - 1, [&](const LiteratureDatabase& each) {
    return std::ranges::any_of(each.words, [&](const auto& word) { return text.find(word) != kNotFound; });
  });
}

/// Embase ends a citation with its date, and has the year after the journal's name.
std::optional<Date> date_in_citation(std::string_view citation) {
  constexpr std::string_view kLabel = "Date of Publication:";
  if (const auto at = citation.rfind(kLabel); at != kNotFound)
    return parse_date(citation.substr(at + kLabel.size()));
  for (auto at = citation.find('('); at != kNotFound; at = citation.find('(', at + 1)) {
    if (citation.size() > at + 5 && citation[at + 5] == ')' && parse_whole(citation.substr(at + 1, 4)))
      return parse_date(citation.substr(at + 1, 4));
  }
  return std::nullopt;
}

}  // namespace

void FieldValues::set(const Column& column, std::string_view value) {
  if (column.field >= Field::kTerms || is_missing(value)) return;
  if (column.field >= Field::kAccession) {
    repeatable_.emplace_back(&column, value);
    return;
  }
  Value& held = values_[static_cast<std::size_t>(column.field)];
  if (column.field == Field::kDate && !parse_date(value) && !parse_day_number(value)) {
    if (date_without_year_.empty()) date_without_year_ = value;
  } else if (column.priority < held.priority) {
    held = {value, column.priority};
  }
}

void FieldValues::fill_ids(Paper& paper, std::string_view vendor) const {
  paper.id = clean_id(get(Field::kId));
  take_pmid(get(Field::kPmid), paper);
  paper.doi = clean_doi(get(Field::kDoi));
  if (paper.doi.empty() && !get(Field::kDoi).empty())
    paper.doubts.emplace_back("a DOI that does not begin with '10.', and is ignored", get(Field::kDoi));
  if (paper.pmid.empty()) paper.pmid = announced_pmid(paper.id);
  if (paper.doi.empty()) paper.doi = clean_doi(paper.id);

  std::string sources;
  for (const auto& [column, value] : repeatable_) {
    if (column->field == Field::kDatabase) sources += fold_case(value) + " ";
  }
  const LiteratureDatabase& database = database_named(sources);
  const bool is_known = !database.words.empty();
  std::string guess;
  for (const std::string& key : database.pmid_keys) {
    for (const auto& [column, value] : repeatable_) {
      std::string& pmid = is_known ? paper.pmid : guess;
      if (column->field == Field::kAccession && column->key == key && pmid.empty()) pmid = clean_pmid(value);
    }
  }
  for (const auto& [column, value] : repeatable_) {
    if (!paper.pmid.empty() && !paper.doi.empty()) break;
    if (column->field != Field::kAccession && column->field != Field::kLinks) continue;
    for (const auto& line : split(value, '\n')) {
      if (paper.pmid.empty()) paper.pmid = announced_pmid(line);
      if (paper.doi.empty()) paper.doi = announced_doi(line);
    }
  }

  // A bare number is only probably a PMID.
  paper.pmid_is_certain = !paper.pmid.empty();
  if (guess.size() < kLeastAccessionDigits) guess = vendor.empty() ? clean_pmid(paper.id) : "";
  if (!paper.pmid_is_certain && guess.size() <= kMostPmidDigits) paper.pmid = guess;
  paper.source = vendor;
  if (is_known && (!vendor.empty() || paper.id.empty())) paper.source += " " + database.name;
  if (paper.id.empty()) paper.id = paper.pmid.empty() ? paper.doi : paper.pmid;
}

void FieldValues::fill_date(Paper& paper) const {
  auto full_date = parse_date(get(Field::kDate));
  const bool is_day_number = !full_date && !get(Field::kDate).empty();
  if (is_day_number) full_date = parse_day_number(get(Field::kDate));
  // OpenAlex writes the first of January for a year without a month.
  if (full_date && get(Field::kDate).ends_with("-01-01") && paper.id.find("openalex.org/") != kNotFound)
    full_date->month = 0;
  if (!full_date) full_date = date_in_citation(get(Field::kCitation));
  paper.date = parse_date(get(Field::kYear));
  if (!paper.date && is_day_number)
    paper.doubts.emplace_back("a number for a date, which is read as a spreadsheet's day", get(Field::kDate));
  if (!paper.date || (full_date && full_date->year == paper.date->year && paper.date->month == 0))
    paper.date = full_date;
  if (!paper.date) {
    paper.unreadable_date = get(Field::kYear).empty() ? date_without_year_ : get(Field::kYear);
    return;
  }
  if (paper.date->month == 0) paper.date->month = parse_month(get(Field::kMonth));
  if (paper.date->month == 0) paper.date->month = month_without_year(date_without_year_);
  if (paper.date->ambiguous && paper.date->month == 0) {
    paper.doubts.emplace_back(
        "a date in which day and month cannot be told apart; only the year is used, so write "
        "dates as 2001-05-03 if months matter",
        get(full_date ? Field::kDate : Field::kYear));
  }
}

void FieldValues::fill_types(Paper& paper) const {
  for (const auto& [column, value] : repeatable_) {
    if (column->field == Field::kPublicationTypes)
      std::ranges::move(split_list(value), std::back_inserter(paper.publication_types));
    if (column->field == Field::kRetracted) take_retracted(value, paper);
    if (column->field == Field::kUpdatedBy && fold_case(value) == "retraction")
      paper.publication_types.emplace_back(kRetractedType);
    if (column->field == Field::kUpdateTo && fold_case(value) == "retraction")
      paper.publication_types.emplace_back("Retraction Notice");
  }
}

void FieldValues::fill(Paper& paper, std::string_view vendor) const {
  fill_ids(paper, vendor);
  fill_date(paper);
  fill_types(paper);
  paper.title = from_html(get(Field::kTitle));
  paper.abstract = from_html(get(Field::kAbstract));
}

Paper paper_from(std::initializer_list<std::pair<Field, std::string>> fields) {
  FieldValues values;
  std::deque<Column> columns;
  for (const auto& [field, text] : fields) values.set(columns.emplace_back(Column{field}), text);
  Paper paper;
  values.fill(paper);
  return paper;
}

}  // namespace forelink
