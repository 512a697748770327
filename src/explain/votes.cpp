#include "explain/votes.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "findings/reader.h"
#include "findings/study_type.h"

namespace forelink {
namespace {

bool is_null_result(const CitedPaper& paper) {
  return paper.effect == name_of(Effect::kNoEffect);
}

/// Returns the key with the most weight. Trials outweigh all other papers.
template <typename Key>
std::string leading(std::span<const ReadPaper> papers, Key key_of) {
  std::map<std::string, std::pair<double, double>> weights;
  for (const ReadPaper& each : papers) {
    const std::string key = key_of(each.paper);
    if (key.empty()) continue;
    (each.paper.study_type == "trial" ? weights[key].first : weights[key].second) +=
        1 + each.paper.confidence.value_or(0) / 100;
  }
  const auto best = std::ranges::max_element(weights, {}, [](const auto& each) { return each.second; });
  return best == weights.end() ? "" : best->first;
}

}  // namespace

void count_votes(std::span<const ReadPaper> papers, Evidence& evidence) {
  evidence.direction =
      leading(papers, [](const CitedPaper& paper) { return is_null_result(paper) ? "" : paper.effect; });
  evidence.actor = leading(papers, [&](const CitedPaper& paper) {
    return evidence.direction.empty() || paper.effect == evidence.direction ? paper.actor : "";
  });
  for (const auto& [paper, strength, terms] : papers) {
    if (paper.effect.empty()) continue;
    if (paper.actor == evidence.actor) evidence.outcome = paper.outcome;
    ++evidence.effects[paper.effect];
    const auto dissent = is_null_result(paper) ? &Votes::no_effect : &Votes::against;
    const auto vote = paper.effect == evidence.direction ? &Votes::supporting : dissent;
    ++(evidence.votes.*vote);
    if (paper.study_type == "trial") ++(evidence.trial_votes.*vote);
  }
}

std::vector<CitedPaper> best_papers(std::vector<ReadPaper> papers, const Evidence& evidence,
                                    std::size_t most) {
  const auto merit = [](const ReadPaper& each) {
    const CitedPaper& paper = each.paper;
    const bool is_silent = paper.effect.empty();
    const auto type = std::ranges::find(kStudyTypes, paper.study_type) - kStudyTypes.begin();
    return std::tuple(is_silent, !is_silent && type > 0, -each.strength,
                      !is_silent && paper.study_type == "review", -paper.confidence.value_or(0), each.terms);
  };
  std::ranges::stable_sort(papers.begin() + (evidence.effects.empty() ? 1 : 0), papers.end(), {}, merit);
  // The best paper on each side of a contradiction comes to the front, the dissenting one first.
  const auto bring_forward = [&](auto test) {
    const auto found = std::ranges::find_if(papers, test, &ReadPaper::paper);
    if (found != papers.end()) std::rotate(papers.begin(), found, found + 1);
  };
  if (evidence.is_contested()) {
    bring_forward([&](const CitedPaper& paper) { return paper.effect == evidence.direction; });
    bring_forward([&](const CitedPaper& paper) { return evidence.dissents(paper); });
  }
  std::vector<CitedPaper> cited;
  for (ReadPaper& each : std::span(papers).first(std::min(papers.size(), most)))
    cited.push_back(std::move(each.paper));
  return cited;
}

}  // namespace forelink
