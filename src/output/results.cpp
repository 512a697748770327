#include "output/results.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "forelink/report.h"
#include "options/model_settings.h"
#include "output/follow_rows.h"
#include "output/screen_rows.h"
#include "output/survey_rows.h"

namespace forelink {
namespace {

Fields tally_fields(const Votes& votes) {
  return {{"for", votes.supporting}, {"against", votes.against}, {"no_effect", votes.no_effect}};
}

/// The marks count code points, where those of the library count bytes.
std::vector<std::array<std::size_t, 2>> marks_in(
    std::string_view sentence, const std::vector<std::pair<std::size_t, std::size_t>>& marks) {
  std::vector<std::array<std::size_t, 2>> places;
  for (const auto& [begin, end] : marks)
    places.push_back(
        {count_characters(sentence.substr(0, begin)), count_characters(sentence.substr(0, end))});
  return places;
}

Fields exhibit_fields(const Exhibit& exhibit) {
  return Fields{{"claim", exhibit.claim}, {"quoted", exhibit.is_quoted}}.update(paper_fields(exhibit.paper));
}

Fields brief_fields(const Brief& brief) {
  return {{"hypothesis", brief.hypothesis},
          {"novelty", brief.novelty},
          {"evidence", rows_of(brief.evidence, exhibit_fields)},
          {"objection", brief.objection},
          {"against", rows_of(brief.against, exhibit_fields)}};
}

Fields evidence_fields(const Evidence& evidence) {
  return {{"papers", evidence.papers},
          {"first_year", evidence.first_year},
          {"last_year", evidence.last_year},
          {"with_qualifiers", evidence.with_qualifiers},
          {"therapy", evidence.as_therapy},
          {"harm", evidence.as_harm},
          {"independent", evidence.independent},
          {"study_types", evidence.study_types},
          {"effects", evidence.effects},
          {"direction", evidence.direction},
          {"actor", evidence.actor},
          {"contested", evidence.is_contested()},
          {"votes", tally_fields(evidence.votes)},
          {"trial_votes", tally_fields(evidence.trial_votes)},
          {"verdict", describe_votes(evidence)},
          {"summary", describe_evidence(evidence)},
          {"cited", rows_of(evidence.cited, paper_fields)}};
}

Cell evidence_if_any(const Evidence& evidence) {
  return null_unless(evidence.papers > 0, evidence_fields(evidence));
}

Fields bridge_fields(const Bridge& bridge, const Hypothesis& row) {
  return {{"term", bridge.term.name},
          {"id", bridge.term.id},
          {"papers", bridge.term.papers},
          {"specificity", bridge.specificity},
          {"with_a", evidence_if_any(bridge.with_a)},
          {"with_b", evidence_if_any(bridge.with_b)},
          {"hypothesis", describe_inference(bridge, row)}};
}

Fields near_miss_fields(const NearMiss& miss) {
  return Fields{{"kind", miss.kind}, {"label", describe_near_miss(miss)}}.update(
      evidence_fields(miss.evidence));
}

Fields driver_fields(const Driver& driver) {
  return {{"name", driver.name}, {"factor", driver.factor}};
}

Fields path_fields(const TypedPath& path, const Hypothesis& row) {
  return {{"kind", path.kind},
          {"through", path.through},
          {"summary", path.steps.empty() ? "" : describe_path(path, row)},
          {"steps", rows_of(path.steps, stated_fields)},
          {"shared", path.shared},
          {"shared_steps", rows_of(path.shared_steps, stated_fields)}};
}

Fields source_fields(const StatementSource& source) {
  return {{"year", source.year},         {"source", source.name},
          {"url", source.url},           {"title", source.title},
          {"sentence", source.sentence}, {"marks", marks_in(source.sentence, source.marks)}};
}

Fields placement_fields(const SimilarTerm& similar, const std::string& new_term) {
  return {{"new_term", new_term}, {"term", similar.name}, {"similarity", similar.similarity}};
}

Fields omission_fields(const Omission& omission) {
  return {{"filter", kFilterNames[static_cast<std::size_t>(omission.filter)]},
          {"count", omission.count},
          {"examples", omission.examples},
          {"summary", describe_omission(omission)}};
}

Fields join_fields(const JoinedRecords& join) {
  return {{"record", join.record},
          {"title", join.title},
          {"same_as", join.same_as},
          {"same_as_title", join.same_as_title},
          {"joined_by", join.joined_by}};
}

}  // namespace

std::vector<std::string> texts_of(const std::vector<Message>& messages, Wording wording) {
  std::vector<std::string> texts;
  for (const Message& each : messages) texts.push_back(each.text(wording));
  return texts;
}

std::map<std::string, std::size_t> counts_by_year(const std::map<int, std::size_t>& years) {
  std::map<std::string, std::size_t> counts;
  for (const auto& [year, papers] : years) counts[std::to_string(year)] = papers;
  return counts;
}

Fields paper_fields(const CitedPaper& paper) {
  return {{"year", paper.year},
          {"pmid", paper.pmid},
          {"doi", paper.doi},
          {"url", paper.url},
          {"title", paper.title},
          {"sentence", paper.sentence},
          {"marks", marks_in(paper.sentence, paper.marks)},
          {"therapy", paper.as_therapy},
          {"harm", paper.as_harm},
          {"study_type", paper.study_type},
          {"effect", paper.effect},
          {"through", paper.through},
          {"confidence", paper.confidence},
          {"actor", paper.actor}};
}

Fields finding_fields(const PaperFinding& finding) {
  return {{"id", finding.question.id},
          {"term_a", finding.question.term_a},
          {"term_b", finding.question.term_b},
          {"effect", finding.effect},
          {"confidence", finding.confidence},
          {"actor", finding.actor},
          {"sentence", finding.sentence},
          {"year", finding.year},
          {"pmid", finding.pmid},
          {"doi", finding.doi},
          {"title", finding.title},
          {"note", finding.note}};
}

Fields stated_fields(const Stated& stated) {
  return {{"subject", stated.subject},
          {"relation", stated.relation},
          {"object", stated.object},
          {"statements", stated.statements},
          {"first_year", stated.first_year},
          {"contrary", stated.is_contrary},
          {"summary", describe_stated(stated)},
          {"sources", rows_of(stated.sources, source_fields)}};
}

Fields model_fields(const ModelInfo& model) {
  Fields fields{{"model", model.name},
                {"until", format_cutoff(model.until)},
                {"horizon", format_span(model.horizon)},
                {"seed", model.seed},
                {"papers", model.papers},
                {"terms", model.terms},
                {"links", model.links},
                {"examples", model.examples},
                {"min_papers", model.min_papers},
                {"max_links", null_unless(model.max_links > 0, model.max_links)},
                {"expected_papers", null_unless(model.expected_papers > 0, model.expected_papers)}};
  for (const auto& [name, value] : shown_settings(model))
    fields.update({{name, std::visit([](const auto& each) { return Cell(each); }, value)}});
  return fields.update(
      {{"relation", null_if_empty(model.relation)}, {"baseline", null_if_empty(model.baseline)}});
}

Fields term_fields(const TermSummary& term) {
  return {{"name", term.name},
          {"id", term.id},
          {"kinds", term.kinds},
          {"description", term.description},
          {"papers", term.papers},
          {"links", term.links},
          {"papers_by_year", counts_by_year(term.papers_by_year)},
          {"spellings", term.spellings}};
}

Fields field_fields(const FieldInfo& field) {
  return {{"topic", field.topic},
          {"papers", field.papers},
          {"terms", field.terms},
          {"summary", describe_field(field)}};
}

Fields check_fields(const Forecast& forecast) {
  return {{"summary", describe_check(forecast)},
          {"unchecked", static_cast<std::size_t>(
                            std::ranges::count(forecast.hypotheses, Check::kNone, &Hypothesis::checked))},
          {"is_due", forecast.awaits_check}};
}

Fields completion_fields(const Completion& term) {
  return {{"name", term.name}, {"id", term.id}, {"synonym", term.synonym}, {"papers", term.papers}};
}

Fields concept_fields(const Concept& term) {
  return {{"name", term.name},
          {"id", term.id},
          {"kinds", term.kinds},
          {"papers", term.papers},
          {"spellings", term.spellings}};
}

Fields decision_fields(const TermDecision& decision) {
  return {{"number", decision.number},
          {"decision", decision.kind == TermDecision::Kind::kMerge ? "merge" : "split"},
          {"spellings", decision.spellings}};
}

Fields study_fields(const StudyInfo& study) {
  const auto& years = study.papers_by_year;
  return {{"papers", study.papers},
          {"terms", study.terms},
          {"linked_terms", null_unless(!study.needs_topic, study.linked_terms)},
          {"links", null_unless(!study.needs_topic, study.links)},
          {"first_year", years.empty() ? std::nullopt : std::optional(years.begin()->first)},
          {"last_year", years.empty() ? std::nullopt : std::optional(years.rbegin()->first)},
          {"default_until", null_if_empty(study.default_until ? format_cutoff(*study.default_until) : "")},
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
          {"models", rows_of(study.models, model_fields)},
          {"provisional", true, study.is_provisional},
          {"lean", true, study.is_lean},
          {"needs_topic", true, study.needs_topic}};
}

Fields ingest_fields(const IngestSummary& summary) {
  return {{"files", summary.files},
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
          {"statements", summary.statements},
          {"keywords_dropped", summary.keywords_dropped, summary.keywords_dropped > 0},
          {"joins", rows_of(summary.joins.value_or(std::vector<JoinedRecords>()), join_fields),
           summary.joins.has_value()}};
}

Fields fetch_fields(const FetchedQuery& query) {
  return {{"query", query.query},     {"matches", query.matches},
          {"wanted", query.wanted},   {"already_there", query.already_there},
          {"fetched", query.fetched}, {"missing", query.missing}};
}

Fields build_fields(const BuildInfo& build) {
  return {{"version", build.version},   {"study_format_version", build.study_format_version},
          {"compiler", build.compiler}, {"simd", build.simd},
          {"threads", build.threads},   {"devices", build.devices},
          {"models", build.models},     {"formats", build.formats}};
}

Fields hypothesis_fields(const Hypothesis& row, const Forecast& like, bool with_note, bool with_count) {
  const ModelInfo& model = like.model;
  const bool is_typed = !model.relation.empty();
  const bool with_likely = row.likely_as || like.likely_record;
  const auto [relation, subject, right] = row.likely_as.value_or(LikelyRelation());
  return {
      {"rank", row.rank},
      {"term_a", row.term_a},
      {"term_b", row.term_b},
      {"id_a", row.id_a},
      {"id_b", row.id_b},
      {"probability", row.probability},
      {"bridges", row.bridges},
      {"surprise", row.surprise},
      {"novelty", row.probability ? describe_novelty(model) : row.note},
      {"pubmed", pubmed_search(row.term_a, row.term_b)},
      {"pubmed_papers", row.pubmed_papers, with_count},
      {"came_true", row.came_true, like.looks_back},
      {"linked_in", row.linked_in ? std::optional(year_of(*row.linked_in)) : std::nullopt, like.looks_back},
      {"outcome", row.probability ? describe_outcome(row, model.relation) : "", like.looks_back},
      {"note", row.note, with_note},
      {"model", model.name},
      {"background_papers", row.background_papers, like.has_background},
      {"background_year", row.background_year, like.has_background},
      {"relation", model.relation, is_typed},
      {"forecast", is_typed && row.probability ? describe_claim(model, row) : "", is_typed},
      {"baseline", model.baseline, !model.baseline.empty()},
      {"papers", row.papers, is_typed || like.is_rising},
      {"likely_as", null_if_empty(relation), with_likely},
      {"likely_as_right", null_unless(!relation.empty(), right), with_likely},
      {"likely_subject", null_if_empty(subject), with_likely},
      {"checked", kCheckNames[static_cast<std::size_t>(row.checked)]},
      {"checked_on", null_if_empty(row.checked_on ? format_day(*row.checked_on) : "")}};
}

bool has_pubmed_counts(const Forecast& forecast) {
  return std::ranges::any_of(forecast.hypotheses,
                             [](const Hypothesis& row) { return row.pubmed_papers.has_value(); });
}

Rows hypothesis_rows(const Forecast& forecast, bool with_notes) {
  return rows_of(forecast.hypotheses, hypothesis_fields, forecast, with_notes, has_pubmed_counts(forecast));
}

Fields forecast_fields(const Forecast& forecast, Wording wording, bool with_notes) {
  return {
      {"hypotheses", hypothesis_rows(forecast, with_notes)},
      {"model", model_fields(forecast.model)},
      {"heading", describe_heading(forecast, wording)},
      {"check", check_fields(forecast)},
      {"field", null_unless(forecast.field.has_value(), field_fields(forecast.field.value_or(FieldInfo())))},
      {"meaning", describe_forecast(forecast.model)},
      {"hindsight", describe_hindsight(forecast)},
      {"new_terms", describe_new_terms(forecast)},
      {"likely_as",
       null_if_empty(forecast.likely_record ? describe_likely_record(*forecast.likely_record) : "")},
      {"left_out", rows_of(forecast.left_out, omission_fields)},
      {"warnings", texts_of(forecast.warnings, wording)}};
}

Fields explanation_fields(const Explanation& explanation, Wording wording) {
  const Hypothesis& row = explanation.hypothesis;
  const bool is_typed = !explanation.model.relation.empty();
  Rows similar{placement_fields({}, "")};
  for (const Placement& placement : explanation.placements) {
    for (const SimilarTerm& each : placement.similar)
      similar.json.emplace_back(placement_fields(each, placement.term));
  }
  return hypothesis_fields(row, {explanation.model, {}, {}, explanation.looks_back}, false,
                           row.pubmed_papers.has_value())
      .update({{"linked", !row.probability},
               {"rank_is_exact", explanation.rank_is_exact},
               {"candidates", explanation.candidates},
               {"rank_for_a", null_unless(row.probability.has_value(), explanation.rank_for_a)},
               {"candidates_for_a", explanation.candidates_for_a},
               {"summary", describe_pair(explanation)},
               {"brief", brief_fields(brief_of(explanation))},
               {"drivers", rows_of(explanation.drivers, driver_fields)},
               {"a", term_fields(explanation.a)},
               {"b", term_fields(explanation.b)},
               {"together", evidence_if_any(explanation.together)},
               {"all_bridges", explanation.all_bridges},
               {"bridges", rows_of(explanation.bridges, bridge_fields, row)},
               {"model", model_fields(explanation.model)},
               {"near_misses", rows_of(explanation.near_misses, near_miss_fields)},
               {"warnings", texts_of(explanation.warnings, wording)},
               {"statements", rows_of(explanation.statements, stated_fields), is_typed},
               {"paths", rows_of(explanation.paths, path_fields, row), is_typed},
               {"similar_terms", similar, !similar.json.empty()}});
}

Json result_columns() {
  Json columns;
  for (const auto& [name, blank] : {std::pair("Model", model_fields({})),
                                    {"Study", study_fields({})},
                                    {"Hypothesis", hypothesis_rows({}).blank},
                                    {"Forecast", forecast_fields({}, nullptr)},
                                    {"Explanation", explanation_fields({})},
                                    {"Evidence", evidence_fields({})},
                                    {"Paper", paper_fields({})},
                                    {"Bridge", bridge_fields({}, {})},
                                    {"Brief", brief_fields({})},
                                    {"Exhibit", exhibit_fields({})},
                                    {"Finding", finding_fields({})},
                                    {"Driver", driver_fields({})},
                                    {"Stated", stated_fields({})},
                                    {"Source", source_fields({})},
                                    {"Path", path_fields({}, {})},
                                    {"Term", term_fields({})},
                                    {"Completion", completion_fields({})},
                                    {"Concept", concept_fields({})},
                                    {"Decision", decision_fields({})},
                                    {"Backtest", backtest_rows({}).blank},
                                    {"PaperBacktest", paper_backtest_rows({}).blank},
                                    {"Profile", profile_fields({})},
                                    {"Partner", partner_fields({})},
                                    {"SimilarTerm", similar_term_fields({})},
                                    {"Trends", trends_fields({})},
                                    {"Trend", trend_rows({}).blank},
                                    {"MapPoint", map_point_fields({})},
                                    {"Changes", changes_fields({})},
                                    {"Change", change_rows({}).blank},
                                    {"Mark", mark_fields({}, true)},
                                    {"Query", query_fields({})},
                                    {"ScreenedPaper", screened_paper_fields({})},
                                    {"Review", review_fields({})}})
    columns[name] = blank.columns();
  return columns;
}

void write_forecast(std::ostream& out, Format format, const Forecast& forecast, bool with_notes) {
  auto [blank, rows] = hypothesis_rows(forecast, with_notes);
  auto columns = blank.names();
  if (format == Format::kTable) {
    auto hidden =
        split("novelty pubmed came_true linked_in bridges model forecast relation likely_subject", ' ');
    // The heading speaks for columns that would say the same in every row.
    const auto is_unchecked = [](const Hypothesis& row) { return row.checked == Check::kNone; };
    if (std::ranges::all_of(forecast.hypotheses, is_unchecked)) hidden.emplace_back("checked");
    if (std::ranges::none_of(forecast.hypotheses,
                             [](const Hypothesis& row) { return row.checked_on.has_value(); }))
      hidden.emplace_back("checked_on");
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
