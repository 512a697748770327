#include "read/tagged.h"

#include "base/data_file.h"
#include "base/text.h"
#include "read/limits.h"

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

void read_tagged(TextStream& text, const TaggedSyntax& syntax,
                 const std::function<void(const TaggedRecord&)>& take) {
  TaggedRecord record;
  std::size_t bytes = 0;
  const auto finish = [&] {
    if (!record.fields.empty()) take(record);
    record.fields.clear();
    bytes = 0;
  };
  while (const auto line = text.read_line()) {
    const auto field = syntax.split(*line);
    const bool opens = field && field->first == syntax.opening;
    const bool closes =
        syntax.closing.empty() ? trim(*line).empty() : field && field->first == syntax.closing;
    if (opens || closes) finish();
    if (opens) record.line = text.line() - 1;
    if (!opens && record.fields.empty()) continue;
    bytes += line->size() + sizeof(TaggedRecord::Field);
    if (bytes > kMaxRecordBytes) text.fail_oversized(record.line);
    if (field) {
      record.fields.push_back({std::string(field->first), std::string(trim(field->second))});
    } else {
      record.fields.back().value.append("\n").append(trim(*line));
    }
  }
  if (!record.fields.empty() && !syntax.closing.empty()) text.fail(record.line, kTruncated);
  finish();
}

}  // namespace forelink
