#include "report/relation_sentences.h"

#include <fmt/format.h>

#include "base/text.h"
#include "forelink/report.h"
#include "terms/relation_names.h"

namespace forelink {

std::string verb_of(std::string_view relation) {
  return relation_verb(relation);
}

std::string describe_claim(const ModelInfo& model, const Hypothesis& row) {
  const bool is_stated = row.linked_in || row.note.starts_with("already");
  if (model.relation.empty() || !(row.probability || is_stated)) return row.term_a + " ~ " + row.term_b;
  return fmt::format("{} {} reported to {} {}", row.term_a, row.probability ? "will be" : "was",
                     verb_of(model.relation), row.term_b);
}

std::string describe_stated(const Stated& stated) {
  return fmt::format("{} was reported to {} {}", stated.subject, verb_of(stated.relation), stated.object);
}

std::string describe_source(const StatementSource& source) {
  return std::to_string(source.year) + (source.name.empty() ? "" : ", " + source.name);
}

std::string describe_path(const TypedPath& path, const Hypothesis& row) {
  const std::string first = describe_stated(path.steps.at(0));
  if (path.kind == "chain") return first + "; " + describe_stated(path.steps.at(1));
  const bool of_subject = path.kind.ends_with("subject");
  std::string noun = of_subject ? "object" : "subject";
  // "anatomy" and the like have no plural.
  if (!path.shared_kind.empty())
    noun = path.shared_kind +
           (path.shared_kind.ends_with('y') || path.shared_kind.ends_with('s') ? " term" : "");
  std::vector<std::string> likeness;
  if (path.kind.starts_with("related")) likeness.emplace_back("are near each other in the vocabulary");
  if (path.shared > 0) likeness.push_back("share " + counted(path.shared, noun));
  return fmt::format("{}; {} and {} {}", first, path.through, of_subject ? row.term_a : row.term_b,
                     join(likeness, ", and "));
}

std::string describe_likely_record(const LikelyRecord& record) {
  return fmt::format(
      "likely_as is the relation that a pair would most likely be reported in, if in any. Of {} that were "
      "unlinked in {} and "
      "had a statement in {}, it was right for {}; always guessing '{}' was right for {}.{}",
      counted(record.pairs, "pair"), format_cutoff(record.until),
      describe_window(record.until, record.horizon), percent(record.right, record.pairs), record.commonest,
      percent(record.commonest_right, record.pairs),
      record.beats_commonest() ? "" : " Since it did no better, it is left empty.");
}

std::vector<std::string> describe_relation_forecast(const ModelInfo& model) {
  return {fmt::format("Each row forecasts that its first term will be reported to {} its second, for the "
                      "first time, in {}. It "
                      "does not say that the report will be right.{}",
                      verb_of(model.relation), describe_window(model.until, model.horizon),
                      describe_baseline(model)),
          fmt::format("None is {} up to {}; other sources may already state it.",
                      describe_novelty(model).substr(4), format_cutoff(model.until)),
          fmt::format("The probabilities assume {} of '{}' in that time; more would raise them.",
                      counted(model.expected_papers, "statement"), model.relation)};
}

std::vector<std::string> describe_relation_pair(const Explanation& explanation) {
  const Hypothesis& row = explanation.hypothesis;
  const ModelInfo& model = explanation.model;
  if (!row.probability) return {fmt::format("This was {}, so there is nothing to forecast.", row.note)};
  std::vector lines{
      fmt::format("This is {} up to {}; other sources may already state it.", describe_novelty(model),
                  format_cutoff(model.until)),
      fmt::format(
          "The probability that {} in {} is {}: {:.1f} times what the terms' popularity alone predicts.",
          describe_claim(model, row), describe_window(model.until, model.horizon), percent(*row.probability),
          row.surprise.value_or(1)),
      describe_rank(explanation)};
  lines.back() += describe_baseline(model);
  for (const Stated& each : explanation.statements) {
    if (each.is_contrary)
      lines.push_back(fmt::format("To the contrary, {} in {}.", describe_stated(each),
                                  counted(each.statements, "source")));
  }
  if (explanation.looks_back)
    lines.push_back(fmt::format("By this study's later papers: {}.", describe_outcome(row, model.relation)));
  return lines;
}

std::string describe_relation_model(const ModelInfo& model) {
  return fmt::format(
      "Trained the model of '{}' on {}; up to {}, {} the relation. Its probabilities assume {} in {}.{}",
      model.relation, counted(model.examples, "past new pair"), format_cutoff(model.until),
      counted(model.links, "pair") + (model.links == 1 ? " has" : " have"),
      counted(model.expected_papers, "statement"), describe_window(model.until, model.horizon),
      describe_baseline(model));
}

}  // namespace forelink
