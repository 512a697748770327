#include "options/wording.h"

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "options/read.h"

namespace forelink {
namespace {

/// The row by which a request sets the option, or null. One with a label comes first.
const Option* row_for_requests(std::string_view name) {
  constexpr unsigned kUnreached = kCommandLineOnly | kRunning | kReading | kTesting | kScreening;
  const Option* found = nullptr;
  for (const auto& [section, option] : rows_for(~0U, ~kUnreached)) {
    const bool fits = option.name == name && !names_on(Front::kServer, option).empty();
    if (fits && (found == nullptr || found->traits.label.empty())) found = &option;
  }
  return found;
}

}  // namespace

std::string as_keyword(std::string_view name, std::string_view value) {
  // One dictionary holds both the names and the descriptions.
  if (name == "new-term" || name == "description") return "new_terms=";
  const auto is_this_switch = [&](const auto& row) {
    return row.option.name == name && row.option.value.count == Value::Count::kSwitch;
  };
  if (value.empty() && std::ranges::any_of(rows_for(~0U), is_this_switch))
    return replace_all(name, "-", "_") + "=True";
  const auto* quote = value.empty() || value[0] == '\'' || parse_number(value) ? "" : "\"";
  return fmt::format("{0}={1}{2}{1}", replace_all(name, "-", "_"), quote, value);
}

std::string as_parameter(std::string_view name, std::string_view value) {
  const Option* row = row_for_requests(name);
  if (row == nullptr) return message("<{} {}> (on the command line)", name, value).text();
  if (!row->traits.label.empty()) return as_words(name, value);
  const std::string parameter = replace_all(name, "-", "_");
  return value.empty() ? "'" + parameter + "'" : fmt::format("{}={}", parameter, value);
}

std::string as_words(std::string_view name, std::string_view value) {
  const Option* row = row_for_requests(name);
  const bool has_label = row != nullptr && !row->traits.label.empty();
  return fmt::format("{}{}{}", has_label ? row->traits.label : replace_all(name, "-", " "),
                     value.empty() ? "" : " ", value);
}

}  // namespace forelink
