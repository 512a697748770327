#pragma once

#include <array>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "read/columns.h"
#include "read/paper.h"

namespace forelink {

/// Gathers one record's fields other than its terms, and turns them into a `Paper`. It keeps views of the
/// columns and values, not copies.
class FieldValues {
 public:
  void set(const Column& column, std::string_view value);
  /// Fills in everything but the terms. A record of a `vendor` is stored beside the paper's other records,
  /// and its id is never taken for a PMID.
  void fill(Paper& paper, std::string_view vendor = "") const;

 private:
  struct Value {
    std::string_view text;
    std::size_t priority = static_cast<std::size_t>(-1);
  };

  [[nodiscard]] std::string_view get(Field field) const {
    return values_[static_cast<std::size_t>(field)].text;
  }
  void fill_ids(Paper& paper, std::string_view vendor) const;
  void fill_date(Paper& paper) const;
  void fill_types(Paper& paper) const;

  std::array<Value, static_cast<std::size_t>(Field::kAccession)> values_;
  /// Web of Science's "MAR 15" has its year in another field.
  std::string_view date_without_year_;
  std::vector<std::pair<const Column*, std::string_view>> repeatable_;
};

/// Makes a paper without terms, for a format whose fields are fixed.
Paper paper_from(std::initializer_list<std::pair<Field, std::string>> fields);

}  // namespace forelink
