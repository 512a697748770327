#include "findings/statistics.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace forelink {
namespace {

constexpr float kSignificance = 0.05F;

void skip_any(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool has_digit_at(std::string_view text, std::size_t at) {
  return at < text.size() && is_digit(text[at]);
}

/// Reads the "x 10-8" or "e-8" after a small p-value.
bool take_negative_power(std::string_view& text) {
  std::string_view rest = text;
  skip_any(rest, " x*");
  if (!take_prefix(rest, "10") && !take_prefix(rest, "e")) return false;
  skip_any(rest, " (^");
  if (!rest.starts_with('-') || !take_number(rest)) return false;
  text = rest;
  return true;
}

}  // namespace

std::optional<float> take_number(std::string_view& text) {
  const bool is_negative = text.starts_with('-');
  std::size_t at = is_negative ? 1 : 0;
  if (!has_digit_at(text, at) && (!has_digit_at(text, at + 1) || text[at] != '.')) return std::nullopt;
  double value = 0;
  const auto parts_thousands = [&] {
    return value > 0 && has_digit_at(text, at + 3) && text[at] == ',' && is_digit(text[at + 1]) &&
           is_digit(text[at + 2]) && !has_digit_at(text, at + 4);
  };
  for (; has_digit_at(text, at) || parts_thousands(); ++at) {
    if (text[at] != ',') value = std::min((10 * value) + (text[at] - '0'), 1e30);
  }
  if (has_digit_at(text, at + 1) && (text[at] == '.' || (text[at] == ',' && value == 0))) {
    for (double place = 0.1; has_digit_at(text, ++at); place /= 10) value += place * (text[at] - '0');
  }
  text.remove_prefix(at);
  return static_cast<float>(is_negative ? -value : value);
}

bool take_measure(std::string_view& text) {
  std::string_view rest = text;
  skip_any(rest, " ");
  const bool is_percent = take_prefix(rest, "%");
  if (is_percent) text = rest;
  skip_any(rest, " (");
  if (!take_prefix(rest, "~") && !take_prefix(rest, "+/-")) return is_percent;
  skip_any(rest, " ");
  if (!take_number(rest)) return is_percent;
  skip_any(rest, "%");
  text = rest;
  return true;
}

std::optional<Cue> take_p_value(std::string_view& text) {
  std::string_view rest = text;
  skip_any(rest, " -");
  if (take_prefix(rest, "value")) skip_any(rest, "s");
  skip_any(rest, " ");
  const std::string_view sign = rest.substr(0, rest.find_first_not_of("<>= :"));
  if (sign.empty() && !take_prefix(rest, "of ")) return std::nullopt;
  rest.remove_prefix(sign.size());
  if (take_prefix(rest, "or")) skip_any(rest, "= ");
  const auto value = take_prefix(rest, "ns") || take_prefix(rest, "n.s") ? 1 : take_number(rest);
  if (!value) return std::nullopt;
  const bool is_small = take_negative_power(rest) || (*value <= kSignificance && sign.find('>') == kNotFound);
  text = rest;
  return is_small ? Cue::kSmallP : Cue::kLargeP;
}

std::optional<Cue> take_interval(std::string_view& text, bool is_of_ratio) {
  std::string_view rest = text;
  skip_any(rest, " ()[]:=,;+");
  if (take_prefix(rest, "ci") || take_prefix(rest, "of") || take_prefix(rest, "from"))
    skip_any(rest, " ()[]:=,;+");
  const auto low = take_number(rest);
  skip_any(rest, " %");
  if (!low || !(take_prefix(rest, "to") || take_prefix(rest, "-") || take_prefix(rest, ",") ||
                take_prefix(rest, ";") || take_prefix(rest, "~")))
    return std::nullopt;
  skip_any(rest, " +");
  const auto high = take_number(rest);
  if (!high) return std::nullopt;
  text = rest;
  is_of_ratio = is_of_ratio && *low >= 0;
  const float null = is_of_ratio ? 1 : 0;
  if (std::min(*low, *high) > null) return is_of_ratio ? Cue::kRatioAbove : Cue::kIntervalAbove;
  if (std::max(*low, *high) < null) return is_of_ratio ? Cue::kRatioBelow : Cue::kIntervalBelow;
  return Cue::kSpansNull;
}

}  // namespace forelink
