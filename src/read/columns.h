#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "forelink/papers.h"
#include "read/paper.h"

namespace forelink {

/// What a column, a JSON key or a tag holds. data/columns/papers.tsv explains each.
enum class Field : std::uint8_t {
  kId,
  kPmid,
  kDoi,
  kYear,
  kDate,
  kCitation,
  kMonth,
  kTitle,
  kAbstract,
  // A record may have several of each field from here on.
  kAccession,
  kDatabase,
  kLinks,
  kPublicationTypes,
  kRetracted,
  kUpdatedBy,
  kUpdateTo,
  // These hold terms.
  kTerms,
  kCommaTerms,
  kOneTerm,
  kHeading,
  kSubstance,
  // These describe the term before them.
  kQualifier,
  kTermId,
  kTermScore,
  kOther,
};

constexpr bool holds_terms(Field field) {
  return field >= Field::kTerms && field <= Field::kSubstance;
}

struct Column {
  Field field = Field::kOther;
  /// If two columns hold the same field, the one with the lower number wins.
  std::size_t priority = 0;
  /// The name without case, spaces or punctuation.
  std::string key = {};
};

/// Tells what each name in one file stands for, and remembers them all, to say which were used.
class FileColumns {
 public:
  /// Knows the names of data/columns/papers.tsv, and the user's own choices.
  explicit FileColumns(const ReadOptions& options);
  /// Knows the tags of a file in data/tags, which must be spelled exactly.
  explicit FileColumns(std::string_view tags_file);

  [[nodiscard]] Column find(const std::string& key) const;
  /// Whether some known name begins with the key and goes on, as "externalidsdoi" does.
  [[nodiscard]] bool has_longer_name(const std::string& key) const;
  /// Remembers that the file has this name. The column lasts, and may be changed.
  Column& meet(std::string_view name);

  [[nodiscard]] bool has(Field field) const;
  [[nodiscard]] bool has_terms() const;
  [[nodiscard]] bool has_key(std::string_view key) const;
  [[nodiscard]] bool is_empty() const { return met_.empty(); }
  /// The vendor of data/tags/vendors.tsv whose names have been met, or an empty string.
  const std::string& vendor();
  /// Throws if a column that the user named has not been met. `found` lists those that the file has.
  void require_named(const std::string& file, std::string_view noun, const std::string& found) const;
  /// The names for a message: "Title, Authors, Abstract".
  [[nodiscard]] std::string describe() const;

  /// Says which name served for what, and which were not used. It warns if titles, or both terms and
  /// abstracts, are lacking. `noun` is "column", "key" or "tag".
  void report(std::string_view noun, bool needs_links, PaperSink& sink) const;

 private:
  using Known = std::map<std::string, Column, std::less<>>;
  using Met = std::pair<const std::string, Column>;

  [[nodiscard]] std::vector<std::string> names_of(Field first, Field last) const;

  std::shared_ptr<const Known> known_;
  bool is_exact_ = false;
  std::vector<std::string> named_;
  Known met_;
  std::vector<const Met*> in_order_;
  Column overflow_;
  std::string vendor_;
  std::size_t met_when_vendor_found_ = 0;
};

}  // namespace forelink
