#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

// A result's columns are declared by the one function that makes its `Fields`: each with its name and its
// value, whose C++ type is the column's. What the function makes of a blank row gives the header of TSV and
// CSV, the types of Python's frames and those of the page, so it must accept one.

namespace forelink {

using Json = nlohmann::ordered_json;
class Fields;
struct Rows;

struct Cell {
  Cell(const Fields& fields);
  Cell(const Rows& rows);
  template <typename T>
  Cell(const std::optional<T>& plain) : value(plain ? Json(*plain) : Json()), type(type_of<T>() + "|null") {}
  template <typename T>
  Cell(const T& plain) : value(plain), type(type_of<T>()) {}

  Json value;
  /// As TypeScript writes it, with "Whole" for a whole number.
  std::string type;

 private:
  template <typename T>
  static std::string type_of() {
    if constexpr (std::is_arithmetic_v<T>) {
      if (std::is_same_v<T, bool>) return "boolean";
      return std::is_integral_v<T> ? "Whole" : "number";
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      return "string";
    } else if constexpr (requires { typename T::mapped_type; }) {
      return "Record<string, " + type_of<typename T::mapped_type>() + ">";
    } else {
      return type_of<typename T::value_type>() + "[]";
    }
  }
};

Cell null_unless(bool has_value, Cell cell);
Cell null_if_empty(const std::string& text);

struct Field {
  std::string name;
  Cell cell;
  /// Only a column that some results lack has this.
  std::optional<bool> is_shown = {};
};

/// One row, or one object of JSON.
class Fields {
 public:
  Fields(std::initializer_list<Field> fields) : fields_(fields) {}

  /// Adds these at the end. One that is shown already keeps its place.
  Fields& update(Fields more);
  /// The columns of a table. It lacks those that hold objects, which JSON alone can show.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::string type() const;
  /// Each column's `type`, and whether it `is_optional`, whether or not it is shown.
  [[nodiscard]] Json columns() const;
  friend void to_json(Json& json, const Fields& fields);

 private:
  std::vector<Field> fields_;
};

/// A table, which knows its columns even if it has no rows.
struct Rows {
  Fields blank;
  Json json = Json::array();
};

void to_json(Json& json, const Rows& rows);

/// Makes a row of each item by `fields_of(item, more...)`.
template <typename Items, typename Make, typename... More>
Rows rows_of(const Items& items, Make fields_of, const More&... more) {
  Rows rows{fields_of(typename Items::value_type(), more...)};
  for (const auto& item : items) rows.json.emplace_back(fields_of(item, more...));
  return rows;
}

}  // namespace forelink
