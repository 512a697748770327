#include "screen/stopping_verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.h"
#include "pu/stopping.h"

namespace forelink {
namespace {

/// An order, or the wait for a search's first decision, is implausible if its chance is below this.
constexpr double kImplausibleOrder = 1e-3;
constexpr double kImplausibleWait = 1e-2;

/// For each paper, the number of draws that were made before it joined the pile, as far as they show it. The
/// papers that are in the same files count as one search. A search that went unread for implausibly long is
/// taken to have joined at its first decision.
std::vector<std::size_t> joining_places(const ScreenInput& input, const Tally& tally) {
  std::vector<std::set<std::size_t>> files(input.papers.size());
  for (const RecordNames& names : input.names) {
    if (names.is_from_pile) files[names.row].insert(names.file);
  }
  std::vector<std::size_t> places(input.papers.size(), tally.draws.size());
  for (std::size_t k = 0; k < tally.draws.size(); ++k) places[tally.draws[k]] = k;
  std::map<std::set<std::size_t>, std::vector<std::size_t>> searches;
  for (std::size_t row = 0; row < files.size(); ++row) {
    if (is_in_pile(tally.standings[row])) searches[files[row]].push_back(row);
  }
  const auto pile = static_cast<double>(tally.draws.size() + tally.prisma.not_screened);
  std::vector<std::size_t> joins(input.papers.size());
  for (const auto& [own_files, rows] : searches) {
    const std::size_t wait = places[std::ranges::min(rows, {}, [&](std::size_t row) { return places[row]; })];
    if (std::pow(1 - (static_cast<double>(wait) / pile), rows.size()) >= kImplausibleWait) continue;
    for (const std::size_t row : rows) joins[row] = wait;
  }
  return joins;
}

class Sampler {
 public:
  Sampler(const Tally& tally, std::span<const double> chances) : tally_(&tally), chances_(chances) {}

  /// The draws from this place on, as a sample of the papers that had joined the pile by then.
  [[nodiscard]] ReviewSample from(std::size_t first, std::span<const std::size_t> joins = {}) const {
    const auto had_joined = [&](std::size_t row) { return joins.empty() || joins[row] <= first; };
    ReviewSample sample{{}, tally_->prisma.known_positives + tally_->prisma.included};
    for (const std::size_t row : std::span(tally_->draws).subspan(first)) {
      if (had_joined(row)) sample.draws.push_back({tally_->is_hit(row), chances_[row]});
    }
    for (std::size_t row = 0; row < chances_.size(); ++row) {
      if (tally_->standings[row] != Standing::kUndecided) continue;
      ++(had_joined(row) ? sample.left : sample.out_of_reach);
      sample.expected_left += had_joined(row) ? chances_[row] : 0;
    }
    return sample;
  }

  /// Decisions without any include may have lost theirs to the known positives, which then stand in front.
  [[nodiscard]] bool is_order_plausible(const ScreenInput& input) const {
    std::vector<ReviewDraw> draws = from(0).draws;
    const bool has_hits = std::ranges::any_of(draws, &ReviewDraw::is_hit);
    for (std::size_t row = 0; row < chances_.size() && !has_hits; ++row) {
      if (input.is_from_pile[row] && tally_->standings[row] == Standing::kPositive)
        draws.insert(draws.begin(), {true, chances_[row]});
    }
    return order_p_value(draws) >= kImplausibleOrder;
  }

 private:
  const Tally* tally_;
  std::span<const double> chances_;
};

std::string describe_late_papers(const ScreenInput& input, const Tally& tally,
                                 const std::vector<bool>& is_late) {
  std::set<std::string> files;
  std::set<std::size_t> unread;
  for (const RecordNames& names : input.names) {
    if (!names.is_from_pile || !is_late[names.row] || tally.standings[names.row] != Standing::kUndecided)
      continue;
    files.insert(input.prisma.sources[names.file].first);
    unread.insert(names.row);
  }
  return fmt::format(
      "The papers of {} seem to have joined the pile late, so the earlier decisions say nothing of them. "
      "Read on: its {} now come first.",
      join({files.begin(), files.end()}, " and "), counted(unread.size(), "unread paper"));
}

}  // namespace

StoppingVerdict judge_stopping(const ScreenInput& input, const Tally& tally, std::span<const double> chances,
                               const ScreenOptions& options) {
  StoppingVerdict verdict{{tally.order.size(), tally.prisma.included, options.recall, options.confidence}};
  StoppingTest& test = verdict.test;
  const auto passes = [&](double p_value) {
    test.p_value = p_value;
    return test.may_stop = p_value < 1 - options.confidence;
  };
  const Sampler sampler(tally, chances);
  ReviewSample at_face_value = sampler.from(0);
  at_face_value.expected_left = 0;
  if (!passes(stopping_p_value(at_face_value, options.recall))) return verdict;

  const std::size_t first =
      tally.first_timed == 0 || sampler.is_order_plausible(input) ? 0 : tally.first_timed;
  if (first > 0) {
    at_face_value = sampler.from(first);
    at_face_value.expected_left = 0;
    if (!passes(stopping_p_value(at_face_value, options.recall))) {
      test.withheld =
          "The order of the decisions is implausible: the includes come too early, as if the rows had been "
          "sorted. Restore the order of screening, or add a column time.";
      return verdict;
    }
  }

  const auto joins = joining_places(input, tally);
  std::set<std::size_t> starts{first};
  for (const std::size_t place : joins) starts.insert(std::max(first, place));
  double least = 1;
  for (const std::size_t start : starts)
    least = std::min(least, stopping_p_value(sampler.from(start, joins), options.recall));
  if (passes(least)) return verdict;

  // The late papers are those that the best run, taken alone, could not have met.
  for (const std::size_t start : starts) {
    ReviewSample older = sampler.from(start, joins);
    if (std::exchange(older.out_of_reach, 0) == 0 ||
        stopping_p_value(older, options.recall) >= 1 - options.confidence)
      continue;
    verdict.is_late.resize(joins.size());
    for (std::size_t row = 0; row < joins.size(); ++row) verdict.is_late[row] = joins[row] > start;
  }
  test.withheld =
      verdict.is_late.empty()
          ? "The unread papers look more relevant than those that were read last, as when a newer "
            "search is added or the decisions are out of order. Read on from the top of the list."
          : describe_late_papers(input, tally, verdict.is_late);
  return verdict;
}

}  // namespace forelink
