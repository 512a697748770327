#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "forelink/papers.h"
#include "read/paper.h"

namespace forelink {

/// What a column of a table, or a key of a JSON record, holds.
enum class Field : std::uint8_t {
  kId,
  kPmid,
  kDoi,
  kYear,
  kDate,
  kMonth,
  kTitle,
  kAbstract,
  kPublicationTypes,
  /// A list of terms. Only this field and the next may occur several times in a record.
  kTerms,
  /// One term; the paper's others may be in further rows or columns.
  kOneTerm,
  kOther,
};

struct Column {
  Field field = Field::kOther;
  /// If two columns hold the same field, the one with the lower number wins.
  std::size_t priority = 0;
  bool estimated = false;
};

/// Finds fields by the names that exports and people give them, and by the user's own choices.
class ColumnNames {
 public:
  explicit ColumnNames(const ReadOptions& options);

  [[nodiscard]] Column find(const std::string& key) const;
  /// A column that the user named and that is not among `keys`; empty if all are there.
  [[nodiscard]] std::string first_missing(const std::vector<std::string>& keys) const;

 private:
  std::unordered_map<std::string, Column> columns_;
  std::vector<std::string> named_;
};

/// Gathers one record's single-valued fields, and turns them into a `Paper`. It keeps views, not copies.
class FieldValues {
 public:
  void set(Column column, std::string_view value);
  /// Fills in everything but the terms.
  void fill(Paper& paper) const;

 private:
  struct Value {
    std::string_view text;
    std::size_t priority = static_cast<std::size_t>(-1);
  };

  [[nodiscard]] std::string_view get(Field field) const {
    return values_[static_cast<std::size_t>(field)].text;
  }

  std::array<Value, static_cast<std::size_t>(Field::kTerms)> values_;
};

/// Makes a paper without terms, for a format whose fields are fixed.
Paper paper_from(std::initializer_list<std::pair<Field, std::string>> fields);

}  // namespace forelink
