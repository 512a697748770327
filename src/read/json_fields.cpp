#include "read/json_fields.h"

#include <fmt/format.h>

#include <utility>

#include "base/data_file.h"
#include "base/message.h"
#include "base/text.h"
#include "read/given_terms.h"
#include "read/json_records.h"
#include "read/table.h"
#include "read/text_stream.h"
#include "read/values.h"

namespace forelink {
namespace {

namespace dom = simdjson::dom;

/// A list stands for its items: the sections of an abstract, or the parts of a date.
std::string flat_text(dom::element value, std::string_view separator) {
  if (value.is_bool()) return value.get_bool().value_unsafe() ? "true" : "";
  dom::array items;
  if (value.get(items) != simdjson::SUCCESS)
    return value.is_double() ? clean_id(scalar_text(value)) : scalar_text(value);
  std::vector<std::string> parts;
  for (const auto item : items) parts.push_back(flat_text(item, separator));
  return join(parts, separator);
}

}  // namespace

JsonFieldReader::JsonFieldReader(const ReadOptions& options, PaperSink& sink)
    : options_(&options), sink_(&sink), columns_(options) {}

JsonFieldReader::Key& JsonFieldReader::key_below(Key& parent, std::string_view name) {
  constexpr std::size_t kMostKeys = 10'000;
  if (const auto found = parent.below.find(name); found != parent.below.end()) return *found->second;
  Key key{(parent.path.empty() ? "" : parent.path + ".").append(name)};
  key.field = columns_.find(column_key(key.path)).field;
  key.leads_to_fields = columns_.has_longer_name(column_key(key.path));
  if (key.field == Field::kOther && ++keys_ > kMostKeys) return overflow_;
  if (key.field == Field::kYear && column_key(key.path) == "estimatedyear") sink_->years_are_estimates();
  return *parent.below.emplace(name, std::make_unique<Key>(std::move(key))).first->second;
}

void JsonFieldReader::add_terms(const Key& key, dom::element value) {
  static const auto kNameKeys = data_map("tags/json.tsv").at("term_name");
  if (!paper_.terms) paper_.terms.emplace();
  paper_.terms_partial = paper_.terms_partial || key.field == Field::kOneTerm;
  const auto refuse = [&] {
    problem_ = fmt::format("'{}' holds something other than names, or objects with a name", key.path);
  };
  dom::array items;
  if (value.get(items) != simdjson::SUCCESS) {
    if (value.is_object()) return refuse();
    const std::string text = scalar_text(value);
    if (key.field >= Field::kHeading) return add_heading(text, true, paper_);
    const bool by_commas = (is_csl_ || key.field == Field::kCommaTerms) && text.find(';') == kNotFound;
    return add_term_list(text, by_commas && !options_->term_separator ? ',' : options_->term_separator,
                         paper_);
  }
  if (paper_.terms->empty()) paper_.terms->reserve(items.size());
  const bool is_exact = key.column->key == "terms";
  for (const auto item : items) {
    GivenTerm term{scalar_text(item), ""};
    if (item.is_object()) term = {member_text(item, kNameKeys), member_text(item, {"id"})};
    if (term.name.empty() && (item.is_object() || item.is_array())) return refuse();
    if (is_exact || !term.id.empty()) {
      add_exact_term(std::move(term), paper_);
    } else {
      add_heading(term.name, false, paper_);
    }
  }
}

void JsonFieldReader::visit(Key& key, dom::element value) {
  static const auto kWrappers = data_map("tags/json.tsv").at("wrappers");
  if (dom::object object; value.get(object) == simdjson::SUCCESS) {
    const bool is_record = &key == &root_ || list_has(kWrappers, key.path);
    if (is_record || key.leads_to_fields) {
      if (is_record) is_csl_ = is_csl_ || object["issued"].is_object();
      for (const auto [name, inner] : object) visit(key_below(is_record ? root_ : key, name), inner);
      return;
    }
  }
  if (key.leads_to_fields && !holds_terms(key.field) && value.is_array() && value.at(0).is_object()) {
    for (const auto item : dom::array(value)) visit(key, item);
    return;
  }
  if (key.column == nullptr) key.column = &columns_.meet(key.path);
  const Field field = key.column->field;
  if (field == Field::kOther || value.is_null()) return;
  if (holds_terms(field)) {
    add_terms(key, value);
  } else if (field == Field::kQualifier && paper_.terms && !paper_.terms->empty()) {
    paper_.qualified_terms.push_back(paper_.terms->back().name + "/" + scalar_text(value));
  } else if (field == Field::kTermId) {
    term_ids_.push_back(scalar_text(value));
  } else if (value.is_string()) {
    values_.set(*key.column, value.get_string().value_unsafe());
  } else {
    values_.set(*key.column, texts_.emplace_back(flat_text(value, field >= Field::kAccession ? "\n" : " ")));
  }
}

std::string JsonFieldReader::add(dom::element object, std::size_t line) {
  paper_ = {};
  values_ = {};
  is_csl_ = false;
  texts_.clear();
  term_ids_.clear();
  visit(root_, object);
  if (!problem_.empty()) return std::exchange(problem_, {});
  values_.fill(paper_, columns_.vendor());
  if (!term_ids_.empty()) {
    identify_terms();
    paper_.may_lack_date = paper_.pmid_is_certain;
  }
  if (!options_->needs_dates) paper_.fields = json_details(object);
  paper_.line = line;
  sink_->paper(paper_);
  return "";
}

/// A row of a data frame has its terms' ids in keys of their own, in the same order.
void JsonFieldReader::identify_terms() {
  if (!paper_.terms) {
    paper_.terms.emplace();
    for (const auto& id : term_ids_) paper_.terms->push_back({vocabulary_id(id), ""});
    paper_.terms_partial = true;
  }
  const auto ids = split(join(term_ids_, "|"), '|');
  for (std::size_t k = 0; paper_.terms_partial && ids.size() == paper_.terms->size() && k < ids.size(); ++k)
    (*paper_.terms)[k].id = vocabulary_id(ids[k]);
}

void JsonFieldReader::finish(const std::string& file) const {
  if (columns_.is_empty()) return;
  columns_.require_named(file, "key", columns_.describe());
  const bool has_words = columns_.has_terms() || columns_.has(Field::kTitle);
  const bool may_lack_dates = (columns_.has(Field::kTermId) && columns_.has(Field::kPmid)) ||
                              (!options_->needs_dates && (has_words || columns_.has(Field::kAbstract)));
  if (!may_lack_dates && !columns_.has(Field::kYear) && !columns_.has(Field::kDate)) {
    const Message problem =
        message("{} has no year key (found: {}). Name it with <year-column>.", file, columns_.describe());
    if (has_words) throw Error(problem);
    throw WrongFormat(problem);
  }
  columns_.report("key", options_->needs_dates, *sink_);
}

}  // namespace forelink
