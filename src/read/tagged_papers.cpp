#include <algorithm>

#include "base/text.h"
#include "read/columns.h"
#include "read/readers.h"
#include "read/tagged.h"
#include "read/values.h"

namespace forelink {
namespace {

using Tagged = std::optional<std::pair<std::string_view, std::string_view>>;

bool is_tag(std::string_view tag) {
  return tag.size() >= 2 && !is_digit(tag[0]) &&
         std::ranges::all_of(tag, [](char c) { return (c >= 'A' && c <= 'Z') || is_digit(c); });
}

/// "TI  - value" in RIS, and "PMID- value" too in MEDLINE. Some programs write RIS with one space.
Tagged split_dashed(std::string_view line) {
  const auto dash = line.substr(0, 5).find('-');
  if (dash == std::string_view::npos || dash < 3 || (dash + 1 < line.size() && !is_space(line[dash + 1])))
    return std::nullopt;
  const auto tag = trim(line.substr(0, dash));
  return is_tag(tag) && !is_space(line[0]) && (dash == 4 || tag.size() == 2)
             ? Tagged({tag, line.substr(dash + 1)})
             : std::nullopt;
}

Tagged split_spaced(std::string_view line) {
  return is_tag(line.substr(0, 2)) && (line.size() == 2 || line[2] == ' ')
             ? Tagged({line.substr(0, 2), line.substr(2)})
             : std::nullopt;
}

Paper medline_paper(const TaggedRecord& record) {
  std::string doi;
  for (const auto& id : record.all({"LID", "AID"})) {
    if (id.ends_with(" [doi]") && doi.empty()) doi = id.substr(0, id.rfind(' '));
  }
  Paper paper = paper_from({{Field::kPmid, record.first({"PMID"})},
                            {Field::kDoi, doi},
                            {Field::kDate, record.first({"CTDT", "DP", "DEP"})},
                            {Field::kTitle, record.first({"TI", "BTI"})},
                            {Field::kAbstract, join(record.all({"AB"}), " ")}});
  paper.publication_types = record.all({"PT"});
  paper.terms.emplace();
  for (const auto& heading : record.all({"MH"})) add_heading(heading, true, paper);
  // "EC 1.1.1.1 (Alcohol Dehydrogenase)": a registry number, and the substance.
  for (const auto& substance : record.all({"RN"})) {
    const auto open = substance.find(" (");
    if (open != std::string::npos && substance.ends_with(')'))
      paper.terms->push_back({substance.substr(open + 2, substance.size() - open - 3), ""});
  }
  for (const auto& name : record.all({"NM", "OT"}))
    paper.terms->push_back({name.substr(name.starts_with('*') ? 1 : 0), ""});
  return paper;
}

/// Each database has its own tag for the PMID, and uses the others' tags for other numbers.
std::string ris_pmid(const TaggedRecord& record) {
  const std::string source = fold_case(join(record.all({"DB", "DP"}), " "));
  const auto from = [&](std::string_view name) { return source.find(name) != std::string::npos; };
  if (from("scopus")) return clean_pmid(record.first({"C2"}));
  if (from("nlm") || from("pubmed") || (from("medline") && !from("embase")))
    return clean_pmid(record.first({"AN"}));
  for (const auto& address : record.all({"UR"})) {
    if (address.find("ncbi.nlm.nih.gov") != std::string::npos && !clean_pmid(address).empty())
      return clean_pmid(address);
  }
  return clean_pmid(record.first({from("embase") ? "C5" : "PM"}));
}

Paper ris_paper(const TaggedRecord& record) {
  const std::string date = record.first({"DA"});
  Paper paper = paper_from({{Field::kPmid, ris_pmid(record)},
                            {Field::kDoi, record.first({"DO"})},
                            {Field::kYear, record.first({"PY", "Y1"})},
                            {Field::kDate, date},
                            {Field::kMonth, parse_date(date) ? "" : date},
                            {Field::kTitle, record.first({"TI", "T1", "CT", "BT"})},
                            {Field::kAbstract, record.first({"AB", "N2"})},
                            {Field::kPublicationTypes, record.first({"M3"})}});
  paper.id = record.first({"AN", "DO", "ID"});
  paper.source = "ris";
  paper.terms.emplace();
  // EndNote gives a keyword on each line, and others several on one.
  for (const auto& field : record.fields) {
    for (const auto& line : split(field.tag == "KW" ? field.value : "", '\n')) {
      for (const auto& keyword : split_list(line, ';')) add_heading(keyword, false, paper);
    }
  }
  return paper;
}

Paper web_of_science_paper(const TaggedRecord& record) {
  const std::string year = record.first({"PY"});
  Paper paper = paper_from({{Field::kId, record.first({"UT"})},
                            {Field::kPmid, record.first({"PM"})},
                            {Field::kDoi, record.first({"DI"})},
                            {Field::kYear, year.empty() ? record.first({"EA", "EY"}) : year},
                            {Field::kDate, record.first({"PD"}) + " " + year},
                            {Field::kTitle, record.first({"TI"})},
                            {Field::kAbstract, record.first({"AB"})},
                            {Field::kPublicationTypes, record.first({"DT"})}});
  paper.terms.emplace();
  for (const auto& list : record.all({"DE", "ID"})) {
    for (auto& keyword : split_list(list, ';')) paper.terms->push_back({std::move(keyword), ""});
  }
  return paper;
}

void read_with(TextStream& text, const TaggedSyntax& syntax, Paper (*paper_of)(const TaggedRecord&),
               PaperSink& sink) {
  read_tagged(text, syntax, [&](const TaggedRecord& record) {
    Paper paper = paper_of(record);
    paper.line = record.line;
    sink.paper(paper);
  });
}

}  // namespace

void read_medline(TextStream& text, const ReadOptions& /*options*/, PaperSink& sink) {
  read_with(text, {split_dashed, "PMID", ""}, medline_paper, sink);
}

void read_ris(TextStream& text, const ReadOptions& /*options*/, PaperSink& sink) {
  read_with(text, {split_dashed, "TY", "ER"}, ris_paper, sink);
}

void read_web_of_science(TextStream& text, const ReadOptions& /*options*/, PaperSink& sink) {
  read_with(text, {split_spaced, "PT", "ER"}, web_of_science_paper, sink);
}

}  // namespace forelink
