#include "models/cuda/strip_scorer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/message.h"
#include "base/progress.h"
#include "models/cuda/select.h"

namespace forelink::gpu {
namespace {

/// More rows would waste work below the diagonal, and the GPU is busy with these.
constexpr std::size_t kMostStripRows = 256;
constexpr std::size_t kMostStripPairs = std::size_t{1} << 28U;

std::uint64_t pairs_after(std::span<const TermId> rows, TermId terms) {
  return (rows.size() * terms) - std::accumulate(rows.begin(), rows.end(), std::uint64_t{0});
}

}  // namespace

void fail_check(std::string_view what, double on_device, double on_cpu) {
  throw Error(
      message("the GPU and the CPU disagree on a small test, so the GPU is not used: {} is {:.5g} on the GPU "
              "and {:.5g} on the CPU. Use <device cpu>, and report this with the output of 'forelink info'.",
              what, on_device, on_cpu));
}

/// Scores its rows against all the columns at once, when the first tile is asked for.
class StripScorer::Block final : public BlockScorer {
 public:
  explicit Block(const StripScorer& owner) : owner_(&owner) {}

  void start(std::span<const TermId> rows, TermId first_column) override {
    rows_.assign(rows.begin(), rows.end());
    first_column_ = first_column;
    strip_.clear();
  }

  void score(TermId column, TileValues& scores) override {
    if (strip_.empty()) strip_ = owner_->download_strip(rows_, first_column_);
    const auto rest = std::span(strip_).subspan((column - first_column_) * rows_.size());
    for (std::size_t c = 0; c < std::min(kTileColumns, rest.size() / rows_.size()); ++c)
      std::ranges::copy(rest.subspan(c * rows_.size(), rows_.size()), &scores[c * kBlockRows]);
  }

 private:
  const StripScorer* owner_;
  std::vector<TermId> rows_;
  TermId first_column_ = 0;
  std::vector<float> strip_;
};

std::unique_ptr<BlockScorer> StripScorer::make_strip_block() const {
  return std::make_unique<Block>(*this);
}

Strip StripScorer::run_strip(std::span<const TermId> rows, TermId first_column) const {
  const Strip strip{rows_.assign(rows), first_column, strip_terms()};
  score_strip(strip, scores_.resize(as_index(strip.size())));
  return strip;
}

std::vector<float> StripScorer::download_strip(std::span<const TermId> rows, TermId first_column) const {
  const auto held = lock();
  std::vector<float> scores(run_strip(rows, first_column).size());
  download(scores_, scores);
  return scores;
}

std::vector<ScoredPair> StripScorer::candidates_from(std::span<const TermId> rows,
                                                     const SparseSpan<float>& links, float least) const {
  const auto held = lock();
  const Strip strip = run_strip(rows, rows[0]);
  std::vector<std::uint32_t> places(
      select_candidates(strip, scores_, links, least, places_.resize(strip.size())));
  std::vector<float> scores(places.size());
  gather_scores(scores_, places_, selected_.resize(places.size()));
  download(places_, places);
  download(selected_, scores);
  std::vector<ScoredPair> candidates(places.size());
  for (std::size_t k = 0; k < places.size(); ++k)
    candidates[k] = {scores[k],
                     {rows[places[k] % rows.size()], rows[0] + static_cast<TermId>(places[k] / rows.size())}};
  return candidates;
}

/// A strip takes half of the free memory at most, which leaves room for the libraries.
std::size_t StripScorer::most_rows() const {
  const std::size_t pairs =
      std::min(kMostStripPairs, free_bytes() / 2 / (bytes_per_pair() + (3 * sizeof(float))));
  return std::clamp<std::size_t>(pairs / std::max<TermId>(strip_terms(), 1), 1, kMostStripRows);
}

std::vector<ScoredPair> StripScorer::select_top(const Context& context, const SparsityPattern& links,
                                                const TopSearch& search) const {
  SparseArray<float> on_device;
  on_device.assign(links);
  const std::size_t most = most_rows();
  TopPairs top(search.count, search.order);
  Progress progress(context, search.step, pairs_after(search.rows, strip_terms()));
  // All of the first strip's candidates reach the host, so the strips start small and double.
  std::size_t height = 1;
  for (auto left = search.rows; !left.empty(); height = std::min(2 * height, most)) {
    const auto rows = left.first(std::min(height, left.size()));
    for (const ScoredPair& candidate : candidates_from(rows, on_device, top.threshold())) {
      if (candidate.score >= top.threshold() && search.is_wanted(candidate)) top.offer(candidate);
    }
    progress.advance(pairs_after(rows, strip_terms()));
    left = left.subspan(rows.size());
  }
  return top.sorted();
}

void StripScorer::check_strips(const TileScorer& on_cpu) const {
  constexpr TermId kRows = 3;
  // Rounding is tens of times smaller, and a fault far larger.
  constexpr float kTolerance = 0.03F;
  const TermId terms = strip_terms();
  if (terms < 2 * kRows) return;
  std::vector<TermId> rows;
  for (TermId k = 0; k < kRows; ++k) rows.push_back(k * (terms / kRows));
  const std::vector<float> scores = download_strip(rows, 0);
  const auto block = on_cpu.make_block();
  block->start(rows, 0);
  TileValues tile{};
  std::vector<float> upper;
  for (TermId b = 0; b < terms; ++b) {
    if (b % kTileColumns == 0) block->score(b, tile);
    for (std::size_t r = 0; r < kRows; ++r) {
      const float score = scores[(std::size_t{b} * kRows) + r];
      const float expected = tile[((b % kTileColumns) * kBlockRows) + r];
      if (b == rows[r] || !std::isfinite(expected)) continue;
      if (!std::isfinite(score) || std::abs(score - expected) > kTolerance * (1 + (std::abs(expected) / 10)))
        fail_check("a pair's score", score, expected);
      if (b > rows[r]) upper.push_back(score);
    }
  }
  if (upper.empty()) return;
  const auto middle = upper.begin() + static_cast<std::ptrdiff_t>(upper.size() / 2);
  std::ranges::nth_element(upper, middle);
  const auto above = std::ranges::count_if(upper, [&](float score) { return score >= *middle; });
  SparseArray<float> no_links;
  no_links.assign({FlatArray<std::size_t>(terms + 1), {}});
  const auto selected = std::ssize(candidates_from(rows, no_links, *middle));
  if (selected != above)
    fail_check("the number of pairs above a score", static_cast<double>(selected),
               static_cast<double>(above));
}

}  // namespace forelink::gpu
