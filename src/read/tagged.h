#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "read/text_stream.h"

namespace forelink {

/// A record of a format in which each field is a tag in column 0 and a value, which may go on over further
/// lines.
class TaggedRecord {
 public:
  struct Field {
    std::string tag;
    /// Its lines, trimmed and joined by "\n".
    std::string value;
  };

  /// The first of these tags that has a value, on one line; empty if none has.
  [[nodiscard]] std::string first(const std::vector<std::string>& tags) const;
  /// Each value of these tags, on one line, in the record's order.
  [[nodiscard]] std::vector<std::string> all(const std::vector<std::string>& tags) const;

  std::vector<Field> fields;
  std::size_t line = 0;
};

using TagAndValue = std::optional<std::pair<std::string_view, std::string_view>>;

struct TaggedSyntax {
  /// A line's tag and value; nothing for a line that continues a value or stands between records.
  TagAndValue (*split)(std::string_view line);
  /// The tag that begins a record.
  std::string_view opening;
  /// The tag that ends one. If there is none, an empty line or the next record does.
  std::string_view closing;
};

/// Passes over whatever is between records. Throws if the file ends before a record's closing tag.
void read_tagged(TextStream& text, const TaggedSyntax& syntax,
                 const std::function<void(const TaggedRecord&)>& take);

}  // namespace forelink
