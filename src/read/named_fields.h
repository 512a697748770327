#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "read/columns.h"
#include "read/tagged.h"

namespace forelink {

/// Turns records that are lists of names and values into papers: tagged text, BibTeX, EndNote's XML.
class NamedFieldReader {
 public:
  struct Layout {
    /// The file in data/tags that lists the names. Without one, they are names of columns.
    std::string_view tags_file;
    /// See `Paper::source`.
    std::string_view source;
    /// Whether each line of a field of terms is a term of its own, and not the rest of a long one.
    bool has_term_on_each_line = false;
  };

  NamedFieldReader(Layout layout, const ReadOptions& options, PaperSink& sink);

  [[nodiscard]] bool uses(std::string_view name) { return columns_.meet(name).field != Field::kOther; }
  [[nodiscard]] bool keeps_fields() const { return !options_->needs_dates; }
  FileColumns& columns() { return columns_; }
  /// Passes the record on as a paper. The tag `kOpeningLine` is passed over.
  void add(TaggedRecord& record);
  /// Says which names were used.
  void finish(const std::string& file) const;

 private:
  void add_terms(Field field, const std::string& value, Paper& paper) const;

  Layout layout_;
  const ReadOptions* options_;
  PaperSink* sink_;
  FileColumns columns_;
  std::vector<std::string> id_tags_;
};

/// The tag for a line such as "Record #1 of 2", which only opens a record.
inline constexpr std::string_view kOpeningLine = "(opening)";

}  // namespace forelink
