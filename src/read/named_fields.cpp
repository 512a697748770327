#include "read/named_fields.h"

#include "base/data_file.h"
#include "base/text.h"
#include "read/field_values.h"
#include "read/given_terms.h"

namespace forelink {

NamedFieldReader::NamedFieldReader(Layout layout, const ReadOptions& options, PaperSink& sink)
    : layout_(layout),
      options_(&options),
      sink_(&sink),
      columns_(layout.tags_file.empty() ? FileColumns(options) : FileColumns(layout.tags_file)) {
  if (!layout.tags_file.empty()) id_tags_ = data_map(layout.tags_file)["id"];
}

void NamedFieldReader::add_terms(Field field, const std::string& value, Paper& paper) const {
  const std::vector<std::string> items =
      layout_.has_term_on_each_line ? split(value, '\n') : std::vector{squeeze_spaces(value)};
  for (const std::string& item : items) {
    if (field == Field::kSubstance) {
      add_substance(item, paper);
    } else if (field == Field::kTerms || field == Field::kCommaTerms) {
      const bool by_commas = field == Field::kCommaTerms && item.find(';') == kNotFound;
      add_term_list(item, options_->term_separator.value_or(by_commas ? ',' : ';'), paper);
    } else {
      add_heading(item, field == Field::kHeading, paper);
    }
  }
}

void NamedFieldReader::add(TaggedRecord& record) {
  Paper paper = paper_with_term_list();
  for (const auto& [tag, value] : record.fields) {
    if (keeps_fields() && tag != kOpeningLine) paper.fields.emplace_back(tag, value);
  }
  FieldValues values;
  for (auto field = record.fields.begin(); field != record.fields.end(); ++field) {
    if (field->tag == kOpeningLine) continue;
    const Column& column = columns_.meet(field->tag);
    if (holds_terms(column.field)) add_terms(column.field, field->value, paper);
    if (column.field == Field::kQualifier && !paper.terms->empty())
      paper.qualified_terms.push_back(paper.terms->back().name + "/" + field->value);
    if (column.field >= Field::kTerms) continue;
    // An abstract may have its tag on each paragraph.
    for (auto next = field + 1;
         column.field == Field::kAbstract && next != record.fields.end() && next->tag == field->tag; ++next) {
      if (next->value != field->value) field->value.append(" ").append(next->value);
      next->tag = kOpeningLine;
    }
    if (column.field < Field::kAccession) field->value = squeeze_spaces(field->value);
    values.set(column, field->value);
  }
  values.fill(paper, layout_.source);
  if (std::string id = record.first(id_tags_); !id.empty() || (!id_tags_.empty() && !paper.source.empty()))
    paper.id = std::move(id);
  paper.reference_type = record.reference_type;
  paper.line = record.line;
  sink_->paper(paper);
}

void NamedFieldReader::finish(const std::string& file) const {
  if (!columns_.is_empty()) columns_.require_named(file, "field", columns_.describe());
  columns_.report("field", options_->needs_dates, *sink_);
}

}  // namespace forelink
