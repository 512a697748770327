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

/// The lines above the first that opens a record may be a banner, but not a table whose cell quotes a record.
bool opens_with(std::string_view head, std::string_view start) {
  const auto at = head.find("\n" + std::string(start));
  return head.starts_with(start) ||
         (at != std::string_view::npos && std::ranges::count(head.substr(0, at), '"') % 2 == 0);
}

bool is_bibtex(std::string_view head) {
  const auto lines = split(head, '\n');
  const auto entry =
      std::ranges::find_if(lines, [](const auto& line) { return !bibtex_entry_type(line).empty(); });
  return entry != lines.end() && std::ranges::count(head.substr(0, head.find(*entry)), '"') % 2 == 0;
}

struct Format {
  std::string_view name;
  bool (*matches)(std::string_view head);
  void (*read)(TextStream&, const ReadOptions&, PaperSink&);
};

/// The first that matches wins. A new format is one more row.
constexpr std::array kFormats{
    Format{"PubMed XML", is_pubmed_xml, read_pubmed_xml},
    Format{"BioC XML", [](auto head) { return is_xml(head) && holds(head, "<passage"); }, read_bioc_xml},
    Format{"JSON (plain, OpenAlex or BioC)", is_json, read_json_papers},
    Format{"MEDLINE text (.nbib)", [](auto head) { return opens_with(head, "PMID- "); }, read_medline},
    Format{"RIS", [](auto head) { return opens_with(head, "TY  -") || opens_with(head, "TY - "); }, read_ris},
    Format{"Web of Science text",
           [](auto head) {
             return head.starts_with("PT J\n") || (head.starts_with("FN ") && has_line(head, "PT "));
           },
           read_web_of_science},
    Format{"BibTeX", is_bibtex, read_bibtex},
    Format{"PubTator", is_pubtator, read_pubtator},
    Format{"edge list", is_edge_list, read_edge_list},
    Format{"CSV or TSV", [](auto head) { return !is_xml(head); }, read_table_papers},
};

}  // namespace

std::vector<std::string> readable_formats() {
  std::vector<std::string> names;
  for (const auto& format : kFormats) names.emplace_back(format.name);
  return names;
}

void read_any_format(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  const std::string_view head = trim(text.peek(kHeadBytes).substr(0, kHeadBytes));
  const auto* format = std::ranges::find_if(kFormats, [&](const Format& each) { return each.matches(head); });
  if (format != kFormats.end()) {
    format->read(text, options, sink);
    return;
  }
  throw WrongFormat(
      fmt::format("{} is XML or a web page, but holds no PubMed or BioC records. Give one of: {}.",
                  text.name(), join(readable_formats(), ", ")));
}

}  // namespace forelink
