#include "options/values.h"

namespace forelink::value {

Value with_commas(Value list, const std::string& placeholder) {
  list.placeholder = fmt::format("{0}[,{0}]", placeholder);
  list.python_type = "Names";
  list.read = [read = list.read](Arguments& arguments, std::span<const std::string> texts) {
    std::vector<std::string> items;
    for (const std::string& text : texts) {
      std::ranges::copy(split(text, ','), std::back_inserter(items));
      if (read(arguments, items) != nullptr) return &text;
    }
    return static_cast<const std::string*>(nullptr);
  };
  return list;
}

Value cutoff(Member<std::optional<Month>> member) {
  // A cut-off far beyond any paper would have the models age every link through thousands of empty years.
  const int latest = current_year() + 10;
  const auto parse = [latest](const std::string& text) {
    const auto month = catching<std::int64_t>(parse_cutoff)(text);
    return month <= month_of(latest) ? month : std::nullopt;
  };
  const auto allowed = fmt::format("a year (2007) or a month (2020-06), from 1000 to {}", latest);
  return tie<std::int64_t>(member, {"DATE", allowed, "Date"}, parse, format_cutoff);
}

Value character(Member<std::optional<char>> member) {
  const auto parse = [](const std::string& text) {
    return text.size() == 1 ? std::optional(text[0]) : std::nullopt;
  };
  return tie<char>(member, {"CHAR", "one character", "str"}, parse, [](char c) { return std::string(1, c); });
}

Value filters(Member<std::set<Filter>> member) {
  Value value = with_commas(choice(member, {kFilterNames.begin(), kFilterNames.end()}), "FILTER");
  value.read = [member](Arguments& arguments, std::span<const std::string> texts) -> const std::string* {
    member(arguments) = parse_filters(join({texts.begin(), texts.end()}, ","));
    return nullptr;
  };
  return value;
}

Value memory(Member<std::size_t> member) {
  return tie<std::size_t>(member, {"SIZE", "a size of 64M or more, such as 500M or 8G", "Size"},
                          catching<std::size_t>(parse_memory), format_memory);
}

Value score_files(Member<std::vector<ScoreFile>> member) {
  const auto parse = [](const std::string& text) -> std::optional<ScoreFile> {
    const auto equals = text.find('=');
    if (equals == 0 || equals >= text.size() - 1) return std::nullopt;
    return ScoreFile{text.substr(0, equals), text.substr(equals + 1)};
  };
  return tie<ScoreFile>(member, {"NAME=FILE", "NAME=FILE", "Names"}, parse,
                        [](const ScoreFile& file) { return file.name + "=" + file.path.string(); });
}

Value shard(Member<std::optional<Shard>> member) {
  return tie<Shard>(member, {"K/N", "its number, from 1, and how many there are, such as 3/16", "str"},
                    catching<Shard>(parse_shard),
                    [](Shard part) { return fmt::format("{}/{}", part.number, part.count); });
}

}  // namespace forelink::value
