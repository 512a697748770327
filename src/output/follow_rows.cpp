#include "output/follow_rows.h"

#include "base/text.h"
#include "output/results.h"

namespace forelink {
namespace {

Fields change_fields(const ChangedPair& row, const Forecast& like) {
  // A pair that only PubMed links has no paper in the study.
  const bool is_linked = row.change <= Change::kLater && !row.paper_ids.empty();
  return Fields{{"change", kChangeNames[static_cast<std::size_t>(row.change)]}}
      .update(hypothesis_fields(row.now, like, false, false))
      .update({{"earlier_rank", row.earlier_rank},
               {"earlier_probability", row.earlier_probability},
               {"shortlisted", row.is_shortlisted},
               {"linked_in", is_linked ? std::optional(year_of(*row.now.linked_in)) : std::nullopt},
               {"first_paper", is_linked ? std::optional(row.paper_ids[0]) : std::nullopt},
               {"new_papers", row.paper_ids},
               {"reason", row.reason},
               {"cited", rows_of(row.papers, paper_fields)}});
}

}  // namespace

Rows change_rows(const Changes& changes) {
  // The changes have columns of their own for what came true.
  const Forecast without_hindsight{changes.forecast.model, {}, {}, false, changes.forecast.has_background};
  return rows_of(changes.rows, change_fields, without_hindsight);
}

Fields changes_fields(const Changes& changes, Wording wording) {
  const Rows rows = change_rows(changes);
  return {{"changes", rows},
          {"columns", rows.blank.names()},
          {"summary", describe_changes(changes)},
          {"heading", describe_heading(changes.forecast, wording)},
          {"check", check_fields(changes.forecast)},
          {"model", model_fields(changes.forecast.model)},
          {"earlier_model", model_fields(changes.earlier)},
          {"earlier_rows", changes.earlier_rows},
          {"came_true", changes.came_true},
          {"new_papers", changes.new_papers},
          {"updated_at", changes.updated_at}};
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
                 {"models", rows_of(update.models, model_fields)}});
  return fields;
}

Fields mark_fields(const MarkedPair& pair, bool with_link) {
  return {{"term_a", pair.term_a},
          {"term_b", pair.term_b},
          {"mark", kMarkNames[static_cast<std::size_t>(pair.mark)]},
          {"note", pair.note},
          {"relation", null_if_empty(pair.relation)},
          {"pubmed", pubmed_search(pair.term_a, pair.term_b), with_link}};
}

Fields query_fields(const FollowedQuery& followed) {
  std::vector<std::string> neighbors;
  for (const std::string& line : split(followed.neighbor_list, '\n')) {
    if (!line.starts_with('#'))
      neighbors.emplace_back(trim(std::string_view(line).substr(0, line.find('#'))));
  }
  return {{"query", followed.query}, {"budget", followed.budget}, {"neighbors", neighbors}};
}

void write_changes(std::ostream& out, Format format, const Changes& changes) {
  if (format == Format::kTable && changes.rows.empty()) return;
  const auto for_people =
      split("change rank earlier_rank term_a term_b probability shortlisted linked_in new_papers", ' ');
  const Rows rows = change_rows(changes);
  write_rows(out, format, format == Format::kTable ? for_people : rows.blank.names(), rows.json);
}

}  // namespace forelink
