#include <algorithm>

#include "base/data_file.h"
#include "base/text.h"
#include "read/columns.h"
#include "read/readers.h"
#include "read/tagged.h"
#include "read/values.h"

namespace forelink {
namespace {

bool is_tag(std::string_view tag) {
  return tag.size() >= 2 && !is_digit(tag[0]) &&
         std::ranges::all_of(tag, [](char c) { return (c >= 'A' && c <= 'Z') || is_digit(c); });
}

/// "TI  - value" in RIS, and "PMID- value" too in MEDLINE. Some programs write RIS with one space.
TagAndValue split_dashed(std::string_view line) {
  const auto dash = line.substr(0, 5).find('-');
  if (dash == std::string_view::npos || dash < 3 || (dash + 1 < line.size() && !is_space(line[dash + 1])))
    return std::nullopt;
  const auto tag = trim(line.substr(0, dash));
  return is_tag(tag) && !is_space(line[0]) && (dash == 4 || tag.size() == 2)
             ? TagAndValue({tag, line.substr(dash + 1)})
             : std::nullopt;
}

TagAndValue split_spaced(std::string_view line) {
  return is_tag(line.substr(0, 2)) && (line.size() == 2 || line[2] == ' ')
             ? TagAndValue({line.substr(0, 2), line.substr(2)})
             : std::nullopt;
}

Paper medline_paper(const TaggedRecord& record) {
  static const DataMap kTags = data_map("tags/medline.tsv");
  std::string doi;
  for (const auto& id : record.all(kTags.at("article_ids"))) {
    if (id.ends_with(" [doi]") && doi.empty()) doi = id.substr(0, id.rfind(' '));
  }
  Paper paper = paper_from({{Field::kPmid, record.first(kTags.at("pmid"))},
                            {Field::kDoi, doi},
                            {Field::kDate, record.first(kTags.at("date"))},
                            {Field::kTitle, record.first(kTags.at("title"))},
                            {Field::kAbstract, join(record.all(kTags.at("abstract")), " ")}});
  paper.publication_types = record.all(kTags.at("publication_types"));
  paper.terms.emplace();
  for (const auto& heading : record.all(kTags.at("headings"))) add_heading(heading, true, paper);
  // "EC 1.1.1.1 (Alcohol Dehydrogenase)": a registry number, and the substance.
  for (const auto& substance : record.all(kTags.at("substances"))) {
    const auto open = substance.find(" (");
    if (open != std::string::npos && substance.ends_with(')'))
      paper.terms->push_back({substance.substr(open + 2, substance.size() - open - 3), ""});
  }
  for (const auto& name : record.all(kTags.at("terms")))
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
  static const DataMap kTags = data_map("tags/ris.tsv");
  const std::string date = record.first(kTags.at("date"));
  Paper paper = paper_from({{Field::kPmid, ris_pmid(record)},
                            {Field::kDoi, record.first(kTags.at("doi"))},
                            {Field::kYear, record.first(kTags.at("year"))},
                            {Field::kDate, date},
                            {Field::kMonth, parse_date(date) ? "" : date},
                            {Field::kTitle, record.first(kTags.at("title"))},
                            {Field::kAbstract, record.first(kTags.at("abstract"))},
                            {Field::kPublicationTypes, record.first(kTags.at("publication_types"))}});
  paper.id = record.first(kTags.at("id"));
  paper.source = "ris";
  paper.terms.emplace();
  // EndNote gives a keyword on each line, and others several on one.
  for (const auto& field : record.fields) {
    for (const auto& line : split(list_has(kTags.at("terms"), field.tag) ? field.value : "", '\n')) {
      for (const auto& keyword : split_list(line, ';')) add_heading(keyword, false, paper);
    }
  }
  return paper;
}

Paper web_of_science_paper(const TaggedRecord& record) {
  static const DataMap kTags = data_map("tags/web_of_science.tsv");
  const std::string year = record.first(kTags.at("year"));
  Paper paper = paper_from({{Field::kId, record.first(kTags.at("id"))},
                            {Field::kPmid, record.first(kTags.at("pmid"))},
                            {Field::kDoi, record.first(kTags.at("doi"))},
                            {Field::kYear, year.empty() ? record.first(kTags.at("early_access")) : year},
                            {Field::kDate, record.first(kTags.at("month")) + " " + year},
                            {Field::kTitle, record.first(kTags.at("title"))},
                            {Field::kAbstract, record.first(kTags.at("abstract"))},
                            {Field::kPublicationTypes, record.first(kTags.at("publication_types"))}});
  paper.terms.emplace();
  for (const auto& list : record.all(kTags.at("terms"))) {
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
