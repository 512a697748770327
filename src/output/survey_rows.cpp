#include "output/survey_rows.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "forelink/report.h"
#include "output/results.h"

namespace forelink {
namespace {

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
  section("Best leads\n" + describe_heading(profile.leads), "leads",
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
    rows.back()["probability"] = Cell(lead.probability).value;
  }
  return rows;
}

Fields trend_fields(const Trend& trend, std::size_t rank, const std::string& method) {
  const auto& [term, recent_papers, earlier_share, share, forecast_share] = trend;
  return {{"rank", rank},
          {"term", term.name},
          {"id", term.id},
          {"kinds", term.kinds},
          {"papers", term.papers},
          {"recent_papers", recent_papers},
          {"share", share},
          {"forecast_share", forecast_share},
          {"gain", forecast_share - share},
          {"recent_growth", share - earlier_share},
          {"method", method},
          {"papers_by_year", counts_by_year(term.papers_by_year)}};
}

Fields trend_score_fields(const TrendScore& score, const TrendRecord& record, Span horizon) {
  return {{"method", score.method},
          {"until", format_cutoff(record.until)},
          {"window", describe_window(record.until, horizon)},
          {"listed", record.listed},
          {"hits", score.hits},
          {"gained", score.gained},
          {"mean_gain", score.mean_gain}};
}

Rows trend_record_rows(const Trends& trends) {
  Rows rows{trend_score_fields({}, {}, {})};
  for (const TrendRecord& record : trends.record) {
    for (const TrendScore& score : {record.model, record.baseline})
      rows.json.emplace_back(trend_score_fields(score, record, trends.horizon));
  }
  return rows;
}

}  // namespace

Fields partner_fields(const Partner& partner) {
  const auto& [name, id, papers, first_year, last_year] = partner;
  return {
      {"term", name}, {"id", id}, {"papers", papers}, {"first_year", first_year}, {"last_year", last_year}};
}

Fields similar_term_fields(const SimilarTerm& term) {
  return {{"term", term.name}, {"similarity", term.similarity}};
}

Fields profile_fields(const Profile& profile, Wording wording) {
  return term_fields(profile.term)
      .update({{"strongest_partners", rows_of(profile.strongest, partner_fields)},
               {"newest_partners", rows_of(profile.newest, partner_fields)},
               {"similar_terms", rows_of(profile.similar, similar_term_fields)},
               {"statements", rows_of(profile.statements, stated_fields)},
               {"leads", hypothesis_rows(profile.leads)},
               {"heading", describe_heading(profile.leads, wording)},
               {"model", model_fields(profile.leads.model)},
               {"warnings", texts_of(profile.leads.warnings, wording)}});
}

Rows trend_rows(const Trends& trends) {
  Rows rows{trend_fields({}, 0, "")};
  for (const Trend& each : trends.rows)
    rows.json.emplace_back(trend_fields(each, rows.json.size() + 1, trends.method));
  return rows;
}

Fields trends_fields(const Trends& trends) {
  return {{"trends", trend_rows(trends)},
          {"method", trends.method},
          {"track_record", trend_record_rows(trends)},
          {"until", format_cutoff(trends.until)},
          {"horizon", format_span(trends.horizon)},
          {"window", describe_window(trends.until, trends.horizon)},
          {"summary", describe_trends(trends)}};
}

Fields map_point_fields(const MapPoint& point) {
  const auto rounded = [](float place) { return std::round(1e4 * place) / 1e4; };
  return {{"term", point.name},         {"kinds", point.kinds},  {"papers", point.papers},
          {"x", rounded(point.x)},      {"y", rounded(point.y)}, {"region", point.region},
          {"generic", point.is_generic}};
}

void write_profile(std::ostream& out, Format format, const Profile& profile) {
  if (format == Format::kTable) return write_profile_for_people(out, profile);
  if (format == Format::kJson) return write_fields(out, format, profile_fields(profile));
  const Json rows = profile_entries(profile);
  write_rows(out, format, keys_of(rows[0]), rows);
}

void write_trends(std::ostream& out, Format format, const Trends& trends) {
  if (format != Format::kTable) return write_all(out, format, trend_rows(trends));
  write_rows(out, format, split("rank term recent_papers share forecast_share gain recent_growth", ' '),
             trend_rows(trends));
  if (!trends.record.empty()) write_trend_record(out << "\nTrack record\n", format, trends);
}

void write_trend_record(std::ostream& out, Format format, const Trends& trends) {
  write_all(out, format, trend_record_rows(trends));
}

}  // namespace forelink
