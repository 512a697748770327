#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "base/memory.h"
#include "base/text.h"
#include "forelink/error.h"
#include "options/table.h"

// The kinds of value that an option can have. Each function takes a member of `Arguments`, which may be the
// plain value, an optional one, or a vector or set of them.
namespace forelink::value {

template <typename T>
using Member = T& (*)(Arguments&);

template <typename T>
concept Optional = requires(T member) { member.has_value(); };
template <typename T>
concept List = requires(T member) { member.insert(member.end(), *member.begin()); } &&
               !std::is_convertible_v<const char*, T>;

template <typename T>
constexpr bool is_list() {
  if constexpr (Optional<T>) return List<typename T::value_type>;
  return List<T>;
}

template <typename T, typename Item>
void assign(T& member, const std::vector<Item>& items) {
  if constexpr (Optional<T>) {
    assign(member.emplace(), items);
  } else if constexpr (List<T>) {
    member.clear();
    for (const Item& item : items) member.insert(member.end(), static_cast<std::iter_value_t<T>>(item));
  } else {
    member = static_cast<T>(items.back());
  }
}

template <typename Item, typename T>
std::vector<Item> items_of(const T& member) {
  if constexpr (Optional<T>) {
    return member ? items_of<Item>(*member) : std::vector<Item>();
  } else if constexpr (List<T>) {
    std::vector<Item> items;
    for (const auto& each : member) items.push_back(static_cast<Item>(each));
    return items;
  } else {
    return {static_cast<Item>(member)};
  }
}

/// Completes a value. `parse` gives nothing for a text that is not allowed, and `print` undoes it.
template <typename Item, typename T>
Value tie(Member<T> member, Value value, const std::function<std::optional<Item>(const std::string&)>& parse,
          const std::function<std::string(const Item&)>& print) {
  if (is_list<T>()) value.count = Value::Count::kRepeated;
  value.read = [=](Arguments& arguments, std::span<const std::string> texts) -> const std::string* {
    std::vector<Item> items;
    for (const std::string& text : texts) {
      const auto item = parse(text);
      if (!item) return &text;
      items.push_back(*item);
    }
    assign(member(arguments), items);
    return nullptr;
  };
  value.write = [=](Arguments& arguments) {
    std::vector<std::string> texts;
    for (const Item& item : items_of<Item>(member(arguments))) texts.push_back(print(item));
    return texts;
  };
  if constexpr (!is_list<T>() && (std::is_arithmetic_v<Item> || std::is_same_v<Item, Span>)) {
    using Number = std::conditional_t<std::is_arithmetic_v<Item>, Item, int>;
    value.to_number = [=](Arguments& arguments) {
      const auto items = items_of<Item>(member(arguments));
      return items.empty() ? 0 : static_cast<double>(std::bit_cast<Number>(items[0]));
    };
    value.from_number = [=](Arguments& arguments, double number) {
      if (number != 0 || !Optional<T>)
        assign(member(arguments), std::vector{Item{static_cast<Number>(number)}});
    };
  }
  return value;
}

/// Makes a parser from a public function, which throws `UsageError` at a text that it cannot read.
template <typename Item, typename Parsed>
std::function<std::optional<Item>(const std::string&)> catching(Parsed (*parse)(std::string_view)) {
  return [parse](const std::string& text) -> std::optional<Item> {
    try {
      return parse(text);
    } catch (const UsageError&) {
      return std::nullopt;
    }
  };
}

inline std::string print_whole(std::int64_t number) {
  return std::to_string(number);
}

template <typename T>
Value whole(Member<T> member, std::int64_t least, std::int64_t most = INT32_MAX) {
  const std::string range =
      most < INT32_MAX ? fmt::format("from {} to {}", least, most) : fmt::format("of {} or more", least);
  const auto parse = [=](const std::string& text) {
    const auto number = parse_whole(text);
    return number >= least && number <= most ? number : std::nullopt;
  };
  return tie<std::int64_t>(member, {"N", "a whole number " + range, "int"}, parse, print_whole);
}

/// `range` says in words what `allows` tests.
template <typename T>
Value real(Member<T> member, const std::string& range, bool (*allows)(double)) {
  const auto parse = [=](const std::string& text) {
    const auto number = parse_number(text);
    return number && allows(*number) ? number : std::nullopt;
  };
  return tie<double>(member, {"X", "a number " + range, "float"}, parse,
                     [](double number) { return fmt::format("{}", number); });
}

/// One of the words, which are in the order of the member's enumerators, or false and then true. An empty
/// word skips an enumerator.
template <typename T>
Value choice(Member<T> member, const std::vector<std::string>& words) {
  auto offered = words;
  std::erase(offered, "");
  Value value{join(offered, "|"), "one of " + join(offered, ", "),
              "Literal['" + join(offered, "', '") + "']"};
  value.choices = offered;
  const auto parse = [=](const std::string& text) {
    const auto found = std::ranges::find(words, fold_case(text));
    return found == words.end() || text.empty() ? std::nullopt
                                                : std::optional<std::int64_t>(found - words.begin());
  };
  return tie<std::int64_t>(member, value, parse, [=](std::int64_t place) { return words.at(place); });
}

/// A flag without a value, which sets the member to `when_given`.
template <typename T>
Value toggle(Member<T> member, bool when_given = true) {
  const auto parse = [=](const std::string& text) -> std::optional<std::int64_t> {
    if (text == "1" || text == "true") return when_given;
    return text == "0" || text == "false" ? std::optional(!when_given) : std::nullopt;
  };
  return tie<std::int64_t>(member, {"", "one of 0, 1", "bool", Value::Count::kSwitch}, parse,
                           [=](std::int64_t state) { return print_whole((state != 0) == when_given); });
}

/// Any text. What `choices` lists is offered, and the library checks it.
template <typename T>
Value text(Member<T> member, const std::string& placeholder, const std::vector<std::string>& choices = {}) {
  Value value{placeholder, "any text", is_list<T>() ? "Names" : "str"};
  value.choices = choices;
  return tie<std::string>(member, value, std::identity(), std::identity());
}

template <typename T>
Value word(Member<T> member, const std::vector<std::string>& choices) {
  return text(member, join(choices, "|"), choices);
}

template <typename T>
Value path(Member<T> member, Value::Role role, const std::string& placeholder = "FILE") {
  const Value value{placeholder, "a path", is_list<T>() ? "Paths" : "StrPath", Value::Count::kOne, role};
  const auto parse = [](const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(text);
  };
  return tie<std::string>(member, value, parse, std::identity());
}

template <typename T>
Value span(Member<T> member) {
  return tie<Span>(member, {"SPAN", "years (5) or months (6m), from 1 to 999", "Span"},
                   catching<Span>(parse_span), format_span);
}

/// A list whose items may also come in one text, as in "drug,disease".
Value with_commas(Value list, const std::string& placeholder);
Value cutoff(Member<std::optional<Month>> member);
Value character(Member<std::optional<char>> member);
Value filters(Member<std::set<Filter>> member);
Value memory(Member<std::size_t> member);
Value score_files(Member<std::vector<ScoreFile>> member);
Value shard(Member<std::optional<Shard>> member);

}  // namespace forelink::value
