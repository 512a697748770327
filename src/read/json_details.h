#pragma once

#include <simdjson.h>

#include <string>
#include <utility>
#include <vector>

namespace forelink {

/// A record's keys with their values as text. A list gives a field for each item, and an object its name.
std::vector<std::pair<std::string, std::string>> json_details(simdjson::dom::element record);

}  // namespace forelink
