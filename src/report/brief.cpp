#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "forelink/report.h"
#include "report/evidence_sentences.h"

namespace forelink {
namespace {

constexpr std::size_t kBriefWords = 130;
constexpr std::size_t kExhibits = 3;
constexpr std::string_view kUncontradicted = "No contradiction was found.";

std::size_t words_in_text(std::string_view text) {
  return split(text, ' ').size();
}

/// `plain` is the claim of a paper without a finding.
Exhibit exhibit_of(const CitedPaper& paper, const std::string& plain) {
  return {paper.effect.empty() ? plain : describe_finding(paper), paper};
}

/// Adds the paper that best supports a link, or else the one that best names its terms.
void add_exhibit(const Evidence& evidence, const std::string& plain, Brief& brief) {
  if (evidence.cited.empty()) return;
  const CitedPaper* supporting = evidence.has_majority() ? supporting_paper(evidence) : nullptr;
  const auto naming = std::ranges::find_if(evidence.cited, &CitedPaper::names_both);
  const CitedPaper& other = naming != evidence.cited.end() ? *naming : evidence.cited[0];
  Exhibit& added =
      brief.evidence.emplace_back(exhibit_of(supporting != nullptr ? *supporting : other, plain));
  CitedPaper& paper = added.paper;
  if (paper.names_both || !paper.effect.empty() || paper.title.empty()) return;
  // Without a sentence on the two, the paper's title says more than a sentence on one.
  added.claim += ", in no one sentence";
  paper.sentence.clear();
  paper.marks.clear();
}

void add_dissent(const Evidence& evidence, Brief& brief) {
  if (evidence.votes.dissenting() == 0 || !brief.objection.empty()) return;
  const Votes& trials = evidence.trial_votes;
  brief.objection = fmt::format(
      "Against: {} of {}{} on {} and {}.", evidence.votes.dissenting(),
      counted(evidence.votes.all(), "finding"),
      trials.all() > 0 ? fmt::format(" ({} of {})", trials.dissenting(), counted(trials.all(), "trial")) : "",
      evidence.actor, evidence.outcome);
  if (!evidence.cited.empty()) brief.against.push_back(exhibit_of(evidence.cited[0], ""));
}

void brief_linked(const Evidence& together, Brief& brief) {
  const bool by_trials = together.trial_votes.all() > 0;
  const Votes& deciding = by_trials ? together.trial_votes : together.votes;
  const auto share = [&](std::size_t count) {
    return fmt::format("{} of {} with a clear result", count,
                       counted(deciding.all(), by_trials ? "trial" : "paper"));
  };
  const std::string_view verb = together.direction == "raises" ? "raise" : "lower";
  if (2 * deciding.no_effect > deciding.all()) {
    brief.hypothesis = fmt::format("No effect of {} on {} was found in {}.", together.actor, together.outcome,
                                   share(deciding.no_effect));
    if (const CitedPaper* other = supporting_paper(together)) {
      brief.objection = fmt::format("Against: {} found an effect.",
                                    counted(together.votes.all() - together.votes.no_effect, "paper"));
      brief.against.push_back(exhibit_of(*other, ""));
    }
  } else if (deciding.all() > 0) {
    brief.hypothesis = fmt::format("{} is reported to {} {}, in {}.", together.actor, verb, together.outcome,
                                   share(deciding.supporting));
    add_dissent(together, brief);
  } else {
    brief.hypothesis = "No paper on the two clearly reports an effect.";
  }
  if (brief.objection.empty() && deciding.all() > 0) brief.objection = kUncontradicted;
  for (const CitedPaper& paper : together.cited) brief.evidence.push_back(exhibit_of(paper, "Both terms"));
}

/// Whether a bridge's two sides have the same direction.
bool is_concordant(const Bridge& bridge) {
  return bridge.with_a.direction == bridge.with_b.direction;
}

void brief_bridges(const Explanation& explanation, Brief& brief) {
  const Hypothesis& row = explanation.hypothesis;
  std::vector<const Bridge*> bridges;
  for (const Bridge& each : explanation.bridges) bridges.push_back(&each);
  const auto directed = std::ranges::stable_partition(
      bridges, [&](const Bridge* each) { return !describe_inference(*each, row).empty(); });
  if (bridges.empty()) {
    brief.hypothesis = explanation.all_bridges == 0 ? "No term links the two." : "";
    return;
  }
  const Bridge& best = *bridges[0];
  brief.hypothesis = describe_inference(best, row);
  if (brief.hypothesis.empty())
    brief.hypothesis = fmt::format(
        "{} and {} may come to be studied together, through {}. No direction follows from the papers.",
        row.term_a, row.term_b, best.term.name);
  const auto opposite = std::find_if(bridges.begin(), directed.begin(), [&](const Bridge* each) {
    return is_concordant(*each) != is_concordant(best);
  });
  if (opposite != directed.begin() && brief.objection.empty())
    brief.objection = fmt::format("Against: the opposite follows through {}.", (*opposite)->term.name);
  for (const Evidence* side : {&best.with_a, &best.with_b}) add_dissent(*side, brief);
  if (brief.objection.empty() && !describe_inference(best, row).empty()) brief.objection = kUncontradicted;
  std::vector<std::pair<const Evidence*, std::string>> sides;
  for (const Bridge* bridge : bridges) {
    sides.emplace_back(&bridge->with_a, fmt::format("{} with {}", row.term_a, bridge->term.name));
    sides.emplace_back(&bridge->with_b, fmt::format("{} with {}", row.term_b, bridge->term.name));
  }
  // After the best bridge's two sides come those with a finding.
  std::ranges::stable_partition(std::span(sides).subspan(2),
                                [](const auto& side) { return side.first->has_majority(); });
  for (const auto& [side, plain] : sides) add_exhibit(*side, plain, brief);
}

void add_stated(const Stated& stated, std::vector<Exhibit>& exhibits) {
  if (stated.sources.empty()) return;
  const StatementSource& source = stated.sources[0];
  constexpr std::string_view kPmid = "PMID:";
  const std::string pmid = source.name.starts_with(kPmid) ? source.name.substr(kPmid.size()) : "";
  exhibits.push_back({describe_stated(stated),
                      {source.year, pmid, "", source.url, source.title, source.sentence, source.marks}});
}

void brief_relation(const Explanation& explanation, Brief& brief) {
  brief.hypothesis = describe_claim(explanation.model, explanation.hypothesis) + ".";
  for (const Stated& each : explanation.statements) {
    if (!each.is_contrary || brief.against.empty())
      add_stated(each, each.is_contrary ? brief.against : brief.evidence);
  }
  if (!brief.against.empty()) brief.objection = "Against: the contrary has been stated.";
  for (const TypedPath& path : explanation.paths) {
    for (const Stated& step : path.steps) add_stated(step, brief.evidence);
  }
}

std::string brief_novelty(const Explanation& explanation) {
  const Hypothesis& row = explanation.hypothesis;
  const ModelInfo& model = explanation.model;
  if (!row.probability)
    return fmt::format("{}: {}.", row.note.starts_with("already") ? "Not new" : "No forecast", row.note);
  const std::string cutoff = format_cutoff(model.until);
  const auto known = std::max(row.pubmed_papers.value_or(0), row.background_papers.value_or(0));
  const std::string wider = row.checked == Check::kBackground ? "the background" : "PubMed";
  if (row.checked != Check::kNone && known >= model.min_papers)
    return fmt::format("Not new: {} has {} with both up to {}.", wider, counted(known, "paper"), cutoff);
  if (const auto& misses = explanation.near_misses; !misses.empty() && misses[0].kind != "sibling") {
    return fmt::format("Perhaps not new: {} here with {}.", counted(misses[0].evidence.papers, "paper"),
                       misses[0].kind == "text" ? "both terms in the text" : "a narrower term");
  }
  if (row.checked == Check::kNone)
    return fmt::format("Unchecked: {} up to {}, but perhaps elsewhere.", describe_novelty(model), cutoff);
  return fmt::format("New: not linked in {} up to {}{}.", wider, cutoff,
                     row.checked_on ? ", as checked on " + format_day(*row.checked_on) : "");
}

/// Quotes the sentences that fit, beginning with what speaks against the pair.
void choose_quotes(Brief& brief) {
  std::vector<Exhibit*> exhibits;
  for (auto* list : {&brief.against, &brief.evidence}) {
    for (Exhibit& each : *list) exhibits.push_back(&each);
  }
  std::size_t words =
      words_in_text(brief.hypothesis) + words_in_text(brief.novelty) + words_in_text(brief.objection);
  for (const Exhibit* each : exhibits)
    words += words_in_text(each->claim) + words_in_text(describe_origin(each->paper));
  for (Exhibit* each : exhibits) {
    const std::size_t own =
        words_in_text(each->paper.sentence.empty() ? each->paper.title : each->paper.sentence);
    each->is_quoted = words + own <= kBriefWords;
    if (each->is_quoted) words += own;
  }
}

}  // namespace

Brief brief_of(const Explanation& explanation) {
  Brief brief{.hypothesis = "",
              .novelty = brief_novelty(explanation),
              .evidence = {},
              .objection = "",
              .against = {}};
  if (!explanation.model.relation.empty()) {
    brief_relation(explanation, brief);
  } else if (!explanation.hypothesis.probability && explanation.together.papers > 0) {
    brief_linked(explanation.together, brief);
  } else {
    // A paper that has both terms, or nearly, says more than any bridge.
    add_exhibit(explanation.together, "Both terms", brief);
    for (const NearMiss& miss : explanation.near_misses) {
      if (miss.kind != "sibling" && brief.evidence.empty())
        add_exhibit(miss.evidence, describe_near_miss(miss), brief);
    }
    if (!brief.evidence.empty() && brief.evidence[0].paper.effect == "no effect") {
      brief.objection = "Against: a paper has found no effect.";
      brief.against = std::exchange(brief.evidence, {});
    }
    brief_bridges(explanation, brief);
  }
  // A paper that is already shown against the pair is no evidence for it.
  std::erase_if(brief.evidence, [&](const Exhibit& each) {
    return !brief.against.empty() && each.claim == brief.against[0].claim &&
           each.paper.sentence == brief.against[0].paper.sentence;
  });
  brief.evidence.resize(std::min(brief.evidence.size(), kExhibits));
  choose_quotes(brief);
  return brief;
}

}  // namespace forelink
