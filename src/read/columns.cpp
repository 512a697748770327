#include "read/columns.h"

#include "base/data_file.h"
#include "base/text.h"
#include "read/table.h"
#include "read/values.h"

namespace forelink {

ColumnNames::ColumnNames(const ReadOptions& options) {
  static const DataMap kKeys = data_map("columns/papers.tsv");
  // These are in the order of `Field`.
  const auto fields =
      split("id pmid doi year date month title abstract publication_types terms one_term", ' ');
  for (std::size_t k = 0; k < fields.size(); ++k) {
    std::size_t priority = 0;
    for (const auto& key : kKeys.at(fields[k]))
      columns_[key] = {static_cast<Field>(k), ++priority, key == "estimatedyear"};
  }
  const auto choose = [&](const std::vector<std::string>& names, Field field, Field twin) {
    if (names.empty() || names[0].empty()) return;
    const auto before = columns_;
    std::erase_if(columns_, [&](const auto& entry) {
      return entry.second.field == field || entry.second.field == twin;
    });
    for (const auto& name : names) {
      const auto usual = before.find(column_key(name));
      const bool keeps_meaning =
          usual != before.end() && (usual->second.field == field || usual->second.field == twin);
      columns_[column_key(name)] = keeps_meaning ? usual->second : Column{field};
      named_.push_back(name);
    }
  };
  choose({options.id_column}, Field::kId, Field::kId);
  choose({options.year_column}, Field::kYear, Field::kDate);
  choose({options.title_column}, Field::kTitle, Field::kTitle);
  choose({options.abstract_column}, Field::kAbstract, Field::kAbstract);
  choose(options.terms_columns, Field::kTerms, Field::kOneTerm);
  // "--id-column none" is for tables whose ids are only row numbers.
  if (options.id_column == "none") std::erase(named_, "none");
}

Column ColumnNames::find(const std::string& key) const {
  if (const auto found = columns_.find(key); found != columns_.end()) return found->second;
  // "term 1", "term 2" and so on.
  const auto numbered = columns_.find(key.substr(0, key.find_last_not_of("0123456789") + 1));
  return numbered != columns_.end() && numbered->second.field == Field::kOneTerm ? numbered->second
                                                                                 : Column{};
}

std::string ColumnNames::first_missing(const std::vector<std::string>& keys) const {
  for (const auto& name : named_) {
    if (!list_has(keys, column_key(name))) return name;
  }
  return "";
}

void FieldValues::set(Column column, std::string_view value) {
  if (column.field >= Field::kTerms || is_missing(value)) return;
  Value& held = values_[static_cast<std::size_t>(column.field)];
  if (column.priority < held.priority) held = {value, column.priority};
}

Paper paper_from(std::initializer_list<std::pair<Field, std::string>> fields) {
  FieldValues values;
  for (const auto& [field, text] : fields) values.set({field}, text);
  Paper paper;
  values.fill(paper);
  return paper;
}

void FieldValues::fill(Paper& paper) const {
  paper.id = clean_id(get(Field::kId));
  paper.pmid = clean_pmid(get(Field::kPmid));
  paper.doi = clean_doi(get(Field::kDoi));
  // An id that is a bare number is taken for a PMID, unless the record gives its PMID apart.
  paper.pmid_is_certain = !paper.pmid.empty();
  if (!paper.pmid_is_certain) paper.pmid = clean_pmid(paper.id);
  if (paper.doi.empty()) paper.doi = clean_doi(paper.id);
  if (paper.id.empty()) paper.id = paper.pmid.empty() ? paper.doi : paper.pmid;

  const auto full_date = parse_date(get(Field::kDate));
  paper.date = parse_date(get(Field::kYear));
  if (!paper.date || (full_date && full_date->year == paper.date->year && paper.date->month == 0)) {
    paper.date = full_date;
  }
  if (paper.date && paper.date->month == 0) paper.date->month = parse_month(get(Field::kMonth));
  if (!paper.date) paper.unreadable_date = get(get(Field::kYear).empty() ? Field::kDate : Field::kYear);

  if (paper.date && paper.date->ambiguous && paper.date->month == 0) {
    paper.doubts.emplace_back(
        "a date in which day and month cannot be told apart; only the year is used, so write "
        "dates as 2001-05-03 if months matter",
        get(full_date ? Field::kDate : Field::kYear));
  }
  if (!paper.pmid_is_certain && !get(Field::kPmid).empty() && get(Field::kPmid) != "0") {
    paper.doubts.emplace_back("a PMID that is no whole number, and is ignored", get(Field::kPmid));
  }
  if (paper.doi.empty() && !get(Field::kDoi).empty()) {
    paper.doubts.emplace_back("a DOI that does not begin with '10.', and is ignored", get(Field::kDoi));
  }

  paper.title = get(Field::kTitle);
  paper.abstract = get(Field::kAbstract);
  paper.publication_types = split_list(get(Field::kPublicationTypes));
}

}  // namespace forelink
