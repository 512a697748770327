#include "output/fields.h"

#include <fmt/format.h>

#include <algorithm>

namespace forelink {

Cell::Cell(const Fields& fields) : value(fields), type(fields.type()) {}

Cell::Cell(const Rows& rows) : value(rows.json), type(rows.blank.type() + "[]") {}

Cell null_unless(bool has_value, Cell cell) {
  if (!has_value) cell.value = nullptr;
  cell.type += "|null";
  return cell;
}

Cell null_if_empty(const std::string& text) {
  return null_unless(!text.empty(), text);
}

Fields& Fields::update(Fields more) {
  for (Field& field : more.fields_) {
    std::erase_if(fields_, [&](const Field& old) { return old.name == field.name && old.is_shown == false; });
    const auto old = std::ranges::find(fields_, field.name, &Field::name);
    old == fields_.end() ? fields_.push_back(std::move(field)) : void(*old = std::move(field));
  }
  return *this;
}

std::vector<std::string> Fields::names() const {
  std::vector<std::string> names;
  for (const Field& field : fields_) {
    const bool is_flat = field.cell.type.find_first_of("{<") == std::string::npos;
    if (is_flat && field.is_shown.value_or(true)) names.push_back(field.name);
  }
  return names;
}

std::string Fields::type() const {
  std::string members;
  for (const auto& [name, cell, is_shown] : fields_)
    members += fmt::format("'{}'{}: {}; ", name, is_shown ? "?" : "", cell.type);
  return "{" + members + "}";
}

Json Fields::columns() const {
  Json columns;
  for (const auto& [name, cell, is_shown] : fields_)
    columns[name] = {{"type", cell.type}, {"is_optional", is_shown.has_value()}};
  return columns;
}

void to_json(Json& json, const Fields& fields) {
  for (const auto& [name, cell, is_shown] : fields.fields_) {
    if (is_shown.value_or(true)) json[name] = cell.value;
  }
}

void to_json(Json& json, const Rows& rows) {
  json = rows.json;
}

}  // namespace forelink
