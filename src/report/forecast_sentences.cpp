#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "forelink/report.h"
#include "report/relation_sentences.h"

namespace forelink {
namespace {

/// These name what each `Filter` leaves out, in its order.
constexpr std::array<std::string_view, kFilterNames.size()> kOmitted{
    "check tag",
    "generic term",
    "hub",
    "pair of near-synonyms",
    "pair of a term and its ancestor",
    "pair of siblings",
    "pair of a drug and its class, a classmate or what the class is known for",
    "pair of a term with three rows already",
    "pair already linked through narrower terms",
    "thinly studied term",
    "pair of a story with five rows already",
    "pair already linked in the background",
    "pair that you dismissed",
    "pair that you marked as known",
    "term outside the topic's field",
    "pair that PubMed already links",
    "pair of terms so common that PubMed almost surely links them"};

/// Says whether the pair is unlinked, and does not let that pass for "never named together".
std::string describe_standing(const Explanation& explanation) {
  const ModelInfo& model = explanation.model;
  const std::string cutoff = format_cutoff(model.until);
  const auto& misses = explanation.near_misses;
  if (misses.empty() || misses[0].kind == "sibling")
    return fmt::format("The pair is {} up to {}; other papers may already link it.", describe_novelty(model),
                       cutoff);
  const Evidence& closest = misses[0].evidence;
  const bool is_one = closest.papers == 1;
  return fmt::format(
      "The pair may not be new: {} up to {}, the first from {}, {}. The model does not count that as a link.",
      counted(closest.papers, "paper"), cutoff, closest.first_year,
      misses[0].kind == "text"
          ? fmt::format("already {} both terms", is_one ? "names" : "name")
          : fmt::format("already {} it through a narrower term", is_one ? "links" : "link"));
}

std::string range_of(std::size_t from, std::size_t to) {
  return from == to ? counted(to, "paper") : fmt::format("{} to {} papers", grouped(from), grouped(to));
}

std::string describe_placement(const Placement& placement) {
  if (placement.similar.empty())
    return fmt::format("{} has no similar term to borrow links from.", placement.term);
  std::vector<std::string> names;
  for (const auto& [name, similarity] : placement.similar)
    names.push_back(similarity ? fmt::format("{} (similarity {:.2f})", name, *similarity)
                               : name + " (named as related)");
  return fmt::format("{} borrows the links of similar terms, above all {}.", placement.term,
                     join(names, "; "));
}

std::vector<std::string> describe_new_pair(const Explanation& explanation) {
  const Hypothesis& row = explanation.hypothesis;
  const ModelInfo& model = explanation.model;
  std::vector lines{
      fmt::format(
          "If {} studied in {}, the probability of a link, whether as cure, as harm or in passing, is {}.",
          explanation.a.papers + explanation.b.papers == 0 ? "both new terms are" : "the new term is",
          describe_window(model.until, model.horizon), percent(row.probability.value_or(0))),
      describe_rank(explanation)};
  std::ranges::transform(explanation.placements, std::back_inserter(lines), describe_placement);
  if (explanation.placements.empty())
    lines.push_back(fmt::format("The {} model placed it by its text.", model.name));
  if (explanation.looks_back)
    lines.push_back(fmt::format("By this study's later papers: {}.", describe_outcome(row)));
  return lines;
}

}  // namespace

std::string describe_rank(const Explanation& explanation) {
  const Hypothesis& row = explanation.hypothesis;
  return fmt::format("Its rank is {} among the {} of {}{}.", grouped(explanation.rank_for_a),
                     counted(explanation.candidates_for_a, "candidate"), row.term_a,
                     row.rank
                         ? fmt::format(", and {}{} among all {}", explanation.rank_is_exact ? "" : "about ",
                                       grouped(*row.rank), grouped(explanation.candidates))
                         : "");
}

std::string describe_novelty(const ModelInfo& model) {
  if (!model.relation.empty()) return fmt::format("not stated in these {}", counted(model.papers, "source"));
  return fmt::format("not linked{} in these {}",
                     model.min_papers > 1 ? fmt::format(" by {} or more papers", model.min_papers) : "",
                     counted(model.papers, "paper"));
}

std::vector<std::string> describe_forecast(const ModelInfo& model) {
  if (!model.relation.empty()) return describe_relation_forecast(model);
  std::vector lines{
      fmt::format("Each pair is {} up to {}.", describe_novelty(model), format_cutoff(model.until)),
      fmt::format(
          "The probability, by the {} model, is that of {} in {}, whether as cure, as harm or in passing.",
          model.name,
          model.min_papers > 1 ? "reaching " + counted(model.min_papers, "co-mention") : "a co-mention",
          describe_window(model.until, model.horizon))};
  lines[0] += describe_baseline(model);
  if (model.expected_papers > 0) {
    lines.push_back(fmt::format(
        "It assumes that the field adds {} with two terms or more in that time; more would raise it.",
        counted(model.expected_papers, "paper")));
  }
  return lines;
}

std::vector<std::string> describe_new_terms(const Forecast& forecast) {
  std::vector<std::string> lines;
  if (forecast.placements.empty()) return lines;
  std::ranges::transform(forecast.placements, std::back_inserter(lines), describe_placement);
  lines.emplace_back(
      "A new term's probabilities assume that it is studied in that time, about as much as earlier new terms "
      "were.");
  if (const auto& record = forecast.new_term_record) {
    lines.push_back(fmt::format(
        "Track record of new terms: for {} first linked in {}, placed by description alone, {} "
        "of their {} came true "
        "({}), against {} of the best-linked partners.",
        counted(record->terms, "term"), describe_window(record->until, record->horizon),
        grouped(record->came_true), counted(record->listed, "best forecast"),
        percent(record->came_true, record->listed), percent(record->by_popularity, record->listed)));
  }
  return lines;
}

std::string describe_omission(const Omission& omission) {
  std::string noun(kOmitted[static_cast<std::size_t>(omission.filter)]);
  const std::size_t count = omission.count - omission.generic_pairs;
  if (count != 1) noun.insert(noun.starts_with("pair") || noun.starts_with("term") ? 4 : noun.size(), "s");
  if (omission.generic_pairs > 0) noun += " and " + counted(omission.generic_pairs, "generic pair");
  return fmt::format("{} {} ({}{})", grouped(count), noun, join(omission.examples, "; "),
                     omission.count > omission.examples.size() ? "; ..." : "");
}

std::optional<std::string> describe_hindsight(const Forecast& forecast) {
  if (!forecast.looks_back) return std::nullopt;
  const auto& rows = forecast.hypotheses;
  const auto hits = std::ranges::count_if(rows, [](const Hypothesis& row) { return row.came_true == true; });
  const auto linked =
      std::ranges::count_if(rows, [](const Hypothesis& row) { return row.linked_in.has_value(); });
  const bool is_open =
      std::ranges::any_of(rows, [](const Hypothesis& row) { return row.probability && !row.came_true; });
  return fmt::format("By this study's later papers, {} of {} came true in {}{}.", hits,
                     counted(rows.size(), "row"),
                     describe_window(forecast.model.until, forecast.model.horizon),
                     is_open ? ", which they do not cover to its end"
                             : fmt::format(", and {} more afterwards", linked - hits));
}

std::string describe_outcome(const Hypothesis& row, std::string_view relation) {
  const std::string linked = relation.empty() ? "linked" : "stated";
  if (!row.linked_in) return fmt::format("not {} {}", linked, row.came_true ? "since" : "so far");
  return fmt::format("{} in {}", row.came_true == true ? "came true" : linked + " only",
                     year_of(*row.linked_in));
}

std::string describe_track_record(const TrackRecord& record) {
  return fmt::format(
      "Made the same way from the papers up to {}, {} of the top {} came true in {}, against {} of pairs "
      "picked at random.{}",
      format_cutoff(record.until), grouped(record.came_true), counted(record.listed, "forecast"),
      describe_window(record.until, record.horizon), percent(record.base_rate),
      record.has_trials ? fmt::format(" {}", kTrialsCaveat) : "");
}

std::string describe_no_record(const ShortHistory& cause, Wording wording) {
  return message("There is no track record for this forecast: {}", cause.message()).text(wording);
}

std::string describe_term_record(const TermRecord& record) {
  return fmt::format(
      "Track record of terms with about as many papers ({}): for {} that had {} by {}, {} of {} came true in "
      "{} ({}){}.",
      grouped(record.papers), counted(record.terms, "term"),
      range_of(record.fewest_papers, record.most_papers), format_cutoff(record.until),
      grouped(record.came_true), counted(record.listed, "such forecast"),
      describe_window(record.until, record.horizon),
      percent(record.came_true, std::max<std::size_t>(record.listed, 1)),
      record.by_model ? "" : ", as ranked by the untrained walk");
}

std::vector<std::string> describe_pair(const Explanation& explanation) {
  const Hypothesis& row = explanation.hypothesis;
  const ModelInfo& model = explanation.model;
  if (!model.relation.empty()) return describe_relation_pair(explanation);
  if (!row.probability)
    return {fmt::format("The pair was {}, so the {} model has nothing to forecast.", row.note, model.name)};
  if (explanation.a.papers == 0 || explanation.b.papers == 0) return describe_new_pair(explanation);
  std::vector<std::string> lines{
      describe_standing(explanation),
      fmt::format("By the {} model, the probability of a link in {}, whether as cure, as harm or in passing, "
                  "is {}: {:.1f} "
                  "times what the terms' popularity alone predicts.",
                  model.name, describe_window(model.until, model.horizon), percent(*row.probability),
                  row.surprise.value_or(1)),
      describe_rank(explanation)};
  lines.back() += describe_baseline(explanation.model);
  if (const auto& likely = row.likely_as) {
    lines.push_back(fmt::format(
        "If a relation is stated, {} will most likely be reported to {} {}; {} of such guesses were right.",
        likely->subject, verb_of(likely->relation), likely->subject == row.term_a ? row.term_b : row.term_a,
        percent(likely->right)));
  }
  if (explanation.looks_back)
    lines.push_back(fmt::format("By this study's later papers: {}.", describe_outcome(row)));
  return lines;
}

std::string describe_background(const Hypothesis& row) {
  if (!row.background_papers) return "the background lacks one of the terms";
  if (!row.background_year) return "nor in the background";
  return fmt::format("in the background: {} since {}", counted(*row.background_papers, "paper"),
                     *row.background_year);
}

std::string describe_driver(const Driver& driver) {
  const double size = std::max(driver.factor, 1 / driver.factor);
  return fmt::format("{}: odds {} {:.{}f}", driver.name, driver.factor < 1 ? "divided by" : "times", size,
                     size < 10 ? 1 : 0);
}

}  // namespace forelink
