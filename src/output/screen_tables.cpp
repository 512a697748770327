#include <algorithm>

#include "output/screen_rows.h"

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

Fields vote_fields(const ScreenDecision& vote) {
  return {
      {"reviewer", vote.reviewer}, {"decision", vote.includes ? "include" : "exclude"}, {"note", vote.note}};
}

Fields agreement_fields(const ReviewerAgreement& agreement) {
  const auto& [first, second, papers, agreed, kappa] = agreement;
  return {
      {"reviewers", std::vector{first, second}}, {"papers", papers}, {"agreed", agreed}, {"kappa", kappa}};
}

Fields prisma_fields(const PrismaCounts& counts) {
  const auto source_fields = [](const auto& source) {
    const auto& [file, records] = source;
    return Fields{{"file", file}, {"records", records}};
  };
  return {{"sources", rows_of(counts.sources, source_fields)},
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

Fields stopping_fields(const StoppingTest& test) {
  return {{"screened", test.screened},
          {"included", test.included},
          {"recall", test.recall},
          {"confidence", test.confidence},
          {"p_value", test.p_value},
          {"may_stop", test.may_stop},
          {"withheld", null_if_empty(test.withheld)}};
}

Fields review_paper_fields(const ReviewPaper& shown) {
  Fields fields =
      screened_paper_fields(shown.paper).update({{"id", shown.paper.id}, {"key", shown.entry.key}});
  for (const auto* name : {"authors", "journal", "keywords"}) {
    std::vector<std::string> values;
    for (const RecordField& field : shown.entry.fields) {
      if (field.name == name) values.push_back(field.value);
    }
    fields.update({{name, values}});
  }
  // A second opinion is blind, so only a conflict shows who decided what.
  const auto votes =
      shown.entry.verdict == ScreenVerdict::kConflict ? shown.entry.decisions : std::vector<ScreenDecision>();
  return fields.update({{"probability", shown.probability},
                        {"words", shown.words},
                        {"decisions", rows_of(votes, vote_fields)}});
}

Fields conflict_fields(const ReviewPaper& shown) {
  return {{"key", shown.entry.key}, {"id", shown.paper.id}, {"title", shown.paper.title}};
}

}  // namespace

Fields review_fields(const ReviewState& state) {
  return {
      {"paper", null_unless(state.next.has_value(), review_paper_fields(state.next.value_or(ReviewPaper())))},
      {"prisma", prisma_fields(state.counts)},
      {"stopping", stopping_fields(state.stopping)},
      {"remaining", state.remaining},
      {"remaining_low", state.remaining_low},
      {"remaining_high", state.remaining_high},
      {"finds", state.finds},
      {"agreement", rows_of(state.agreement, agreement_fields)},
      {"conflicts", rows_of(state.conflicts, conflict_fields)},
      {"can_undo", state.can_undo},
      {"is_learning", state.is_learning}};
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
  fields["kappa"] = screening.agreement.empty() ? Json() : Cell(screening.agreement[0].kappa).value;
  fields["agreement"] = rows_of(screening.agreement, agreement_fields);
  fields["conflicts"] = Json::array();
  for (const std::size_t paper : screening.screened) {
    const PileEntry& entry = screening.entries[paper];
    if (entry.verdict != ScreenVerdict::kConflict) continue;
    fields["conflicts"].push_back({{"id", screening.pile[paper].id},
                                   {"key", entry.key},
                                   {"title", screening.pile[paper].title},
                                   {"decisions", rows_of(entry.decisions, vote_fields)}});
  }
  return fields;
}

}  // namespace forelink
