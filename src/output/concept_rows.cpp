#include "output/concept_rows.h"

#include <nlohmann/json.hpp>

namespace forelink {
namespace {

Json concept_fields(const Concept& term) {
  return {{"name", term.name},
          {"id", term.id},
          {"kinds", term.kinds},
          {"papers", term.papers},
          {"spellings", term.spellings}};
}

}  // namespace

Json concept_rows(const std::vector<Concept>& concepts) {
  Json rows = Json::array();
  for (const Concept& each : concepts) rows.push_back(concept_fields(each));
  return rows;
}

Json decision_fields(const TermDecision& decision) {
  return {{"number", decision.number},
          {"decision", decision.kind == TermDecision::Kind::kMerge ? "merge" : "split"},
          {"spellings", decision.spellings}};
}

Json decision_rows(const std::vector<TermDecision>& decisions) {
  Json rows = Json::array();
  for (const TermDecision& each : decisions) rows.push_back(decision_fields(each));
  return rows;
}

void write_concepts(std::ostream& out, Format format, const std::vector<Concept>& concepts) {
  write_rows(out, format, keys_of(concept_fields({})), concept_rows(concepts));
}

void write_decisions(std::ostream& out, Format format, const std::vector<TermDecision>& decisions) {
  write_rows(out, format, keys_of(decision_fields({})), decision_rows(decisions));
}

}  // namespace forelink
