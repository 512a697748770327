#include "read/json_records.h"

#include <algorithm>

#include "base/text.h"
#include "read/annotated.h"
#include "read/field_values.h"
#include "read/given_terms.h"
#include "read/limits.h"
#include "read/retractions.h"
#include "read/trials.h"

namespace forelink {
namespace {

namespace dom = simdjson::dom;

std::vector<dom::element> items_of(dom::element object, std::string_view key) {
  std::vector<dom::element> items;
  if (dom::array array; object[key].get(array) == simdjson::SUCCESS) {
    for (const auto item : array) items.push_back(item);
  }
  return items;
}

std::string inverted_abstract(dom::element work) {
  dom::object index;
  if (work["abstract_inverted_index"].get(index) != simdjson::SUCCESS) return member_text(work, {"abstract"});
  std::vector<std::pair<std::int64_t, std::string_view>> words;
  for (const auto [word, value] : index) {
    dom::array places;
    if (value.get(places) != simdjson::SUCCESS) continue;
    for (const auto place : places) {
      if (place.is_int64()) words.emplace_back(place.get_int64().value_unsafe(), word);
    }
  }
  std::ranges::sort(words);
  std::string abstract;
  for (const auto& [place, word] : words) {
    if (abstract.size() < kMaxRecordBytes) abstract.append(word).append(" ");
  }
  return abstract;
}

Paper openalex_paper(dom::element work) {
  dom::element ids;
  const std::string pmid = work["ids"].get(ids) == simdjson::SUCCESS ? member_text(ids, {"pmid"}) : "";
  Paper paper = paper_from({{Field::kId, member_text(work, {"id"})},
                            {Field::kPmid, pmid},
                            {Field::kDoi, member_text(work, {"doi"})},
                            {Field::kYear, member_text(work, {"publication_year"})},
                            {Field::kDate, member_text(work, {"publication_date"})},
                            {Field::kTitle, squeeze_spaces(member_text(work, {"title", "display_name"}))},
                            {Field::kAbstract, squeeze_spaces(inverted_abstract(work))},
                            {Field::kPublicationTypes, member_text(work, {"type"})}});
  if (bool retracted = false; work["is_retracted"].get(retracted) == simdjson::SUCCESS && retracted)
    paper.publication_types.emplace_back(kRetractedType);
  paper.terms.emplace();
  for (const auto heading : items_of(work, "mesh")) {
    const std::string name = member_text(heading, {"descriptor_name"});
    const std::string qualifier = member_text(heading, {"qualifier_name"});
    paper.terms->push_back({name, member_text(heading, {"descriptor_ui"})});
    if (!qualifier.empty()) paper.qualified_terms.push_back(join({name, qualifier}, "/"));
  }
  for (const auto* key : {"keywords", "concepts"}) {
    for (const auto item : items_of(work, key)) {
      if (parse_number(member_text(item, {"score"})).value_or(1) >= kLeastConceptScore)
        paper.terms->push_back({member_text(item, {"display_name", "keyword"}), ""});
    }
  }
  std::erase_if(*paper.terms, [](const GivenTerm& term) { return trim(term.name).empty(); });
  return paper;
}

AnnotatedPaper::Infons infons_of(dom::element part) {
  AnnotatedPaper::Infons infons;
  if (dom::object object; part["infons"].get(object) == simdjson::SUCCESS) {
    // PubTator 3 gives each end of a relation as an object.
    for (const auto [key, value] : object)
      infons.emplace(key, value.is_object() ? member_text(value, {"identifier"}) : scalar_text(value));
  }
  return infons;
}

Paper bioc_paper(dom::element source) {
  AnnotatedPaper document;
  document.start(member_text(source, {"pmid", "id"}), 0);
  auto relations = items_of(source, "relations");
  for (const auto passage : items_of(source, "passages")) {
    std::ranges::copy(items_of(passage, "relations"), std::back_inserter(relations));
    std::string text = member_text(passage, {"text"});
    auto annotations = items_of(passage, "annotations");
    const bool by_sentence = text.empty();
    for (const auto sentence : items_of(passage, "sentences")) {
      if (by_sentence) text += member_text(sentence, {"text"}) + " ";
      std::ranges::copy(items_of(sentence, "annotations"), std::back_inserter(annotations));
      std::ranges::copy(items_of(sentence, "relations"), std::back_inserter(relations));
    }
    if (!document.add_passage(infons_of(passage), text)) continue;
    for (const auto annotation : annotations)
      document.add_annotation(infons_of(annotation), member_text(annotation, {"text"}),
                              member_text(annotation, {"id"}));
  }
  for (const auto relation : relations) {
    std::vector<std::string> nodes;
    for (const auto node : items_of(relation, "nodes")) nodes.push_back(member_text(node, {"refid"}));
    document.add_relation(infons_of(relation), nodes);
  }
  document.add_facts(infons_of(source));
  document.add_facts({{"year", member_text(source, {"year", "date"})}});
  return document.paper();
}

Paper trial_paper(dom::element protocol) {
  const auto text = [&](std::string_view pointer) {
    dom::element value;
    return protocol.at_pointer(pointer).get(value) == simdjson::SUCCESS ? scalar_text(value) : "";
  };
  const auto items = [&](std::string_view part, std::string_view key) {
    dom::element found;
    return protocol[part].get(found) == simdjson::SUCCESS ? items_of(found, key)
                                                          : std::vector<dom::element>();
  };
  TrialEntry trial{text("/identificationModule/nctId"),
                   text("/identificationModule/briefTitle"),
                   text("/descriptionModule/briefSummary"),
                   text("/statusModule/studyFirstPostDateStruct/date"),
                   text("/designModule/studyType"),
                   {},
                   {}};
  if (trial.title.empty()) trial.title = text("/identificationModule/officialTitle");
  if (trial.first_posted.empty()) trial.first_posted = text("/statusModule/studyFirstSubmitDate");
  for (const auto each : items("conditionsModule", "conditions"))
    trial.conditions.push_back(scalar_text(each));
  for (const auto each : items("armsInterventionsModule", "interventions"))
    trial.interventions.push_back(member_text(each, {"name"}));
  return paper_of_trial(trial);
}

std::string text_or_name(dom::element value) {
  if (value.is_bool()) return simdjson::minify(value);
  if (!value.is_object()) return scalar_text(value);
  // OpenAlex keeps an author's and a journal's name one level down.
  for (const auto* inner : {"author", "source"}) {
    if (dom::element part; value[inner].get(part) == simdjson::SUCCESS && part.is_object()) value = part;
  }
  return member_text(value, {"name", "display_name"});
}

}  // namespace

std::vector<std::pair<std::string, std::string>> json_details(dom::element record) {
  std::vector<std::pair<std::string, std::string>> fields;
  dom::object object;
  if (record.get(object) != simdjson::SUCCESS) return fields;
  for (const auto [key, value] : object) {
    if (dom::array items; value.get(items) == simdjson::SUCCESS) {
      for (const auto item : items) fields.emplace_back(key, text_or_name(item));
    } else {
      fields.emplace_back(key, text_or_name(value));
    }
  }
  return fields;
}

std::string scalar_text(dom::element value) {
  if (value.is_string()) return std::string(value.get_string().value_unsafe());
  if (value.is_int64()) return std::to_string(value.get_int64().value_unsafe());
  return value.is_number() ? simdjson::minify(value) : "";
}

std::optional<Paper> known_record(dom::element object) {
  const auto has = [&](std::string_view key) { return object[key].error() == simdjson::SUCCESS; };
  if (has("passages") && object["passages"].at(0)["infons"].error() == simdjson::SUCCESS)
    return bioc_paper(object);
  if (dom::element protocol; object["protocolSection"].get(protocol) == simdjson::SUCCESS)
    return trial_paper(protocol);
  const bool is_work =
      has("abstract_inverted_index") || (has("publication_year") && !has("terms") &&
                                         member_text(object, {"id"}).starts_with("https://openalex.org/W"));
  return is_work ? std::optional(openalex_paper(object)) : std::nullopt;
}

}  // namespace forelink
