#include <algorithm>

#include "output/screen_rows.h"
#include "output/tables.h"

namespace forelink {
namespace {

Json label_fields(const LabelSummary& label) {
  Json fields{{"positives", label.positives},
              {"positive_share", label.positive_share},
              {"remaining", label.remaining},
              {"remaining_low", label.remaining_low},
              {"remaining_high", label.remaining_high},
              {"estimates", label.estimates},
              {"estimators_disagree", label.estimators_disagree},
              {"auc", label.auc},
              {"label_frequency", label.label_frequency},
              {"plain_label_frequency", label.plain_label_frequency},
              {"calibration", Json::array()}};
  for (const ScoreBin& bin : label.calibration) {
    fields["calibration"].push_back({{"score", bin.score},
                                     {"papers", bin.papers},
                                     {"labeled_share", bin.labeled_share},
                                     {"plain_model", bin.plain_model},
                                     {"labeling_model", bin.labeling_model}});
  }
  return fields;
}

}  // namespace

Json vote_rows(std::span<const ScreenDecision> decisions) {
  Json rows = Json::array();
  for (const auto& [reviewer, includes, note] : decisions)
    rows.push_back({{"reviewer", reviewer}, {"decision", includes ? "include" : "exclude"}, {"note", note}});
  return rows;
}

Json agreement_rows(std::span<const ReviewerAgreement> agreement) {
  Json rows = Json::array();
  for (const auto& [first, second, papers, agreed, kappa] : agreement) {
    rows.push_back({{"reviewers", Json::array({first, second})},
                    {"papers", papers},
                    {"agreed", agreed},
                    {"kappa", or_null(kappa)}});
  }
  return rows;
}

Json prisma_fields(const PrismaCounts& counts) {
  Json sources = Json::array();
  for (const auto& [file, records] : counts.sources)
    sources.push_back({{"file", file}, {"records", records}});
  return {{"sources", sources},
          {"identified", counts.identified},
          {"duplicates", counts.duplicates},
          {"already_known", counts.already_known},
          {"unreadable", counts.unreadable},
          {"screened", counts.screened},
          {"not_screened", counts.not_screened},
          {"excluded", counts.excluded},
          {"conflicts", counts.conflicts},
          {"included", counts.included},
          {"known_positives", counts.known_positives}};
}

Json stopping_fields(const StoppingTest& test) {
  return {{"screened", test.screened},
          {"included", test.included},
          {"recall", test.recall},
          {"confidence", test.confidence},
          {"p_value", test.p_value},
          {"may_stop", test.may_stop},
          {"withheld", test.withheld.empty() ? Json() : Json(test.withheld)}};
}

Json screening_fields(const Screening& screening) {
  Json fields{{"unlabeled", screening.pile.size()},
              {"undecided", screening.undecided},
              {"negatives", screening.negatives},
              {"left_out", screening.left_out},
              {"estimator", screening.estimator},
              {"caveat", "The counts are estimates from a model, and are no rule for stopping a review."}};
  if (screening.labels[0].name.empty()) {
    fields.update(label_fields(screening.labels[0]));
    for (const auto& [key, recall] : {std::pair("0.5", 0.5), {"0.8", 0.8}, {"0.9", 0.9}, {"0.95", 0.95}}) {
      const auto above =
          std::ranges::lower_bound(screening.rows, recall, {}, &ScreenedPaper::expected_recall) -
          screening.rows.begin();
      fields["depth_for_expected_recall"][key] =
          std::min(static_cast<std::size_t>(above) + 1, screening.rows.size());
    }
  } else {
    double none = 1;
    for (const LabelSummary& label : screening.labels) {
      fields["labels"][label.name] = label_fields(label);
      none *= 1 - label.positive_share;
    }
    fields["positive_share"] = 1 - none;
  }
  fields["prisma"] = prisma_fields(screening.prisma);
  if (!screening.stopping) return fields;
  fields["stopping"] = stopping_fields(*screening.stopping);
  fields["kappa"] = screening.agreement.empty() ? Json() : or_null(screening.agreement[0].kappa);
  fields["agreement"] = agreement_rows(screening.agreement);
  fields["conflicts"] = Json::array();
  for (const std::size_t paper : screening.screened) {
    const PileEntry& entry = screening.entries[paper];
    if (entry.verdict != ScreenVerdict::kConflict) continue;
    fields["conflicts"].push_back({{"id", screening.pile[paper].id},
                                   {"key", entry.key},
                                   {"title", screening.pile[paper].title},
                                   {"decisions", vote_rows(entry.decisions)}});
  }
  return fields;
}

void write_screening_summary(std::ostream& out, const Screening& screening) {
  write_fields(out, Format::kJson, screening_fields(screening));
}

}  // namespace forelink
