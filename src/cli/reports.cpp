#include "cli/reports.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "cli/sentences.h"

namespace forelink::cli {
namespace {

Json model_fields(const ModelInfo& model) {
  Json fields{{"model", model.name},
              {"until", format_cutoff(model.until)},
              {"horizon", format_span(model.horizon)},
              {"seed", model.seed},
              {"papers", model.papers},
              {"terms", model.terms},
              {"links", model.links},
              {"examples", model.examples},
              {"prior", model.trp ? Json(model.trp->prior) : Json()}};
  if (const auto& trp = model.trp) {
    fields.update({{"prior_estimated", !trp->options.prior},
                   {"labeled_share", trp->labeled_share},
                   {"risk", risk_name(trp->options.risk)},
                   {"aggregator", trp->options.aggregator == Aggregator::kMean ? "mean" : "maxpool"},
                   {"neighbors", trp->options.sample_neighbors ? "sampled" : "exact"},
                   {"window", format_span(trp->options.window.value_or(model.horizon))},
                   {"windows", trp->windows},
                   {"epochs", trp->epochs},
                   {"learning_rate", trp->learning_rate}});
  }
  return fields;
}

Json study_fields(const StudyInfo& study) {
  const auto& years = study.papers_by_year;
  Json fields{{"papers", study.papers},
              {"terms", study.terms},
              {"linked_terms", study.linked_terms},
              {"links", study.links},
              {"first_year", years.empty() ? Json() : Json(years.begin()->first)},
              {"last_year", years.empty() ? Json() : Json(years.rbegin()->first)},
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
              {"papers_by_year", Json::object()},
              {"models", Json::array()}};
  for (const auto& [year, papers] : years) fields["papers_by_year"][std::to_string(year)] = papers;
  for (const auto& model : study.models) fields["models"].push_back(model_fields(model));
  return fields;
}

}  // namespace

void write_build(std::ostream& out, Format format, const BuildInfo& build) {
  write_fields(out, format,
               {{"version", build.version},
                {"study_format_version", build.study_format_version},
                {"compiler", build.compiler},
                {"simd", build.simd},
                {"threads", build.threads},
                {"devices", build.devices},
                {"models", build.models},
                {"formats", build.formats}});
}

void write_study(std::ostream& out, Format format, const StudyInfo& study) {
  const Json fields = study_fields(study);
  write_fields(out, format, fields);
  if (format != Format::kTable) return;
  out << '\n';
  if (study.models.empty()) {
    out << "No model has been trained.\n";
  } else {
    write_rows(out, format, keys_of(model_fields({})), fields["models"]);
  }
}

void write_ingest(std::ostream& out, Format format, const IngestSummary& summary, const StudyInfo& study) {
  if (format == Format::kTable) {
    for (const auto& line : describe_ingest(summary, study)) out << line << '\n';
    return;
  }
  Json fields{{"files", summary.files},      {"files_skipped", summary.files_skipped},
              {"records", summary.records},  {"added", summary.added},
              {"updated", summary.updated},  {"unchanged", summary.unchanged},
              {"deleted", summary.deleted},  {"broken", summary.broken},
              {"left_out", summary.left_out}};
  fields.update(study_fields(study));
  write_fields(out, format, fields);
}

void write_model(std::ostream& out, Format format, const ModelInfo& model) {
  if (format == Format::kTable) {
    out << describe_model(model) << '\n';
  } else {
    write_fields(out, format, model_fields(model));
  }
}

void write_forecast(std::ostream& out, Format format, const Forecast& forecast, bool with_notes) {
  std::vector<std::string> columns{"rank", "term_a", "term_b", "id_a", "id_b", "probability", "bridges"};
  if (with_notes) columns.emplace_back("note");
  Json rows = Json::array();
  for (const Hypothesis& each : forecast.hypotheses) {
    rows.push_back({{"rank", or_null(each.rank)},
                    {"term_a", each.term_a},
                    {"term_b", each.term_b},
                    {"id_a", each.id_a},
                    {"id_b", each.id_b},
                    {"probability", or_null(each.probability)},
                    {"bridges", each.bridges}});
    if (with_notes) rows.back()["note"] = each.note;
  }
  write_rows(out, format, columns, rows);
}

void write_paper(std::ostream& out, Format format, const PaperRecord& paper, bool is_first) {
  Json fields{{"id", paper.id},
              {"year", or_null(paper.year)},
              {"month", or_null(paper.month)},
              {"pmid", paper.pmid},
              {"doi", paper.doi},
              {"title", paper.title},
              {"abstract", paper.abstract},
              {"terms", paper.terms},
              {"term_ids", paper.term_ids},
              {"left_out", paper.left_out.empty() ? Json() : Json(paper.left_out)}};
  if (format == Format::kJson) {
    Json& mentions = fields["mentions"] = Json::array();
    for (const TermMention& each : paper.mentions) {
      mentions.push_back({{"term", paper.terms[each.term]},
                          {"field", each.in_title ? "title" : "abstract"},
                          {"start", each.start},
                          {"end", each.end},
                          {"text", each.text}});
    }
    out << compact(fields) << '\n';
    return;
  }
  if (is_first) write_header(out, format, keys_of(fields));
  write_row(out, format, keys_of(fields), fields);
}

void write_fetch(std::ostream& out, Format format, const std::vector<FetchedQuery>& queries) {
  Json rows = Json::array();
  for (const FetchedQuery& each : queries) {
    rows.push_back({{"query", each.query},
                    {"matches", each.matches},
                    {"wanted", each.wanted},
                    {"already_there", each.already_there},
                    {"fetched", each.fetched},
                    {"missing", each.missing}});
  }
  write_rows(out, format, keys_of(rows[0]), rows);
}

}  // namespace forelink::cli
