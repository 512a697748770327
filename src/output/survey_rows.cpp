#include "output/survey_rows.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "output/results.h"

namespace forelink {
namespace {

Json partner_rows(const std::vector<Partner>& partners) {
  Json rows = Json::array();
  for (const auto& [name, id, papers, first_year, last_year] : partners)
    rows.push_back({{"term", name},
                    {"id", id},
                    {"papers", papers},
                    {"first_year", first_year},
                    {"last_year", last_year}});
  return rows;
}

void write_profile_for_people(std::ostream& out, const Profile& profile) {
  const Json fields = profile_fields(profile);
  Json head = term_fields(profile.term);
  std::vector<std::string> years;
  for (const auto& [year, papers] : profile.term.papers_by_year)
    years.push_back(fmt::format("{}: {}", year, papers));
  head["papers_by_year"] = years;
  head["up_to"] = format_cutoff(profile.leads.model.until);
  for (const auto* name : {"id", "description"}) {
    if (head[name].get<std::string>().empty()) head.erase(name);
  }
  write_fields(out, Format::kTable, head);
  const auto section = [&](std::string_view title, const char* list, std::string_view columns) {
    if (fields[list].empty()) return;
    out << '\n' << title << '\n';
    write_rows(out, Format::kTable, split(columns, ' '), fields[list]);
  };
  section("Strongest partners", "strongest_partners", "term papers first_year last_year");
  section("Newest partners", "newest_partners", "term papers first_year");
  section("Statements", "statements", "subject relation object statements first_year");
  section("Similar terms", "similar_terms", "term similarity");
  section("Best leads", "leads",
          profile.leads.model.relation.empty() ? "rank term_b probability bridges"
                                               : "rank forecast probability bridges");
}

Json profile_entries(const Profile& profile) {
  const Json fields = profile_fields(profile);
  const Json blank{{"section", ""},        {"term", profile.term.name}, {"id", nullptr},
                   {"year", nullptr},      {"papers", nullptr},         {"first_year", nullptr},
                   {"last_year", nullptr}, {"similarity", nullptr},     {"probability", nullptr},
                   {"relation", nullptr},  {"object", nullptr}};
  Json rows = Json::array();
  const auto add = [&](std::string_view section, const Json& own) {
    rows.push_back(blank);
    rows.back().update(own);
    rows.back()["section"] = section;
  };
  add("term", {{"id", profile.term.id}, {"papers", profile.term.papers}});
  for (const std::string& spelling : profile.term.spellings) add("spellings", {{"term", spelling}});
  for (const std::string& kind : profile.term.kinds) add("kinds", {{"term", kind}});
  for (const auto& [year, papers] : profile.term.papers_by_year)
    add("papers_by_year", {{"year", year}, {"papers", papers}});
  for (const auto* list : {"strongest_partners", "newest_partners", "similar_terms"}) {
    for (const Json& entry : fields[list]) add(list, entry);
  }
  for (const Json& each : fields["statements"]) {
    add("statements", {{"term", each["subject"]},
                       {"relation", each["relation"]},
                       {"object", each["object"]},
                       {"papers", each["statements"]},
                       {"first_year", each["first_year"]}});
  }
  const std::string& relation = profile.leads.model.relation;
  for (const Hypothesis& lead : profile.leads.hypotheses) {
    add("leads", relation.empty()
                     ? Json{{"term", lead.term_b}, {"id", lead.id_b}}
                     : Json{{"term", lead.term_a}, {"relation", relation}, {"object", lead.term_b}});
    rows.back()["probability"] = or_null(lead.probability);
  }
  return rows;
}

Json trend_rows(const Trends& trends) {
  Json rows = Json::array();
  for (const auto& [term, recent_papers, earlier_share, share, forecast_share] : trends.rows) {
    rows.push_back({{"rank", rows.size() + 1},
                    {"term", term.name},
                    {"id", term.id},
                    {"kinds", term.kinds},
                    {"papers", term.papers},
                    {"recent_papers", recent_papers},
                    {"share", share},
                    {"forecast_share", forecast_share},
                    {"gain", forecast_share - share},
                    {"recent_growth", share - earlier_share},
                    {"method", trends.method},
                    {"papers_by_year", term_fields(term)["papers_by_year"]}});
  }
  return rows;
}

Json trend_record_rows(const Trends& trends) {
  Json rows = Json::array();
  for (const TrendRecord& record : trends.record) {
    for (const auto& [method, hits, gained, mean_gain] : {record.model, record.baseline}) {
      rows.push_back({{"method", method},
                      {"until", format_cutoff(record.until)},
                      {"window", describe_window(record.until, trends.horizon)},
                      {"listed", record.listed},
                      {"hits", hits},
                      {"gained", gained},
                      {"mean_gain", mean_gain}});
    }
  }
  return rows;
}

}  // namespace

Json profile_fields(const Profile& profile, Wording wording) {
  Json fields = term_fields(profile.term);
  fields.update({{"strongest_partners", partner_rows(profile.strongest)},
                 {"newest_partners", partner_rows(profile.newest)},
                 {"similar_terms", Json::array()},
                 {"statements", Json::array()},
                 {"leads", Json::array()},
                 {"model", model_fields(profile.leads.model)},
                 {"warnings", texts_of(profile.leads.warnings, wording)}});
  for (const auto& [name, similarity] : profile.similar)
    fields["similar_terms"].push_back({{"term", name}, {"similarity", or_null(similarity)}});
  for (const Stated& each : profile.statements) fields["statements"].push_back(stated_fields(each));
  for (const Hypothesis& row : profile.leads.hypotheses)
    fields["leads"].push_back(hypothesis_fields(row, profile.leads));
  return fields;
}

Json trends_fields(const Trends& trends) {
  return {{"trends", trend_rows(trends)},
          {"method", trends.method},
          {"track_record", trend_record_rows(trends)},
          {"until", format_cutoff(trends.until)},
          {"horizon", format_span(trends.horizon)},
          {"window", describe_window(trends.until, trends.horizon)},
          {"summary", describe_trends(trends)}};
}

Json map_rows(const std::vector<MapPoint>& points) {
  const auto rounded = [](float place) { return std::round(1e4 * place) / 1e4; };
  Json rows = Json::array();
  for (const MapPoint& point : points) {
    Json row;
    row["term"] = point.name;
    row["kinds"] = point.kinds;
    row["papers"] = point.papers;
    row["x"] = rounded(point.x);
    row["y"] = rounded(point.y);
    row["region"] = point.region;
    row["generic"] = point.is_generic;
    rows.push_back(std::move(row));
  }
  return rows;
}

void write_profile(std::ostream& out, Format format, const Profile& profile) {
  if (format == Format::kTable) return write_profile_for_people(out, profile);
  if (format == Format::kJson) return write_fields(out, format, profile_fields(profile));
  const Json rows = profile_entries(profile);
  write_rows(out, format, keys_of(rows[0]), rows);
}

void write_trends(std::ostream& out, Format format, const Trends& trends) {
  if (format != Format::kTable) {
    return write_rows(
        out, format,
        split("rank term id kinds papers recent_papers share forecast_share gain recent_growth method", ' '),
        trend_rows(trends));
  }
  write_rows(out, format, split("rank term recent_papers share forecast_share gain recent_growth", ' '),
             trend_rows(trends));
  if (trends.record.empty()) return;
  out << "\nTrack record\n";
  write_trend_record(out, format, trends);
}

void write_trend_record(std::ostream& out, Format format, const Trends& trends) {
  write_rows(out, format, split("method until window listed hits gained mean_gain", ' '),
             trend_record_rows(trends));
}

void write_map(std::ostream& out, Format format, const std::vector<MapPoint>& points) {
  write_rows(out, format, split("term kinds papers x y region generic", ' '), map_rows(points));
}

}  // namespace forelink
