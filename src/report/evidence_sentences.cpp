#include "report/evidence_sentences.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "forelink/report.h"

namespace forelink {
namespace {

/// "2 trials, 1 review", the commonest first.
std::string describe_study_types(const std::map<std::string, std::size_t>& types) {
  std::vector<std::pair<std::string, std::size_t>> sorted(types.begin(), types.end());
  std::ranges::stable_sort(sorted, std::greater(), &std::pair<std::string, std::size_t>::second);
  std::vector<std::string> parts;
  for (const auto& [type, count] : sorted) {
    const bool is_noun = type == "trial" || type == "review";
    parts.push_back(is_noun ? counted(count, type)
                            : fmt::format("{} {} {}", count, type, count == 1 ? "study" : "studies"));
  }
  return join(parts, ", ");
}

std::string describe_counts(const Votes& votes) {
  return fmt::format("{} for, {} against, {} no effect", votes.supporting, votes.against, votes.no_effect);
}

/// No reading is certain, so none is shown as 100%.
std::string sureness(const CitedPaper& paper) {
  return percent(std::min(paper.confidence.value_or(0), 0.99));
}

std::string_view as_verb(bool is_up) {
  return is_up ? "raise" : "lower";
}

/// One side of a bridge, with the pair's term on it.
struct Leg {
  std::string_view end;
  const Evidence* evidence = nullptr;

  [[nodiscard]] bool is_up() const { return evidence->direction == "raises"; }
  [[nodiscard]] bool end_acts() const { return evidence->actor == end; }
  /// "lower Pain (PMID 123)".
  [[nodiscard]] std::string does_to(std::string_view object) const {
    const CitedPaper* source = supporting_paper(*evidence);
    if (source == nullptr) return fmt::format("{} {}", as_verb(is_up()), object);
    const std::string other = source->doi.empty() ? std::to_string(source->year) : "DOI " + source->doi;
    return fmt::format("{} {} ({})", as_verb(is_up()), object,
                       source->pmid.empty() ? other : "PMID " + source->pmid);
  }
};

}  // namespace

std::string describe_finding(const CitedPaper& paper) {
  return fmt::format("{} {} {}", paper.actor, paper.effect == "no effect" ? "has no effect on" : paper.effect,
                     paper.outcome);
}

const CitedPaper* supporting_paper(const Evidence& evidence) {
  const auto supports = [&](const CitedPaper& paper) {
    return !paper.effect.empty() && !evidence.dissents(paper);
  };
  auto found = std::ranges::find_if(evidence.cited, [&](const CitedPaper& paper) {
    return supports(paper) && paper.actor == evidence.actor;
  });
  if (found == evidence.cited.end()) found = std::ranges::find_if(evidence.cited, supports);
  return found == evidence.cited.end() ? nullptr : &*found;
}

std::string describe_inference(const Bridge& bridge, const Hypothesis& row) {
  if (!bridge.with_a.has_majority() || !bridge.with_b.has_majority()) return "";
  const Leg a{row.term_a, &bridge.with_a};
  const Leg b{row.term_b, &bridge.with_b};
  const std::string& middle = bridge.term.name;
  const bool is_alike = a.is_up() == b.is_up();
  std::string text;
  if (a.end_acts() != b.end_acts()) {
    const auto [first, second] = a.end_acts() ? std::pair(a, b) : std::pair(b, a);
    text = fmt::format("{} might {} {}: it is reported to {}, which is reported to {}", first.end,
                       as_verb(is_alike), second.end, first.does_to(middle), second.does_to(second.end));
  } else if (a.end_acts()) {
    text = fmt::format("{} and {} might {}: the first is reported to {}, and the second to {}", a.end, b.end,
                       is_alike ? "act alike" : "oppose each other", a.does_to(middle), b.does_to("it"));
  } else {
    text = fmt::format("{} and {} might vary {}: {} is reported to {}, and to {}", a.end, b.end,
                       is_alike ? "together" : "inversely", middle, a.does_to("the first"),
                       b.does_to("the second"));
  }
  return text + (bridge.with_a.is_contested() || bridge.with_b.is_contested()
                     ? ", though some papers disagree."
                     : ".");
}

std::string describe_votes(const Evidence& evidence) {
  if (evidence.votes.all() == 0) return "";
  const Votes& trials = evidence.trial_votes;
  if (evidence.direction.empty()) {
    return fmt::format("No effect of {} on {}, in {}{}.", evidence.actor, evidence.outcome,
                       counted(evidence.votes.all(), "paper"),
                       trials.all() > 0 ? fmt::format(" ({})", counted(trials.all(), "trial")) : "");
  }
  return fmt::format("{}{} {} {}. {}All papers: {}.", evidence.is_contested() ? "Contested: " : "",
                     evidence.actor, evidence.direction, evidence.outcome,
                     trials.all() > 0 ? fmt::format("Trials: {}. ", describe_counts(trials)) : "",
                     describe_counts(evidence.votes));
}

std::string describe_evidence(const Evidence& evidence) {
  std::string text = fmt::format("{}, {}", counted(evidence.papers, "paper"), evidence.first_year);
  if (evidence.last_year > evidence.first_year) text += fmt::format("-{}", evidence.last_year);
  if (evidence.independent < evidence.papers)
    text += fmt::format(", {} independent", grouped(evidence.independent));
  if (!evidence.study_types.empty()) text += "; " + describe_study_types(evidence.study_types);
  if (evidence.with_qualifiers == 0) return text;
  return text + fmt::format("; of {} with qualifiers, {} indexed as therapy and {} as harm",
                            evidence.with_qualifiers, evidence.as_therapy, evidence.as_harm);
}

std::string describe_origin(const CitedPaper& paper) {
  std::string text = std::to_string(paper.year);
  if (!paper.pmid.empty() || !paper.doi.empty())
    text += paper.pmid.empty() ? ", DOI " + paper.doi : ", PMID " + paper.pmid;
  if (!paper.study_type.empty())
    text += ", " + paper.study_type +
            (paper.study_type == "trial" || paper.study_type == "review" ? "" : " study");
  return text;
}

std::string describe_paper(const CitedPaper& paper) {
  std::string text = describe_origin(paper);
  if (!paper.through.empty()) text += ", on " + join(paper.through, " and ");
  if (!paper.effect.empty())
    text += fmt::format(", says that {} ({} sure)", describe_finding(paper), sureness(paper));
  if (paper.as_therapy)
    return text + (paper.as_harm ? ", indexed as therapy and harm" : ", indexed as therapy");
  return paper.as_harm ? text + ", indexed as harm" : text;
}

std::string describe_near_miss(const NearMiss& miss) {
  if (miss.kind == "text") return "Both named in the text";
  return miss.kind == "narrower" ? "With a narrower term" : "With a sibling of one term";
}

}  // namespace forelink
