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
  /// As in `Paper`.
  std::string reference_type = {};
};

using TagAndValue = std::optional<std::pair<std::string_view, std::string_view>>;

struct TaggedSyntax {
  /// What else ends a record, beside the beginning of the next.
  enum class End : std::uint8_t {
    kNothing,
    kEmptyLine,
    /// The tag "ER". The opening tag may then come anywhere in the record.
    kClosingTag,
    /// Text that follows an empty line, is not indented, and has no tag of the record after it.
    kLooseText,
  };

  /// A line's tag and value; nothing for a line that continues a value or stands between records.
  /// `open_tag` is that of the value that it would continue.
  std::function<TagAndValue(std::string_view line, std::string_view open_tag)> split;
  /// The tag that begins a record.
  std::string_view opening;
  End end = End::kNothing;
};

/// Undoes what a web page or a word processor does to tagged lines: no-break spaces, and a long dash after
/// the tag.
std::string with_plain_tags(std::string_view text);

/// Passes over whatever is between records. Throws if the file ends before a record's closing tag.
void read_tagged(TextStream& text, const TaggedSyntax& syntax,
                 const std::function<void(TaggedRecord&)>& take);

}  // namespace forelink
