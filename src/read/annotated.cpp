#include "read/annotated.h"

#include <algorithm>
#include <utility>

#include "base/data_file.h"
#include "base/text.h"
#include "read/given_terms.h"
#include "read/limits.h"
#include "read/readers.h"
#include "read/statements.h"
#include "read/values.h"
#include "read/xml.h"

namespace forelink {
namespace {

/// Returns the id as the vocabularies write it: MeSH without a prefix, and a gene or species with one.
std::string concept_id(const std::string& id, const std::string& type) {
  if (id == "-1" || is_missing(id) || id.find_first_of("|;,+") != std::string::npos) return "";
  if (id.starts_with("MESH:")) return id.substr(5);
  if (parse_whole(id) && type == "Gene") return "NCBIGene:" + id;
  return parse_whole(id) && type == "Species" ? "NCBITaxon:" + id : id;
}

std::string first_of(AnnotatedPaper::Infons& infons, const char* field) {
  static const DataMap kKeys = data_map("tags/bioc.tsv");
  const auto& keys = kKeys.at(field);
  const auto key = std::ranges::find_if(keys, [&](const auto& each) { return !infons[each].empty(); });
  return key != keys.end() ? infons[*key] : "";
}

}  // namespace

void AnnotatedPaper::start(std::string_view id, std::size_t line) {
  paper_ = {};
  by_id_.clear();
  by_label_.clear();
  paper_.id = clean_id(id);
  paper_.pmid = clean_pmid(id);
  paper_.source = "annotations";
  paper_.may_lack_date = true;
  paper_.terms.emplace();
  paper_.line = line;
}

void AnnotatedPaper::add_facts(Infons infons) {
  if (!paper_.date) paper_.date = parse_date(infons["year"]);
  if (paper_.doi.empty()) paper_.doi = clean_doi(first_of(infons, "doi"));
  // A full text's own id is a PMC number.
  if (const auto pmid = clean_pmid(infons["article-id_pmid"]); !pmid.empty()) paper_.pmid = pmid;
}

bool AnnotatedPaper::add_passage(Infons infons, std::string_view text) {
  const std::string type = fold_case(first_of(infons, "section"));
  const bool is_title = type == "title" || type == "front" || (type.empty() && paper_.title.empty());
  if (!is_title && !type.starts_with("abstract") && !type.empty()) return false;
  std::string& part = is_title && paper_.title.empty() ? paper_.title : paper_.abstract;
  part += (part.empty() ? "" : " ") + squeeze_spaces(text);
  add_facts(std::move(infons));
  return true;
}

void AnnotatedPaper::add_annotation(Infons infons, std::string_view text, const std::string& label) {
  const std::string id = concept_id(first_of(infons, "concept_id"), infons["type"]);
  const std::string& name = infons["name"];
  GivenTerm term{squeeze_spaces(name.empty() || parse_whole(name) ? text : name), id};
  if (term.name.empty()) return;
  by_id_.emplace(related_id(first_of(infons, "concept_id")), paper_.terms->size());
  if (!label.empty()) by_label_.emplace(label, paper_.terms->size());
  paper_.terms->push_back(std::move(term));
}

std::string related_id(std::string_view written) {
  const auto bar = written.find('|');
  const bool has_type = bar != kNotFound && std::ranges::all_of(written.substr(0, bar), is_letter);
  const std::string_view id = trim(has_type ? written.substr(bar + 1) : written);
  if (id == "-1" || id == "-" || is_missing(id)) return "";
  return written.starts_with("Species|") ? "NCBITaxon:" + std::string(id) : vocabulary_id(id);
}

std::optional<std::size_t> AnnotatedPaper::place_of(const std::string& written_id, const std::string& label) {
  const std::string id = related_id(written_id);
  if (id.empty()) return by_label_.contains(label) ? std::optional(by_label_[label]) : std::nullopt;
  const auto [found, is_new] = by_id_.emplace(id, paper_.terms->size());
  if (is_new) paper_.terms->push_back({id, id});
  return found->second;
}

void AnnotatedPaper::add_relation(Infons infons, const std::vector<std::string>& nodes) {
  const std::string relation = squeeze_spaces(first_of(infons, "relation"));
  const bool has_two = nodes.size() == 2;
  const auto subject = place_of(first_of(infons, "subject"), has_two ? nodes[0] : "");
  const auto object = place_of(first_of(infons, "object"), has_two ? nodes[1] : "");
  const auto stated = relation_with_negation(relation, first_of(infons, "negated"));
  if (!stated) {
    paper_.doubts.emplace_back("a relation whose negation is neither true nor false, and which is skipped",
                               first_of(infons, "negated"));
  } else if (subject && object && !relation.empty()) {
    paper_.statements.push_back({*subject, *stated, *object});
  } else if (paper_.doubts.empty()) {
    paper_.doubts.emplace_back("a relation that lacks its type or one of its two ends, and is skipped",
                               relation);
  }
}

void read_pubtator(TextStream& text, const ReadOptions& /*options*/, PaperSink& sink) {
  AnnotatedPaper document;
  std::size_t bytes = 0;
  std::vector<AnnotatedPaper::Infons> relations;
  const auto finish = [&] {
    for (auto& relation : std::exchange(relations, {})) document.add_relation(std::move(relation));
    if (std::exchange(bytes, 0) > 0) sink.paper(document.paper());
  };
  while (const auto line = text.read_line()) {
    if (trim(*line).empty()) continue;
    const auto end = std::min(line->find_first_of("|\t"), line->size());
    const auto rest = line->substr(end);
    if (rest.starts_with("|t|")) {
      finish();
      document.start(line->substr(0, end), text.line() - 1);
    } else if (bytes == 0 || line->substr(0, end) != document.paper().id) {
      sink.broken(text.line() - 1, "the line does not begin with the id of the title above it");
      continue;
    }
    bytes += line->size();
    if (bytes > kMaxRecordBytes) text.fail_oversized(document.paper().line);
    if (rest.starts_with("|t|") || rest.starts_with("|a|")) {
      document.add_passage({{"type", rest[1] == 't' ? "title" : "abstract"}}, rest.substr(3));
    } else if (auto cells = split(rest, '\t'); cells.size() >= 4 && parse_whole(cells[0])) {
      // Start, end, text, type and id.
      cells.resize(5);
      document.add_annotation({{"type", cells[3]}, {"identifier", cells[4]}}, cells[2]);
    } else if (cells.size() >= 3 && !parse_whole(cells[0])) {
      // A relation's type, and the ids of its two ends.
      relations.push_back({{"type", cells[0]}, {"role1", cells[1]}, {"role2", cells[2]}});
    } else {
      sink.broken(text.line() - 1, "the line is neither an annotation nor a relation");
    }
  }
  finish();
}

void read_bioc_xml(TextStream& text, const ReadOptions& /*options*/, PaperSink& sink) {
  struct Part {
    AnnotatedPaper::Infons infons;
    std::string text;
    /// An annotation's own id, or the ids of the annotations that a relation joins.
    std::vector<std::string> labels;
  };
  XmlReader xml(text);
  AnnotatedPaper document;
  Part whole;
  Part passage;
  std::vector<Part> annotations;
  std::vector<Part> relations;
  std::string key;
  const auto watch = [&](const std::string& path, auto part) {
    xml.on_open(path + "/infon", [&](const XmlAttributes& attributes) { key = attributes["key"]; });
    xml.on_text(path + "/infon", [&, part](std::string value) { part().infons[key] = std::move(value); });
    xml.on_text(path + "/text", [part](const std::string& value) { part().text += value + " "; });
  };
  xml.on_broken([&](auto line, auto problem) { sink.broken(line, problem); });
  xml.on_open("document", [&](const XmlAttributes&) {
    whole = {};
    relations.clear();
    document.start("", xml.line());
  });
  xml.on_text("document/id", [&](const std::string& id) { document.start(id, document.paper().line); });
  watch("document", [&]() -> Part& { return whole; });
  watch("document/passage", [&]() -> Part& { return passage; });
  xml.on_text("document/passage/sentence/text",
              [&](const std::string& value) { passage.text += value + " "; });
  for (const std::string path : {"document/passage/annotation", "document/passage/sentence/annotation"}) {
    xml.on_open(path, [&](const XmlAttributes& attributes) {
      annotations.emplace_back().labels.emplace_back(attributes["id"]);
    });
    watch(path, [&]() -> Part& { return annotations.back(); });
  }
  for (const std::string path :
       {"document/relation", "document/passage/relation", "document/passage/sentence/relation"}) {
    xml.on_open(path, [&](const XmlAttributes&) { relations.emplace_back(); });
    xml.on_open(path + "/node", [&](const XmlAttributes& attributes) {
      relations.back().labels.emplace_back(attributes["refid"]);
    });
    watch(path, [&]() -> Part& { return relations.back(); });
  }
  xml.on_close("document/passage", [&] {
    if (!document.add_passage(std::move(passage.infons), passage.text)) annotations.clear();
    for (Part& each : annotations) document.add_annotation(std::move(each.infons), each.text, each.labels[0]);
    passage = {};
    annotations.clear();
  });
  xml.on_close("document", [&] {
    document.add_facts(whole.infons);
    for (Part& each : relations) document.add_relation(std::move(each.infons), each.labels);
    sink.paper(document.paper());
  });
  xml.read();
}

}  // namespace forelink
