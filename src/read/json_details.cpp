#include "read/json_details.h"

#include "read/json_records.h"

namespace forelink {
namespace {

std::string text_or_name(simdjson::dom::element value) {
  if (value.is_bool()) return simdjson::minify(value);
  if (!value.is_object()) return scalar_text(value);
  // OpenAlex keeps an author's and a journal's name one level down.
  for (const auto* inner : {"author", "source"}) {
    if (simdjson::dom::element part; value[inner].get(part) == simdjson::SUCCESS && part.is_object())
      value = part;
  }
  return member_text(value, {"name", "display_name"});
}

}  // namespace

std::vector<std::pair<std::string, std::string>> json_details(simdjson::dom::element record) {
  std::vector<std::pair<std::string, std::string>> fields;
  simdjson::dom::object object;
  if (record.get(object) != simdjson::SUCCESS) return fields;
  for (const auto [key, value] : object) {
    if (simdjson::dom::array items; value.get(items) == simdjson::SUCCESS) {
      for (const auto item : items) fields.emplace_back(key, text_or_name(item));
    } else {
      fields.emplace_back(key, text_or_name(value));
    }
  }
  return fields;
}

}  // namespace forelink
