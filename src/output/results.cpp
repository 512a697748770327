#include "output/results.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "forelink/report.h"
#include "options/model_settings.h"

namespace forelink {
namespace {

Json counts_by_year(const std::map<int, std::size_t>& years) {
  Json counts = Json::object();
  for (const auto& [year, papers] : years) counts[std::to_string(year)] = papers;
  return counts;
}

}  // namespace

std::vector<std::string> texts_of(const std::vector<Message>& messages, Wording wording) {
  std::vector<std::string> texts;
  for (const Message& each : messages) texts.push_back(each.text(wording));
  return texts;
}

Json paper_fields(const CitedPaper& paper) {
  const auto characters = [&](std::size_t bytes) {
    return count_characters(std::string_view(paper.sentence).substr(0, bytes));
  };
  Json marks = Json::array();
  for (const auto& [begin, end] : paper.marks) marks.push_back({characters(begin), characters(end)});
  return {{"year", paper.year},     {"pmid", paper.pmid},
          {"doi", paper.doi},       {"url", paper.url},
          {"title", paper.title},   {"sentence", paper.sentence},
          {"marks", marks},         {"therapy", paper.as_therapy},
          {"harm", paper.as_harm},  {"study_type", paper.study_type},
          {"effect", paper.effect}, {"through", paper.through}};
}

namespace {

Json evidence_fields(const Evidence& evidence) {
  if (evidence.papers == 0) return {};
  Json cited = Json::array();
  for (const CitedPaper& paper : evidence.cited) cited.push_back(paper_fields(paper));
  return {{"papers", evidence.papers},
          {"first_year", evidence.first_year},
          {"last_year", evidence.last_year},
          {"with_qualifiers", evidence.with_qualifiers},
          {"therapy", evidence.as_therapy},
          {"harm", evidence.as_harm},
          {"independent", evidence.independent},
          {"study_types", evidence.study_types},
          {"effects", evidence.effects},
          {"summary", describe_evidence(evidence)},
          {"cited", cited}};
}

Json stated_rows(const std::vector<Stated>& statements) {
  Json rows = Json::array();
  for (const Stated& each : statements) rows.push_back(stated_fields(each));
  return rows;
}

Json path_rows(const Explanation& explanation) {
  Json rows = Json::array();
  for (const TypedPath& path : explanation.paths) {
    rows.push_back({{"kind", path.kind},
                    {"through", path.through},
                    {"summary", describe_path(path, explanation.hypothesis)},
                    {"steps", stated_rows(path.steps)},
                    {"shared", path.shared},
                    {"shared_steps", stated_rows(path.shared_steps)}});
  }
  return rows;
}

}  // namespace

Json stated_fields(const Stated& stated) {
  Json sources = Json::array();
  for (const StatementSource& each : stated.sources)
    sources.push_back({{"year", each.year}, {"source", each.name}, {"url", each.url}, {"title", each.title}});
  return {{"subject", stated.subject},
          {"relation", stated.relation},
          {"object", stated.object},
          {"statements", stated.statements},
          {"first_year", stated.first_year},
          {"contrary", stated.is_contrary},
          {"summary", describe_stated(stated)},
          {"sources", sources}};
}

Json model_fields(const ModelInfo& model) {
  Json fields{{"model", model.name},
              {"until", format_cutoff(model.until)},
              {"horizon", format_span(model.horizon)},
              {"seed", model.seed},
              {"papers", model.papers},
              {"terms", model.terms},
              {"links", model.links},
              {"examples", model.examples},
              {"min_papers", model.min_papers},
              {"max_links", model.max_links > 0 ? Json(model.max_links) : Json()},
              {"expected_papers", model.expected_papers > 0 ? Json(model.expected_papers) : Json()}};
  for (const auto& [name, value] : shown_settings(model))
    fields[name] = std::visit([](const auto& each) { return Json(each); }, value);
  fields["relation"] = model.relation.empty() ? Json() : Json(model.relation);
  fields["baseline"] = model.baseline.empty() ? Json() : Json(model.baseline);
  return fields;
}

Json term_fields(const TermSummary& term) {
  return {{"name", term.name},
          {"id", term.id},
          {"kinds", term.kinds},
          {"description", term.description},
          {"papers", term.papers},
          {"links", term.links},
          {"papers_by_year", counts_by_year(term.papers_by_year)},
          {"spellings", term.spellings}};
}

Json study_fields(const StudyInfo& study) {
  const auto& years = study.papers_by_year;
  Json fields{{"papers", study.papers},
              {"terms", study.terms},
              {"linked_terms", study.linked_terms},
              {"links", study.links},
              {"first_year", years.empty() ? Json() : Json(years.begin()->first)},
              {"last_year", years.empty() ? Json() : Json(years.rbegin()->first)},
              {"default_until", study.default_until ? Json(format_cutoff(*study.default_until)) : Json()},
              {"stray_papers", study.stray_papers},
              {"years_estimated", study.years_estimated},
              {"papers_without_terms", study.papers_without_terms},
              {"papers_over_max_terms", study.papers_over_max_terms},
              {"records_merged", study.records_merged},
              {"records_left_out", study.records_left_out},
              {"vocabulary_entries", study.vocabulary_entries},
              {"terms_from", name_of(study.terms_from)},
              {"everyday_mentions", study.everyday_mentions},
              {"max_terms", study.max_terms},
              {"format_version", study.format_version},
              {"papers_by_year", counts_by_year(years)},
              {"records_merged_by", study.records_merged_by},
              {"relations", study.relations},
              {"models", Json::array()}};
  if (study.is_provisional) fields["provisional"] = true;
  for (const auto& model : study.models) fields["models"].push_back(model_fields(model));
  return fields;
}

Json ingest_fields(const IngestSummary& summary) {
  Json fields{{"files", summary.files},
              {"files_skipped", summary.files_skipped},
              {"records", summary.records},
              {"added", summary.added},
              {"updated", summary.updated},
              {"unchanged", summary.unchanged},
              {"deleted", summary.deleted},
              {"broken", summary.broken},
              {"left_out", summary.left_out},
              {"placeholders", summary.placeholders},
              {"stale_models", summary.stale_models},
              {"statements", summary.statements}};
  if (!summary.joins) return fields;
  fields["joins"] = Json::array();
  for (const JoinedRecords& each : *summary.joins) {
    fields["joins"].push_back({{"record", each.record},
                               {"title", each.title},
                               {"same_as", each.same_as},
                               {"same_as_title", each.same_as_title},
                               {"joined_by", each.joined_by}});
  }
  return fields;
}

Json fetch_fields(const FetchedQuery& query) {
  return {{"query", query.query},     {"matches", query.matches},
          {"wanted", query.wanted},   {"already_there", query.already_there},
          {"fetched", query.fetched}, {"missing", query.missing}};
}

Json build_fields(const BuildInfo& build) {
  return {{"version", build.version},   {"study_format_version", build.study_format_version},
          {"compiler", build.compiler}, {"simd", build.simd},
          {"threads", build.threads},   {"devices", build.devices},
          {"models", build.models},     {"formats", build.formats}};
}

Json hypothesis_fields(const Hypothesis& row, const Forecast& forecast, bool with_note) {
  const ModelInfo& model = forecast.model;
  Json fields{{"rank", or_null(row.rank)},
              {"term_a", row.term_a},
              {"term_b", row.term_b},
              {"id_a", row.id_a},
              {"id_b", row.id_b},
              {"probability", or_null(row.probability)},
              {"bridges", row.bridges},
              {"surprise", or_null(row.surprise)},
              {"novelty", row.probability ? describe_novelty(model) : row.note},
              {"pubmed", pubmed_search(row.term_a, row.term_b)}};
  if (row.pubmed_papers) fields["pubmed_papers"] = *row.pubmed_papers;
  if (forecast.looks_back) {
    fields["came_true"] = or_null(row.came_true);
    fields["linked_in"] = row.linked_in ? Json(year_of(*row.linked_in)) : Json();
    fields["outcome"] = row.probability ? describe_outcome(row, model.relation) : "";
  }
  if (with_note) fields["note"] = row.note;
  fields["model"] = model.name;
  if (forecast.has_background) {
    fields["background_papers"] = or_null(row.background_papers);
    fields["background_year"] = or_null(row.background_year);
  }
  if (!model.relation.empty()) {
    fields["relation"] = model.relation;
    fields["forecast"] = row.probability ? describe_claim(model, row) : "";
  }
  if (!model.baseline.empty()) fields["baseline"] = model.baseline;
  if (!model.relation.empty() || forecast.is_rising) fields["papers"] = or_null(row.papers);
  if (const auto& likely = row.likely_as; likely || forecast.likely_record) {
    fields["likely_as"] = likely ? Json(likely->relation) : Json();
    fields["likely_as_right"] = likely ? Json(likely->right) : Json();
    fields["likely_subject"] = likely ? Json(likely->subject) : Json();
  }
  return fields;
}

Json explanation_fields(const Explanation& explanation, Wording wording) {
  const Hypothesis& row = explanation.hypothesis;
  Json fields = hypothesis_fields(row, {explanation.model, {}, {}, explanation.looks_back});
  Json bridges = Json::array();
  for (const Bridge& bridge : explanation.bridges) {
    bridges.push_back({{"term", bridge.term.name},
                       {"id", bridge.term.id},
                       {"papers", bridge.term.papers},
                       {"specificity", bridge.specificity},
                       {"with_a", evidence_fields(bridge.with_a)},
                       {"with_b", evidence_fields(bridge.with_b)}});
  }
  Json near_misses = Json::array();
  for (const NearMiss& miss : explanation.near_misses) {
    near_misses.push_back({{"kind", miss.kind}, {"label", describe_near_miss(miss)}});
    near_misses.back().update(evidence_fields(miss.evidence));
  }
  Json drivers = Json::array();
  for (const Driver& driver : explanation.drivers)
    drivers.push_back({{"name", driver.name}, {"factor", driver.factor}});
  fields.update({{"linked", !row.probability},
                 {"rank_is_exact", explanation.rank_is_exact},
                 {"candidates", explanation.candidates},
                 {"rank_for_a", row.probability ? Json(explanation.rank_for_a) : Json()},
                 {"candidates_for_a", explanation.candidates_for_a},
                 {"summary", describe_pair(explanation)},
                 {"drivers", drivers},
                 {"a", term_fields(explanation.a)},
                 {"b", term_fields(explanation.b)},
                 {"together", evidence_fields(explanation.together)},
                 {"all_bridges", explanation.all_bridges},
                 {"bridges", bridges},
                 {"model", model_fields(explanation.model)},
                 {"near_misses", near_misses},
                 {"warnings", texts_of(explanation.warnings, wording)}});
  if (!explanation.model.relation.empty())
    fields.update({{"statements", stated_rows(explanation.statements)}, {"paths", path_rows(explanation)}});
  for (const Placement& placement : explanation.placements) {
    for (const auto& [name, similarity] : placement.similar)
      fields["similar_terms"].push_back(
          {{"new_term", placement.term}, {"term", name}, {"similarity", or_null(similarity)}});
  }
  return fields;
}

void write_forecast(std::ostream& out, Format format, const Forecast& forecast, bool with_notes) {
  const bool has_counts = std::ranges::any_of(
      forecast.hypotheses, [](const auto& each) { return each.pubmed_papers.has_value(); });
  Json rows = Json::array();
  for (Hypothesis each : forecast.hypotheses) {
    // A row that PubMed could not count keeps the column, with an empty cell.
    const bool lacks_count = has_counts && !each.pubmed_papers;
    if (lacks_count) each.pubmed_papers = 0;
    rows.push_back(hypothesis_fields(each, forecast, with_notes));
    if (lacks_count) rows.back()["pubmed_papers"] = nullptr;
  }
  auto columns = keys_of(rows.empty() ? hypothesis_fields({}, forecast) : rows[0]);
  if (format == Format::kTable) {
    const auto hidden =
        split("novelty pubmed came_true linked_in bridges model forecast relation likely_subject", ' ');
    std::erase_if(columns, [&](const auto& name) { return std::ranges::count(hidden, name) > 0; });
    columns.emplace_back("bridges");
    // A table reads as the sentence that it forecasts.
    const std::string reported = "will be reported to";
    if (!forecast.model.relation.empty()) columns.insert(std::ranges::find(columns, "term_b"), reported);
    for (Json& row : rows) {
      if (!forecast.model.relation.empty()) row[reported] = verb_of(forecast.model.relation);
      if (row["surprise"].is_number())
        row["surprise"] = fmt::format("{:8.1f}", row["surprise"].get<double>());
    }
  }
  write_rows(out, format, columns, rows);
}

}  // namespace forelink
