#include <algorithm>
#include <set>

#include "base/text.h"
#include "read/limits.h"
#include "read/named_fields.h"
#include "read/readers.h"
#include "read/table.h"

namespace forelink {
namespace {

/// Returns the delimiter of a table in which each row is a field: its name in capitals, and then its values.
std::optional<char> delimiter_of_field_rows(std::string_view head) {
  constexpr std::size_t kLines = 100;
  const FileColumns names{ReadOptions()};
  const auto field_of = [&](std::string_view cell) {
    return cell.size() < 100 ? names.find(column_key(cell)).field : Field::kOther;
  };
  std::optional<char> delimiter;
  std::set<Field> fields;
  for (std::size_t count = 0; count < kLines && !head.empty(); ++count) {
    const std::string_view line = take_field(head, '\n');
    const auto end = line.find_first_of(",;\t");
    if (end == kNotFound || std::ranges::any_of(line.substr(0, end), [](char c) { return c >= 'a'; }))
      continue;
    const Field field = field_of(line.substr(0, end));
    const std::string_view rest = line.substr(end + 1);
    // The header of an ordinary table goes on with more names.
    if (field == Field::kOther || field_of(rest.substr(0, rest.find(line[end]))) != Field::kOther) continue;
    if (column_key(line.substr(0, end)) == "title") delimiter = line[end];
    fields.insert(field);
  }
  const bool has_date =
      fields.contains(Field::kYear) || fields.contains(Field::kDate) || fields.contains(Field::kCitation);
  return has_date || fields.contains(Field::kAbstract) ? delimiter : std::nullopt;
}

}  // namespace

bool has_fields_by_row(std::string_view head) {
  return delimiter_of_field_rows(head).has_value();
}

void read_fields_by_row(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  Table table(text, {}, delimiter_of_field_rows(text.peek(kMebibyte / 16)).value_or(','));
  NamedFieldReader reader({"", "embase", true}, options, sink);
  TaggedRecord record;
  std::size_t bytes = 0;
  while (table.next()) {
    const std::string name(table.cell(0));
    if (column_key(name) == "title") {
      if (!record.fields.empty()) reader.add(record);
      record = {{}, table.line()};
      bytes = 0;
    }
    if (record.line == 0) continue;
    Column& column = reader.columns().meet(name);
    if (reader.columns().find(column.key).field == Field::kCitation) column.field = Field::kCitation;
    // A row with several values has one term in each.
    if (column.field == Field::kCommaTerms) column.field = Field::kOneTerm;
    std::string value;
    for (std::size_t k = 1; k < table.width(); ++k) value.append(k > 1 ? "\n" : "").append(table.cell(k));
    bytes += name.size() + value.size() + sizeof(TaggedRecord::Field);
    if (bytes > kMaxRecordBytes) text.fail_oversized(record.line);
    record.fields.push_back({name, std::move(value)});
  }
  if (!record.fields.empty()) reader.add(record);
  reader.finish(text.name());
}

}  // namespace forelink
