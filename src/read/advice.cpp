#include <algorithm>

#include "base/text.h"
#include "read/readers.h"

namespace forelink {
namespace {

bool is_pubmed_text(std::string_view head) {
  const bool is_numbered = head.starts_with("1. ") || head.starts_with("1: ");
  const auto pmid = head.find(is_numbered ? "PMID: " : "\nPMID: ");
  if (pmid == kNotFound) return false;
  const std::string_view citation = head.substr(0, head.find("\n\n"));
  return is_numbered ||
         (citation.size() < 400 && citation.find("doi: 10.") != kNotFound && citation.find('"') == kNotFound);
}

bool is_pmid_list(std::string_view head) {
  const auto lines = split(head.substr(0, head.rfind('\n', 2000)), '\n');
  return !lines.empty() &&
         std::ranges::all_of(lines, [](const auto& line) { return line.size() > 4 && parse_whole(line); });
}

}  // namespace

std::string_view advice_on_format(std::string_view head) {
  if (is_pubmed_text(head)) {
    return "PubMed's format \"Abstract (text)\" or \"Summary (text)\", which marks no fields and has no "
           "headings. Save the search in its format \"PubMed\" instead, or use forelink fetch";
  }
  if (is_pmid_list(head)) {
    return "a list of PMIDs, without their papers. Save the search in PubMed's format \"PubMed\" instead, or "
           "use forelink fetch";
  }
  if (letters_and_digits(head.substr(0, 60)).starts_with("useriditemidtimestampstatelabel")) {
    return "in JODIE's format, whose times are seconds from a start that it does not give. Save it as an "
           "edge "
           "list with the columns source, target and time, where a time is a date or the seconds since 1970, "
           "and users and items have different names";
  }
  if (head.starts_with("RT ") && head.find("\nT1 ") != kNotFound)
    return "in RefWorks' tagged format. Export it as RIS or BibTeX instead";
  if (head.starts_with("{\\rtf"))
    return "a formatted bibliography (RTF), which marks no fields. Export the references as RIS instead";
  if (head.starts_with('<') && head.find("<article-meta") != kNotFound) {
    return "the full text of articles (JATS). Export their records from PubMed in its format \"PubMed\", or "
           "use forelink fetch";
  }
  return "";
}

}  // namespace forelink
