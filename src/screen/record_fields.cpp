#include "screen/record_fields.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/data_file.h"
#include "base/text.h"
#include "read/table.h"
#include "read/values.h"

namespace forelink {
namespace {

/// The columns of data/tags/citation.tsv, after the first.
enum Naming : std::uint8_t { kRisTags, kMedlineTags, kWebOfScienceTags, kColumnNames, kNamings };

struct CommonField {
  std::string name;
  std::string ris_tag;
  /// Among the names of one field, the lowest wins.
  std::size_t priority = 0;
};

const CommonField* common_field(Naming naming, const std::string& name) {
  static const auto kFields = [] {
    std::array<std::unordered_map<std::string, CommonField>, kNamings> fields;
    for (const auto& row : data_rows("tags/citation.tsv")) {
      std::size_t priority = 0;
      for (std::size_t k = 0; k < kNamings; ++k) {
        for (const auto& each : split(row[k + 1], '|'))
          fields[k][each] = {row[0], row[1] == "-" ? "" : row[1].substr(0, 2), ++priority};
      }
    }
    return fields;
  }();
  if (const auto tag = kFields[naming].find(name); tag != kFields[naming].end()) return &tag->second;
  const auto column = kFields[kColumnNames].find(column_key(name));
  return column != kFields[kColumnNames].end() ? &column->second : nullptr;
}

Naming naming_of(const Paper& paper) {
  const std::string first = paper.fields.empty() ? "" : paper.fields[0].first;
  if (first == "TY") return kRisTags;
  if (first == "PMID") return kMedlineTags;
  return first == "PT" ? kWebOfScienceTags : kColumnNames;
}

/// "Smith JA" or "Smith J.A.", as PubMed and Scopus write them between commas.
bool is_name_with_initials(const std::string& name) {
  const auto space = name.rfind(' ');
  const auto is_initial = [](char c) { return is_capital(c) || c == '.' || c == '-' || c == ' '; };
  return space != kNotFound && std::ranges::all_of(name.substr(space), is_initial) &&
         !std::ranges::all_of(name, is_initial);
}

std::vector<std::string> split_authors(std::string text, const Paper& paper, Naming naming) {
  if (paper.source == "bibtex") text = replace_all(squeeze_spaces(text), " and ", ";");
  auto names = split_list(naming == kMedlineTags ? squeeze_spaces(text) : text);
  const auto between_commas = split(text, ',');
  return names.size() == 1 && std::ranges::all_of(between_commas, is_name_with_initials) ? between_commas
                                                                                         : names;
}

bool repeats_record(const Paper& paper, const std::string& name, const std::string& value) {
  if (name == "id") return clean_id(value) == paper.id;
  if (name == "pmid") return clean_pmid(value) == paper.pmid;
  if (name == "doi") return !paper.doi.empty() && clean_doi(value) == paper.doi;
  if (name == "year") return paper.date && clean_id(value) == std::to_string(paper.date->year);
  return name == "title" || name == "abstract" || value == paper.title || value == paper.abstract;
}

}  // namespace

std::vector<RecordField> named_fields(const Paper& paper) {
  const Naming naming = naming_of(paper);
  std::vector<const CommonField*> common;
  std::unordered_map<std::string_view, std::size_t> winners;
  for (const auto& [name, value] : paper.fields) {
    const CommonField* field =
        common.emplace_back(trim(value).empty() ? nullptr : common_field(naming, name));
    if (field == nullptr) continue;
    std::size_t& best = winners.try_emplace(field->name, field->priority).first->second;
    best = std::min(best, field->priority);
  }

  std::vector<RecordField> fields;
  for (std::size_t k = 0; k < common.size(); ++k) {
    const auto& [name, value] = paper.fields[k];
    if (trim(value).empty()) continue;
    RecordField field{name.empty() ? "unnamed" : name, "", ""};
    if (common[k] != nullptr &&
        (common[k]->name == "keywords" || common[k]->priority == winners[common[k]->name]))
      field = {common[k]->name, common[k]->ris_tag, ""};
    if (repeats_record(paper, field.name, value)) field.name.clear();
    if (naming == kRisTags) {
      field.ris_tag = name;
    } else if (field.name.empty()) {
      continue;
    } else if (field.name == "id" || field.name == "year" || field.name == "doi") {
      // These tags are for the values that the reader chose.
      field.ris_tag.clear();
    }
    std::vector values{value};
    if (naming == kRisTags && field.name == "keywords") values = split(value, '\n');
    if (naming != kRisTags && field.name == "authors") values = split_authors(value, paper, naming);
    for (const auto& each : values) fields.push_back({field.name, field.ris_tag, squeeze_spaces(each)});
  }
  if (paper.terms && !winners.contains("keywords")) {
    for (const GivenTerm& term : *paper.terms) fields.push_back({"keywords", "KW", term.name});
  }
  return fields;
}

std::string ris_type_of(const Paper& paper) {
  static const auto kTypes = data_rows("tags/reference_types.tsv");
  static const auto kTypeFields =
      split("0 type itemtype reftype referencetype entrytype typecrossref documentidentifier", ' ');
  if (naming_of(paper) == kRisTags && !paper.fields[0].second.empty()) return paper.fields[0].second;
  std::vector<std::string> names{letters_and_digits(paper.reference_type)};
  for (const auto& type : paper.publication_types) names.push_back(letters_and_digits(type));
  for (const auto& [name, value] : paper.fields) {
    if (list_has(kTypeFields, column_key(name))) names.push_back(letters_and_digits(value));
  }
  // MEDLINE text has the title of a book, and of a chapter its own as well.
  const auto has_tag = [&](std::string_view tag) {
    return std::ranges::any_of(paper.fields, [&](const auto& field) { return field.first == tag; });
  };
  if (has_tag("BTI")) names.emplace_back(has_tag("TI") ? "chapter" : "book");
  for (const auto& row : kTypes) {
    if (std::ranges::any_of(split(row[1], '|'), [&](const auto& name) { return list_has(names, name); }))
      return row[0];
  }
  return "JOUR";
}

}  // namespace forelink
