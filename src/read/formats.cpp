#include "read/formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "read/readers.h"
#include "read/values.h"

namespace forelink {
namespace {

constexpr std::size_t kHeadBytes = std::size_t{1} << 16U;

bool holds(std::string_view head, std::string_view text) {
  return head.find(text) != std::string_view::npos;
}

bool has_line(std::string_view head, std::string_view start) {
  return head.starts_with(start) || holds(head, "\n" + std::string(start));
}

bool is_xml(std::string_view head) {
  return head.starts_with('<');
}

bool is_json(std::string_view head) {
  head = skip_remarks(head);
  if (!head.starts_with('[')) return head.starts_with('{');
  const auto inside = trim(head.substr(1));
  return inside.starts_with('{') || inside.starts_with(']');
}

bool is_pubmed_xml(std::string_view head) {
  return is_xml(head) && (holds(head, "<PubmedArticle") || holds(head, "<PubmedBookArticle") ||
                          holds(head, "<MedlineCitation") || holds(head, "<DeleteCitation"));
}

bool is_pubtator(std::string_view head) {
  const auto digits = head.find_first_not_of("0123456789");
  return digits > 0 && digits != std::string_view::npos && head.substr(digits).starts_with("|t|");
}

struct Format {
  std::string_view name;
  bool (*matches)(std::string_view head);
  /// Null for a format that is recognized only so that the message can name it.
  void (*read)(TextStream&, const ReadOptions&, PaperSink&);
};

/// The first that matches wins. A new format is one more row.
constexpr std::array kFormats{
    Format{"PubMed XML", is_pubmed_xml, read_pubmed_xml},
    Format{"BioC XML", [](auto head) { return is_xml(head) && holds(head, "<passage>"); }, nullptr},
    Format{"BioC JSON", [](auto head) { return is_json(head) && holds(head, "\"passages\":"); }, nullptr},
    Format{"OpenAlex JSON",
           [](auto head) { return is_json(head) && holds(head, "\"abstract_inverted_index\":"); }, nullptr},
    Format{"JSON Lines", is_json, read_json_papers},
    Format{"MEDLINE text (.nbib)", [](auto head) { return has_line(head, "PMID- "); }, nullptr},
    Format{"RIS", [](auto head) { return has_line(head, "TY  -"); }, nullptr},
    Format{"Web of Science text", [](auto head) { return head.starts_with("FN ") && has_line(head, "PT "); },
           nullptr},
    Format{"BibTeX", [](auto head) { return has_line(fold_case(head), "@article{"); }, nullptr},
    Format{"PubTator", is_pubtator, nullptr},
    Format{"CSV or TSV", [](auto head) { return !is_xml(head); }, read_table_papers},
};

}  // namespace

std::vector<std::string> readable_formats() {
  std::vector<std::string> names;
  for (const auto& format : kFormats) {
    if (format.read != nullptr) names.emplace_back(format.name);
  }
  return names;
}

void read_any_format(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  const std::string_view head = trim(text.peek(kHeadBytes).substr(0, kHeadBytes));
  const auto* format = std::ranges::find_if(kFormats, [&](const Format& each) { return each.matches(head); });
  if (format != kFormats.end() && format->read != nullptr) {
    format->read(text, options, sink);
    return;
  }
  const std::string known = join(readable_formats(), ", ");
  if (format == kFormats.end()) {
    throw WrongFormat(fmt::format("{} is XML or a web page, but holds no PubMed records. Give one of: {}.",
                                  text.name(), known));
  }
  throw Error(fmt::format("{} is {}, which this version does not read. Export the papers as one of: {}.",
                          text.name(), format->name, known));
}

}  // namespace forelink
