#include "output/follow_rows.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "output/results.h"

namespace forelink {
namespace {

/// `like` says which of a forecast's columns there are.
Json change_fields(const ChangedPair& row, const Forecast& like) {
  Json fields{{"change", kChangeNames[static_cast<std::size_t>(row.change)]}};
  fields.update(hypothesis_fields(row.now, like));
  const bool is_linked = row.change <= Change::kLater;
  fields.update({{"earlier_rank", or_null(row.earlier_rank)},
                 {"earlier_probability", or_null(row.earlier_probability)},
                 {"shortlisted", row.is_shortlisted},
                 {"linked_in", is_linked ? Json(year_of(*row.now.linked_in)) : Json()},
                 {"first_paper", is_linked ? Json(row.paper_ids[0]) : Json()},
                 {"new_papers", row.paper_ids},
                 {"reason", row.reason}});
  return fields;
}

/// The changes have columns of their own for what came true.
Forecast without_hindsight(const Forecast& forecast) {
  return {forecast.model, {}, {}, false, forecast.has_background};
}

Json change_rows(const Changes& changes) {
  const Forecast like = without_hindsight(changes.forecast);
  Json rows = Json::array();
  for (const ChangedPair& row : changes.rows) {
    rows.push_back(change_fields(row, like));
    Json& cited = rows.back()["cited"] = Json::array();
    for (const CitedPaper& paper : row.papers) cited.push_back(paper_fields(paper));
  }
  return rows;
}

std::vector<std::string> change_columns(const Changes& changes) {
  return keys_of(change_fields({}, without_hindsight(changes.forecast)));
}

}  // namespace

Json changes_fields(const Changes& changes) {
  return {{"changes", change_rows(changes)},
          {"columns", change_columns(changes)},
          {"summary", describe_changes(changes)},
          {"model", model_fields(changes.forecast.model)},
          {"earlier_model", model_fields(changes.earlier)},
          {"earlier_rows", changes.earlier_rows},
          {"came_true", changes.came_true},
          {"new_papers", changes.new_papers},
          {"updated_at", or_null(changes.updated_at)}};
}

Json update_fields(const Update& update) {
  Json fields = ingest_fields(update.ingest);
  fields.erase("stale_models");
  std::size_t fetched = 0;
  std::size_t revised = 0;
  for (const FetchedQuery& each : update.fetched) {
    fetched += each.fetched;
    revised += each.revised;
  }
  fields.update({{"fetched", fetched},
                 {"revised", revised},
                 {"summary", describe_update(update)},
                 {"models", Json::array()}});
  for (const ModelInfo& model : update.models) fields["models"].push_back(model_fields(model));
  return fields;
}

Json mark_rows(const std::vector<MarkedPair>& pairs) {
  Json rows = Json::array();
  for (const auto& [a, b, mark, note, relation] : pairs)
    rows.push_back({{"term_a", a},
                    {"term_b", b},
                    {"mark", kMarkNames[static_cast<std::size_t>(mark)]},
                    {"note", note},
                    {"relation", relation.empty() ? Json() : Json(relation)}});
  return rows;
}

Json query_rows(const std::vector<FollowedQuery>& queries) {
  Json rows = Json::array();
  for (const auto& [query, budget, list, day] : queries) {
    std::vector<std::string> neighbors;
    for (const std::string& line : split(list, '\n')) {
      if (!line.starts_with('#'))
        neighbors.emplace_back(trim(std::string_view(line).substr(0, line.find('#'))));
    }
    rows.push_back({{"query", query}, {"budget", or_null(budget)}, {"neighbors", neighbors}});
  }
  return rows;
}

void write_changes(std::ostream& out, Format format, const Changes& changes) {
  if (format == Format::kTable && changes.rows.empty()) return;
  const auto for_people =
      split("change rank earlier_rank term_a term_b probability shortlisted linked_in new_papers", ' ');
  write_rows(out, format, format == Format::kTable ? for_people : change_columns(changes),
             change_rows(changes));
}

void write_marks(std::ostream& out, Format format, const std::vector<MarkedPair>& pairs) {
  write_rows(out, format, {"term_a", "term_b", "mark", "note", "relation"}, mark_rows(pairs));
}

void write_queries(std::ostream& out, Format format, const std::vector<FollowedQuery>& queries) {
  write_rows(out, format, {"query", "budget", "neighbors"}, query_rows(queries));
}

}  // namespace forelink
