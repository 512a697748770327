#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "read/limits.h"
#include "read/named_fields.h"
#include "read/readers.h"
#include "read/values.h"

namespace forelink {
namespace {

/// Where the first of `ends` is that lies outside braces and is not escaped; `kNotFound` if there is none.
std::size_t find_outside_braces(std::string_view text, std::size_t at, std::string_view ends) {
  for (int depth = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (depth == 0 && ends.find(c) != kNotFound) return at;
    depth += (c == '{' ? 1 : 0) - (c == '}' ? 1 : 0);
    at += c == '\\' ? 1 : 0;
  }
  return kNotFound;
}

/// The fields of an entry's body, by their names in lower case; nothing if it is not a list of fields.
std::optional<std::map<std::string, std::string>> fields_of(std::string_view rest) {
  std::map<std::string, std::string> fields;
  while (!(rest = trim(rest)).empty()) {
    if (rest[0] == ',') {
      rest.remove_prefix(1);
      continue;
    }
    const auto equals = rest.find('=');
    if (equals == kNotFound) return std::nullopt;
    std::string value;
    const std::string name = fold_case(trim(rest.substr(0, equals)));
    // Parts may be joined by "#".
    for (rest = rest.substr(equals); !rest.empty() && rest[0] != ',';) {
      if (rest[0] != '=' && rest[0] != '#') return std::nullopt;
      rest = trim(rest.substr(1));
      const bool quoted = rest.starts_with('{') || rest.starts_with('"');
      const auto end = quoted ? find_outside_braces(rest, 1, rest[0] == '{' ? "}" : "\"")
                              : std::min(rest.find_first_of(",#"), rest.size());
      if (end == kNotFound) return std::nullopt;
      value += quoted ? rest.substr(1, end - 1) : trim(rest.substr(0, end));
      rest = trim(rest.substr(quoted ? end + 1 : end));
    }
    fields.emplace(name, std::move(value));
  }
  return fields;
}

constexpr std::string_view kCitationKey = "the citation key";

TaggedRecord record_of_entry(std::string_view key, const std::map<std::string, std::string>& fields,
                             NamedFieldReader& reader) {
  const auto kind = fields.find("eprinttype");
  const bool eprint_is_pmid = kind != fields.end() && fold_case(kind->second) == "pubmed";
  TaggedRecord record{{{std::string(kCitationKey), std::string(key)}}};
  for (const auto& [name, value] : fields) {
    const std::string tag = name == "eprint" && eprint_is_pmid ? "pmid" : name;
    if (reader.uses(tag) || reader.keeps_fields()) record.fields.push_back({tag, from_latex(value)});
  }
  return record;
}

bool braces_nest_too_deep(std::string_view text) {
  std::ptrdiff_t depth = 0;
  return std::ranges::any_of(text, [&](char c) {
    depth += (c == '{' ? 1 : 0) - (c == '}' ? 1 : 0);
    return std::cmp_greater(depth, kMaxNesting);
  });
}

}  // namespace

std::string_view bibtex_entry_type(std::string_view text) {
  text = trim(text.substr(0, 64));
  if (!text.starts_with('@')) return {};
  const std::string_view type(text.begin() + 1, std::find_if_not(text.begin() + 1, text.end(), is_letter));
  return trim(text.substr(1 + type.size())).starts_with('{') ? type : std::string_view();
}

void read_bibtex(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  NamedFieldReader reader({"tags/bibtex.tsv", "bibtex"}, options, sink);
  for (std::string_view rest = text.peek(64); !rest.empty(); rest = text.peek(64)) {
    if (is_space(rest[0]) || rest[0] == ',') {
      text.consume(1);
      continue;
    }
    const std::string type = fold_case(bibtex_entry_type(rest));
    if (type.empty()) {
      text.read_line();
      continue;
    }
    const std::size_t begin = rest.find('{') + 1;
    auto end = find_outside_braces(rest, begin, "}");
    // An entry that lacks a brace would swallow the rest, so it ends where the next begins a line.
    const auto next_entry = [&] {
      auto at = rest.substr(0, end).find("\n@");
      while (at != kNotFound && bibtex_entry_type(rest.substr(at + 1)).empty())
        at = rest.substr(0, end).find("\n@", at + 1);
      return at;
    };
    while (end == kNotFound && next_entry() == kNotFound) {
      const std::size_t seen = rest.size();
      rest = text.peek_beyond(seen);
      if (rest.size() == seen) text.fail(text.line(), kTruncated);
      end = find_outside_braces(rest, begin, "}");
    }
    if (const auto next = next_entry(); next != kNotFound) {
      sink.broken(text.line(), "the entry's braces do not match");
      text.consume(next);
      continue;
    }
    if (type != "comment" && type != "string" && type != "preamble") {
      const auto body = rest.substr(begin, end - begin);
      const auto comma = std::min(body.find(','), body.size());
      if (braces_nest_too_deep(body)) {
        sink.broken(text.line(), fmt::format("braces nest deeper than the limit of {}", kMaxNesting));
      } else if (const auto fields = fields_of(body.substr(comma))) {
        TaggedRecord record = record_of_entry(trim(body.substr(0, comma)), *fields, reader);
        record.line = text.line();
        record.reference_type = type;
        reader.add(record);
      } else {
        sink.broken(text.line(), "the entry is not a list of name = {value}");
      }
    }
    text.consume(end + 1);
  }
  reader.finish(text.name());
}

}  // namespace forelink
