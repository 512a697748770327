#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <utility>

#include "base/data_file.h"
#include "base/text.h"
#include "read/json_fields.h"
#include "read/json_records.h"
#include "read/limits.h"
#include "read/readers.h"
#include "read/statement_reader.h"
#include "read/values.h"

namespace forelink {
namespace {

namespace dom = simdjson::dom;

class RecordParser {
 public:
  RecordParser(const ReadOptions& options, PaperSink& sink)
      : options_(&options), fields_(options, sink), statements_(options, sink), sink_(&sink) {
    if (parser_.allocate(0, kMaxNesting) != simdjson::SUCCESS) throw std::bad_alloc();
  }

  /// Passes the record on, or returns what is wrong with it.
  std::string parse(std::string_view json, std::size_t line) {
    dom::element root;
    const auto error = parser_.parse(json.data(), json.size()).get(root);
    if (error == simdjson::DEPTH_ERROR)
      return fmt::format("it nests deeper than the limit of {}", kMaxNesting);
    if (error != simdjson::SUCCESS) return "it is not valid JSON";
    if (!root.is_object()) return "it is not a JSON object";
    if (auto known = known_record(root)) {
      if (!options_->needs_dates) known->fields = json_details(root);
      known->line = line;
      sink_->paper(*known);
      return "";
    }
    return add_statement_row(root.get_object().value_unsafe(), line) ? "" : fields_.add(root, line);
  }

  void finish(const std::string& file) {
    statements_.finish();
    fields_.finish(file);
  }

 private:
  /// Returns false, and does nothing, unless the object is a row of a table of statements.
  bool add_statement_row(dom::object object, std::size_t line) {
    std::size_t same = 0;
    for (const auto [key, value] : object) same += same < keys_.size() && keys_[same] == key ? 1 : 0;
    if (same != keys_.size() || same != object.size()) {
      keys_.clear();
      for (const auto [key, value] : object) keys_.emplace_back(key);
      auto header = keys_;
      // An edge's two ends.
      if (list_has(header, "target") && !list_has(header, "object")) {
        std::ranges::replace(header, std::string("source"), std::string("subject"));
        std::ranges::replace(header, std::string("target"), std::string("object"));
      }
      are_of_statement_ = names_statements(header, *options_);
      if (are_of_statement_) statements_.use(header);
    }
    if (!are_of_statement_) return false;
    std::vector<std::string> cells;
    for (const auto [key, value] : object)
      cells.push_back(value.is_bool() ? simdjson::minify(value) : squeeze_spaces(scalar_text(value)));
    statements_.add([&](std::size_t column) { return std::string_view(cells[column]); }, line);
    return true;
  }

  const ReadOptions* options_;
  JsonFieldReader fields_;
  StatementReader statements_;
  PaperSink* sink_;
  /// The last object's keys, which the next one mostly shares.
  std::vector<std::string> keys_;
  bool are_of_statement_ = false;
  dom::parser parser_;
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

/// What the keys of the object that opens a text show.
struct Opening {
  enum Kind : std::uint8_t { kRecord, kPage, kUnfinished } kind;
  /// In a page, the records begin here, inside so many objects and arrays.
  std::size_t begin = 0;
  std::size_t depth = 0;
};

/// A service's page holds its records in an array, and can be far larger than a record may be.
Opening opening_of(std::string_view text) {
  static const DataMap kKeys = data_map("tags/json.tsv");
  std::size_t depth = 1;
  for (std::string_view rest = text.substr(1);;) {
    const auto quote = rest.find_first_of("\"}");
    if (quote == kNotFound) return {Opening::kUnfinished};
    if (rest[quote] == '}') return {Opening::kRecord};
    std::size_t end = quote + 1;
    while (end < rest.size() && rest[end] != '"') end += rest[end] == '\\' ? 2 : 1;
    const auto colon = rest.find_first_not_of(" \t\n", end + 1);
    const auto value = colon == kNotFound ? kNotFound : rest.find_first_not_of(" \t\n", colon + 1);
    if (value == kNotFound) return {Opening::kUnfinished};
    const std::string_view key = rest.substr(quote + 1, end - quote - 1);
    const bool is_key = rest[colon] == ':';
    rest.remove_prefix(is_key ? value : colon);
    if (!is_key) continue;
    if (list_has(kKeys.at("record_keys"), key)) return {Opening::kRecord};
    if (rest[0] == '[' && list_has(kKeys.at("records"), key)) {
      const auto first = rest.find_first_not_of(" \t\n", 1);
      if (first == kNotFound) return {Opening::kUnfinished};
      if (rest[first] == '{' || rest[first] == ']')
        return {Opening::kPage, text.size() - rest.size() + 1, depth + 1};
    }
    if (rest[0] == '{' && list_has(kKeys.at("pages"), key)) {
      ++depth;
    } else if (rest[0] == '{' || rest[0] == '[') {
      const auto size = value_size(rest);
      if (!size) return {Opening::kUnfinished};
      rest.remove_prefix(*size);
    }
  }
}

Opening peek_opening(TextStream& text) {
  for (std::string_view rest = text.peek(1);;) {
    const Opening opening = opening_of(rest);
    if (opening.kind != Opening::kUnfinished) return opening;
    const std::size_t seen = rest.size();
    rest = text.peek_beyond(seen);
    if (rest.size() == seen) return opening;
  }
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
  // This is zero outside a page's array of records.
  std::size_t page_depth = 0;
  for (std::string_view rest = text.peek(1); !rest.empty(); rest = text.peek(1)) {
    if (rest[0] == ']' && page_depth > 0) {
      text.consume(peek_value(text, std::exchange(page_depth, 0)).size());
      continue;
    }
    if (rest[0] != '{') {
      rest = text.peek(4);
      // Semantic Scholar answers so for an id that it does not know.
      if (rest.starts_with("null")) {
        sink.broken(text.line(), "it is null");
        text.consume(4);
        continue;
      }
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
    if (const Opening opening = page_depth > 0 ? Opening{Opening::kRecord} : peek_opening(text);
        opening.kind == Opening::kPage) {
      page_depth = opening.depth;
      text.consume(opening.begin);
      continue;
    }
    const std::string_view record = peek_value(text, 0);
    if (const auto problem = parser.parse(record, text.line()); !problem.empty())
      sink.broken(text.line(), problem);
    text.consume(record.size());
  }
  if (open_arrays > 0 || page_depth > 0) text.fail(text.line(), kTruncated);
}

/// Whether records begin in column 0 of a line each, so that a broken one spoils no other.
bool is_json_lines(std::string_view head) {
  head = skip_remarks(head);
  const auto line_end = head.find('\n');
  if (!head.starts_with('{') || opening_of(head).kind == Opening::kPage) return false;
  const auto size = value_size(head.substr(0, line_end));
  return size || line_end == std::string_view::npos || trim(head.substr(line_end)).starts_with('{');
}

}  // namespace

void read_json_papers(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  RecordParser parser(options, sink);
  (is_json_lines(text.peek(kMebibyte)) ? read_lines : read_objects)(text, parser, sink);
  parser.finish(text.name());
}

}  // namespace forelink
