#include "forecast/census.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "forecast/target_scores.h"

namespace forelink {
namespace {

constexpr auto kCensusTop = "census_top";
constexpr auto kCensusHistogram = "census_histogram";
constexpr std::size_t kBins = 4096;
/// The sample is densest among the first rows, where the high scores are. Row i stands for 1 + i / 32 rows.
constexpr std::size_t kRowsPerStride = 32;

/// The bins cover logits from -48 to 16.
std::size_t bin_of(float score) {
  return static_cast<std::uint32_t>(std::min(std::max(0.0F, (score + 48) * 64), float{kBins - 1}));
}

/// Estimates how many of the candidates that score less than `below` fall in each bin.
Matrix sample_histogram(const Context& context, const TargetScores& scores, float below) {
  const auto all = scores.target().first_terms();
  std::vector<TermId> rows;
  std::vector<std::size_t> weights(scores.target().size());
  for (std::size_t first = 0; first < all.size(); first += weights[rows.back()]) {
    const std::size_t weight = std::min(1 + (first / kRowsPerStride), all.size() - first);
    weights[rows.emplace_back(all[first + (weight / 2)])] = weight;
  }
  std::vector<std::vector<std::uint64_t>> counts(worker_count(context), std::vector<std::uint64_t>(kBins));
  scores.sample(context, rows, [&](const ScoredBlock& block, std::size_t worker) {
    block.for_each_candidate([&](const ScoredPair& each) {
      if (each.score < below) counts[worker][bin_of(each.score)] += block.weight * weights[each.pair.a];
    });
  });
  for (const auto& own : std::span(counts).subspan(1))
    std::ranges::transform(counts[0], own, counts[0].begin(), std::plus());
  Matrix histogram(1, kBins);
  std::ranges::transform(counts[0], histogram.values().begin(),
                         [](auto count) { return static_cast<float>(count); });
  return histogram;
}

}  // namespace

Census::Census(const Context& context, const TargetScores& scores, std::size_t listed)
    : top_(scores.likeliest(context, listed)),
      histogram_(sample_histogram(context, scores, top_.empty() ? kNoCandidate : top_.back().score)),
      candidates_(scores.target().counts().candidates) {}

void Census::store(Matrices& matrices) const {
  Matrix& top = matrices[kCensusTop] = Matrix(top_.size(), 3);
  for (std::size_t k = 0; k < top_.size(); ++k) {
    const auto [score, pair] = top_[k];
    std::ranges::copy(std::array{score, static_cast<float>(pair.a), static_cast<float>(pair.b)},
                      top.row(k).begin());
  }
  matrices[kCensusHistogram] = histogram_;
}

std::optional<Census> Census::take(Matrices& matrices, const Target& target) {
  const auto top = matrices.extract(kCensusTop);
  const auto histogram = matrices.extract(kCensusHistogram);
  if (!top || !histogram || top.mapped().columns() != 3 || histogram.mapped().values().size() != kBins)
    return std::nullopt;
  Census census;
  census.histogram_ = std::move(histogram.mapped());
  census.candidates_ = target.counts().candidates;
  for (std::size_t k = 0; k < top.mapped().rows(); ++k) {
    const auto row = top.mapped().row(k);
    const auto is_term = [&](float number) {
      return number >= 0 && number < static_cast<float>(target.size());
    };
    if (!is_term(row[1]) || !is_term(row[2])) return std::nullopt;
    census.top_.push_back({row[0], {static_cast<TermId>(row[1]), static_cast<TermId>(row[2])}});
  }
  return census;
}

std::pair<std::uint64_t, bool> Census::rank_of(const ScoredPair& candidate) const {
  const auto found = std::ranges::find(top_, candidate.pair, &ScoredPair::pair);
  if (found != top_.end()) return {static_cast<std::uint64_t>(found - top_.begin()) + 1, true};
  const auto listed = static_cast<std::uint64_t>(
      std::ranges::count_if(top_, [&](const ScoredPair& each) { return each.score >= candidate.score; }));
  if (listed < top_.size()) return {listed + 1, false};
  const auto all = histogram_.values();
  const auto from = all.subspan(bin_of(candidate.score));
  const double share = (std::accumulate(from.begin(), from.end(), 0.0) - (from[0] / 2)) /
                       std::accumulate(all.begin(), all.end(), 1.0);
  return {listed + 1 + static_cast<std::uint64_t>(share * static_cast<double>(candidates_ - listed)), false};
}

}  // namespace forelink
