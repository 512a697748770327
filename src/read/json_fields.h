#pragma once

#include <simdjson.h>

#include <deque>
#include <map>
#include <memory>
#include <string>

#include "read/columns.h"
#include "read/field_values.h"

namespace forelink {

/// Turns JSON objects into papers by the names of their keys. A nested key is named by its path, as in
/// "externalIds.DOI".
class JsonFieldReader {
 public:
  JsonFieldReader(const ReadOptions& options, PaperSink& sink);

  /// Passes the record on, or returns what is wrong with it.
  std::string add(simdjson::dom::element object, std::size_t line);
  /// Refuses a file in which no record had the keys that papers need, and says which were used.
  void finish(const std::string& file) const;

 private:
  /// A path of keys that some record has had.
  struct Key {
    std::string path;
    /// There is none until the key has had a plain value.
    const Column* column = nullptr;
    Field field = Field::kOther;
    bool leads_to_fields = false;
    std::map<std::string, std::unique_ptr<Key>, std::less<>> below = {};
  };

  Key& key_below(Key& parent, std::string_view name);
  void visit(Key& key, simdjson::dom::element value);
  void add_terms(const Key& key, simdjson::dom::element value);
  void identify_terms();

  const ReadOptions* options_;
  PaperSink* sink_;
  FileColumns columns_;
  Key root_;
  Key overflow_;
  std::size_t keys_ = 0;

  // These belong to the record that is being read.
  Paper paper_;
  FieldValues values_;
  bool is_csl_ = false;
  std::vector<std::string> term_ids_;
  std::string problem_;
  /// `FieldValues` keeps views of these strings. A deque never moves them.
  std::deque<std::string> texts_;
};

}  // namespace forelink
