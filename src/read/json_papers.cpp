#include <fmt/format.h>
#include <simdjson.h>

#include <deque>
#include <map>
#include <utility>

#include "base/data_file.h"
#include "base/text.h"
#include "read/columns.h"
#include "read/json_records.h"
#include "read/limits.h"
#include "read/readers.h"
#include "read/table.h"
#include "read/values.h"

namespace forelink {
namespace {

namespace dom = simdjson::dom;

class RecordParser {
 public:
  RecordParser(const ReadOptions& options, PaperSink& sink)
      : names_(options), needs_dates_(options.needs_dates), separator_(options.term_separator), sink_(&sink) {
    if (parser_.allocate(0, kMaxNesting) != simdjson::SUCCESS) throw std::bad_alloc();
  }

  /// Passes the record on, or returns what is wrong with it.
  std::string parse(std::string_view json, std::size_t line) {
    dom::element root;
    const auto error = parser_.parse(json.data(), json.size()).get(root);
    if (error == simdjson::DEPTH_ERROR)
      return fmt::format("it nests deeper than the limit of {}", kMaxNesting);
    if (error != simdjson::SUCCESS) return "it is not valid JSON";
    dom::object object;
    if (root.get(object) != simdjson::SUCCESS) return "it is not a JSON object";

    if (auto known = known_record(root)) {
      known->line = line;
      sink_->paper(*known);
      return "";
    }
    Paper paper;
    FieldValues values;
    texts_.clear();
    for (const auto [key, value] : object) {
      const Column column = column_of(key);
      if (column.field == Field::kOther || value.is_null()) continue;
      if (column.field < Field::kTerms) {
        values.set(column, texts_.emplace_back(field_text(value, column.field)));
      } else if (!add_terms(value, paper)) {
        return fmt::format("'{}' holds something other than names, or objects with a name", key);
      }
      paper.terms_partial = paper.terms_partial || column.field == Field::kOneTerm;
    }
    values.fill(paper);
    paper.line = line;
    sink_->paper(paper);
    return "";
  }

  /// Refuses a file in which no record had the keys that papers need.
  void check_keys(const std::string& file) const {
    std::vector<std::string> keys;
    std::vector<std::string> names;
    for (const auto& [name, column] : columns_) {
      keys.push_back(column_key(name));
      if (names.size() < 20) names.push_back(name);
    }
    const auto has = [&](Field field) {
      return std::ranges::any_of(columns_, [&](const auto& entry) { return entry.second.field == field; });
    };
    if (keys.empty()) return;
    const std::string found = join(names, ", ");
    if (const auto missing = names_.first_missing(keys); !missing.empty()) {
      throw Error(fmt::format("{} has no key '{}' (found: {}). Name one of those.", file, missing, found));
    }
    const bool has_terms = has(Field::kTerms) || has(Field::kOneTerm);
    if (!needs_dates_ && (has_terms || has(Field::kTitle) || has(Field::kAbstract))) return;
    if (!has(Field::kYear) && !has(Field::kDate)) {
      const auto message =
          fmt::format("{} has no year key (found: {}). Name it with --year-column.", file, found);
      if (has_terms || has(Field::kTitle)) throw Error(message);
      throw WrongFormat(message);
    }
    if (!has_terms && !has(Field::kTitle) && !has(Field::kAbstract)) {
      sink_->warning(
          fmt::format("has no key of terms or text (found: {}), so its papers make no links. Name one with "
                      "--terms-column.",
                      found));
    }
  }

 private:
  Column column_of(std::string_view key) {
    constexpr std::size_t kMostKeys = 1000;
    if (const auto found = columns_.find(key); found != columns_.end()) return found->second;
    const Column column = names_.find(column_key(key));
    if (column.estimated) sink_->years_are_estimates();
    if (columns_.size() < kMostKeys || column.field != Field::kOther) columns_.emplace(key, column);
    return column;
  }

  /// A list stands for its items: the sections of an abstract, or the parts of a date.
  static std::string field_text(dom::element value, Field field) {
    dom::array items;
    if (value.get(items) != simdjson::SUCCESS) return scalar_text(value);
    std::vector<std::string> parts;
    for (const auto item : items) parts.push_back(scalar_text(item));
    return join(parts, field == Field::kPublicationTypes ? "|" : " ");
  }

  bool add_terms(dom::element value, Paper& paper) const {
    static const auto kNameKeys = data_map("tags/json.tsv").at("term_name");
    if (!paper.terms) paper.terms.emplace();
    dom::array items;
    if (value.get(items) != simdjson::SUCCESS) {
      for (auto& name : split_list(scalar_text(value), separator_))
        paper.terms->push_back({std::move(name), ""});
      return !value.is_object();
    }
    for (const auto item : items) {
      GivenTerm term{scalar_text(item), ""};
      if (item.is_object()) term = {member_text(item, kNameKeys), member_text(item, {"id"})};
      if (term.name.empty() && (item.is_object() || item.is_array())) return false;
      if (!trim(term.name).empty()) paper.terms->push_back(std::move(term));
    }
    return true;
  }

  ColumnNames names_;
  bool needs_dates_;
  std::optional<char> separator_;
  PaperSink* sink_;
  dom::parser parser_;
  std::map<std::string, Column, std::less<>> columns_;
  /// `FieldValues` keeps views of these strings. A deque never moves them.
  std::deque<std::string> texts_;
};

/// The size of the object or array that opens the text, or of the rest of one that is `depth` deep; nothing
/// if it does not close.
std::optional<std::size_t> value_size(std::string_view text, std::size_t depth = 0) {
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string) {
      at += c == '\\' ? 1 : 0;
      in_string = c != '"';
    } else if (c == '"') {
      in_string = true;
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if ((c == '}' || c == ']') && --depth == 0) {
      return at + 1;
    }
  }
  return std::nullopt;
}

void read_lines(TextStream& text, RecordParser& parser, PaperSink& sink) {
  while (const auto line = text.read_line()) {
    const std::size_t number = text.line() - 1;
    std::string_view json = trim(*line);
    if (json.ends_with(',')) json.remove_suffix(1);
    if (json.empty() || is_remark(json)) continue;
    const std::string problem = parser.parse(json, number);
    if (problem.empty()) continue;
    const bool unfinished = json.starts_with('{') && !value_size(json);
    if (unfinished && trim(text.peek(2)).empty()) text.fail(number, kTruncated);
    sink.broken(number, problem);
  }
}

/// Where the records begin, if the text opens with a page of OpenAlex or a collection of BioC. Those can be
/// far larger than a record may be.
std::optional<std::size_t> records_begin(std::string_view text) {
  constexpr std::size_t kSniffedBytes = 4096;
  static const auto kKeys = data_map("tags/json.tsv").at("records");
  text = text.substr(0, kSniffedBytes);
  for (const auto& name : kKeys) {
    const std::string key = '"' + name + '"';
    const auto at = text.find(key);
    if (at == std::string_view::npos || value_size(text.substr(0, at))) continue;
    const auto before = text.substr(0, at);
    const auto after = trim(text.substr(at + key.size()));
    const bool is_paper =
        before.find("\"title\"") != std::string_view::npos || before.find("\"id\"") != std::string_view::npos;
    if (is_paper || !after.starts_with(':') || !trim(after.substr(1)).starts_with('[')) continue;
    const auto begin = text.find('[', at) + 1;
    if (const auto first = trim(text.substr(begin)); first.starts_with('{') || first.starts_with(']'))
      return begin;
  }
  return std::nullopt;
}

/// The text to the end of the value that begins here, or of the one that is `depth` deep.
std::string_view peek_value(TextStream& text, std::size_t depth) {
  std::string_view rest = text.peek(1);
  auto size = value_size(rest, depth);
  while (!size) {
    const std::size_t seen = rest.size();
    rest = text.peek_beyond(seen);
    if (rest.size() == seen) text.fail(text.line(), kTruncated);
    size = value_size(rest, depth);
  }
  return rest.substr(0, *size);
}

void read_objects(TextStream& text, RecordParser& parser, PaperSink& sink) {
  int open_arrays = 0;
  bool in_collection = false;
  for (std::string_view rest = text.peek(1); !rest.empty(); rest = text.peek(1)) {
    if (rest[0] == ']' && std::exchange(in_collection, false)) {
      text.consume(peek_value(text, 2).size());
      continue;
    }
    if (rest[0] != '{') {
      rest = text.peek(3);
      if (is_remark(rest)) {
        text.read_line();
        continue;
      }
      if (rest[0] == '[' || rest[0] == ']') {
        open_arrays += rest[0] == '[' ? 1 : -1;
      } else if (rest[0] != ',' && !is_space(rest[0])) {
        text.fail(text.line(), "expected a JSON object. Give one object for each paper.");
      }
      text.consume(1);
      continue;
    }
    if (const auto begin = in_collection ? std::nullopt : records_begin(text.peek(kMebibyte / 16))) {
      in_collection = true;
      text.consume(*begin);
      continue;
    }
    const std::string_view record = peek_value(text, 0);
    if (const auto problem = parser.parse(record, text.line()); !problem.empty())
      sink.broken(text.line(), problem);
    text.consume(record.size());
  }
  if (open_arrays > 0 || in_collection) text.fail(text.line(), kTruncated);
}

/// Whether records begin in column 0 of a line each, so that a broken one spoils no other.
bool is_json_lines(std::string_view head) {
  head = skip_remarks(head);
  const auto line_end = head.find('\n');
  if (!head.starts_with('{') || records_begin(head)) return false;
  const auto size = value_size(head.substr(0, line_end));
  return size || line_end == std::string_view::npos || trim(head.substr(line_end)).starts_with('{');
}

}  // namespace

void read_json_papers(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  RecordParser parser(options, sink);
  (is_json_lines(text.peek(kMebibyte)) ? read_lines : read_objects)(text, parser, sink);
  parser.check_keys(text.name());
}

}  // namespace forelink
