#include "output/tables.h"

#include "base/text.h"
#include "forelink/report.h"

namespace forelink {

void write_study(std::ostream& out, Format format, const StudyInfo& study) {
  const Json fields = study_fields(study);
  write_fields(out, format, fields);
  if (format != Format::kTable) return;
  Json relations = Json::array();
  for (const auto& [relation, count] : study.relations)
    relations.push_back({{"relation", relation}, {"statements", count}});
  if (!relations.empty()) write_rows(out << '\n', format, keys_of(relations[0]), relations);
  out << '\n';
  if (study.models.empty()) {
    out << "No model has been trained.\n";
  } else {
    write_rows(out, format, model_fields({}).names(), fields["models"]);
  }
}

void write_ingest(std::ostream& out, Format format, const IngestSummary& summary, const StudyInfo& study) {
  if (format == Format::kTable) {
    for (const auto& line : describe_ingest(summary, study)) out << line << '\n';
    return;
  }
  write_fields(out, format, ingest_fields(summary).update(study_fields(study)));
}

void write_model(std::ostream& out, Format format, const ModelInfo& model) {
  if (format == Format::kTable) {
    out << printable(describe_model(model)) << '\n';
  } else {
    write_fields(out, format, model_fields(model));
  }
}

void write_paper(std::ostream& out, Format format, const PaperRecord& paper, bool is_first) {
  const RecordJoin join = paper.join.value_or(RecordJoin());
  Json fields = Fields{{"id", paper.id},
                       {"year", paper.year},
                       {"month", paper.month},
                       {"pmid", paper.pmid},
                       {"doi", paper.doi},
                       {"title", paper.title},
                       {"abstract", paper.abstract},
                       {"terms", paper.terms},
                       {"term_ids", paper.term_ids},
                       {"left_out", null_if_empty(paper.left_out)},
                       {"same_as", null_unless(join.same_as > 0, join.same_as), paper.join.has_value()},
                       {"joined_by", null_unless(join.same_as > 0, join.joined_by), paper.join.has_value()}};
  if (format == Format::kJson) {
    Json& mentions = fields["mentions"] = Json::array();
    for (const TermMention& each : paper.mentions) {
      mentions.push_back({{"term", paper.terms[each.term]},
                          {"field", each.in_title ? "title" : "abstract"},
                          {"start", each.start},
                          {"end", each.end},
                          {"text", each.text}});
    }
    for (const auto& [subject, relation, object] : paper.statements)
      fields["statements"].push_back({{"subject", subject}, {"relation", relation}, {"object", object}});
    out << compact(fields) << '\n';
    return;
  }
  if (is_first) write_header(out, format, keys_of(fields));
  write_row(out, format, keys_of(fields), fields);
}

}  // namespace forelink
