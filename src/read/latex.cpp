#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "read/values.h"

namespace forelink {
namespace {

std::string utf8_of(std::int32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  return {bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data())};
}

/// Returns "α" for "alpha", and an empty string if the name is no Greek letter.
std::string greek_letter(std::string_view name) {
  static const auto kNames = split(
      "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma "
      "sigma tau upsilon phi chi psi omega",
      ' ');
  const auto found = std::ranges::find(kNames, fold_case(name));
  return found == kNames.end()
             ? ""
             : utf8_of((name[0] < 'a' ? 0x391 : 0x3B1) + static_cast<std::int32_t>(found - kNames.begin()));
}

}  // namespace

std::string from_latex(std::string_view text) {
  constexpr std::string_view kAccents = "`'^~=.\"cv";
  constexpr std::array kMarks{0x300, 0x301, 0x302, 0x303, 0x304, 0x307, 0x308, 0x327, 0x30C};
  std::string plain;
  // A lone dollar sign is money.
  const bool has_math = std::ranges::count(text, '$') % 2 == 0;
  std::string mark;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\' && at + 1 < text.size()) {
      const char* from = text.data() + at + 1;
      const std::string_view name(
          from, std::max(from + 1, std::find_if_not(from, text.data() + text.size(), is_letter)));
      at += name.size();
      if (name.size() == 1 && kAccents.find(name[0]) != kNotFound) {
        mark = utf8_of(kMarks[kAccents.find(name[0])]);
      } else if (!is_letter(name[0]) || name.size() <= 2) {
        plain += greek_letter(name).empty() ? (name == "it" || name == "em" || name == "bf" ? "" : name)
                                            : greek_letter(name);
      } else {
        plain += greek_letter(name.starts_with("text") ? name.substr(4) : name);
      }
    } else if (c != '{' && c != '}' && (c != '$' || !has_math)) {
      plain += c;
    }
    if (!plain.empty() && is_letter(plain.back()) && is_letter(c)) plain += std::exchange(mark, "");
  }
  return squeeze_spaces(plain);
}

}  // namespace forelink
