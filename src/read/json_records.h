#pragma once

#include <simdjson.h>

#include <initializer_list>
#include <vector>

#include "read/paper.h"

namespace forelink {

/// A string as it is, a number as it is written, and nothing for any other value.
std::string scalar_text(simdjson::dom::element value);

/// Returns the `scalar_text` of the first of these keys that the object has and that is not null.
template <typename Keys = std::initializer_list<std::string_view>>
std::string member_text(simdjson::dom::element object, const Keys& keys) {
  for (const std::string_view key : keys) {
    if (simdjson::dom::element value; object[key].get(value) == simdjson::SUCCESS && !value.is_null())
      return scalar_text(value);
  }
  return "";
}

/// A record's keys with their values as text. A list gives a field for each item, and an object its name.
std::vector<std::pair<std::string, std::string>> json_details(simdjson::dom::element record);

/// The paper in a work of OpenAlex, a document of BioC or a trial of ClinicalTrials.gov; nothing for any
/// other object.
std::optional<Paper> known_record(simdjson::dom::element object);

}  // namespace forelink
