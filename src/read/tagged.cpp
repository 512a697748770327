#include "read/tagged.h"

#include <utility>

#include "base/data_file.h"
#include "base/text.h"
#include "read/limits.h"
#include "read/values.h"

namespace forelink {

std::string TaggedRecord::first(const std::vector<std::string>& tags) const {
  for (const auto& tag : tags) {
    for (const Field& field : fields) {
      if (field.tag == tag && !trim(field.value).empty()) return squeeze_spaces(field.value);
    }
  }
  return "";
}

std::vector<std::string> TaggedRecord::all(const std::vector<std::string>& tags) const {
  std::vector<std::string> values;
  for (const Field& field : fields) {
    if (list_has(tags, field.tag) && !trim(field.value).empty())
      values.push_back(squeeze_spaces(field.value));
  }
  return values;
}

std::string with_plain_tags(std::string_view text) {
  const std::string spaced = with_plain_spaces(text);
  std::string plain;
  for (std::string_view rest = spaced; !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    const std::string_view start = line.substr(0, 7);
    const auto dash = is_capital(line[0]) ? std::min(start.find("\u2013"), start.find("\u2014")) : kNotFound;
    if ((dash == 3 || dash == 4) && (line[dash - 1] == ' ' || line.starts_with("PMID"))) {
      plain.append(line.substr(0, dash)).append("-").append(line.substr(dash + 3));
    } else {
      plain.append(line);
    }
  }
  return plain;
}

void read_tagged(TextStream& text, const TaggedSyntax& syntax,
                 const std::function<void(TaggedRecord&)>& take) {
  using enum TaggedSyntax::End;
  TaggedRecord record;
  std::size_t bytes = 0;
  bool is_opened = false;
  bool after_empty_line = false;
  std::string loose_text;
  const auto finish = [&] {
    if (!record.fields.empty()) take(record);
    record.fields.clear();
    loose_text.clear();
    bytes = 0;
    is_opened = false;
  };
  std::string repaired;
  while (auto line = text.read_line()) {
    if (line->find("\u00A0") != kNotFound || line->substr(0, 5).find('\xE2') != kNotFound)
      line = repaired = with_plain_tags(*line);
    const bool is_empty = trim(*line).empty();
    const bool follows_gap = std::exchange(after_empty_line, is_empty);
    const auto field =
        syntax.split(*line, record.fields.empty() ? std::string_view() : record.fields.back().tag);
    const bool opens = field && field->first == syntax.opening;
    const bool closes =
        syntax.end == kClosingTag ? field && field->first == "ER" : syntax.end == kEmptyLine && is_empty;
    if (closes || (opens && is_opened)) finish();
    if (closes || (record.fields.empty() && !(syntax.end == kClosingTag ? field.has_value() : opens)))
      continue;
    if (record.fields.empty()) record.line = text.line() - 1;
    is_opened = is_opened || opens;
    bytes += line->size() + sizeof(TaggedRecord::Field);
    if (bytes > kMaxRecordBytes) text.fail_oversized(record.line);
    if (field) {
      if (!loose_text.empty()) record.fields.back().value += std::exchange(loose_text, {});
      record.fields.push_back({std::string(field->first), std::string(trim(field->second))});
    } else if (!is_empty) {
      const bool is_loose =
          syntax.end == kLooseText && (!loose_text.empty() || (follows_gap && !is_space((*line)[0])));
      (is_loose ? loose_text : record.fields.back().value).append("\n").append(trim(*line));
    }
  }
  if (syntax.end != kClosingTag) return finish();
  // Web of Science ends its files with one more tag.
  if (is_opened || record.fields.size() > 1) text.fail(record.line, kTruncated);
}

}  // namespace forelink
