#include "survey/field_map.h"

#include <algorithm>
#include <cmath>

#include "base/message.h"
#include "base/progress.h"
#include "base/random.h"
#include "base/text.h"
#include "compute/dense.h"
#include "compute/nearest.h"
#include "survey/profile.h"

namespace forelink {
namespace {

constexpr std::size_t kMostMapped = 30'000;
/// Neighbors are sought only among so many of the best linked terms, whose vectors are the surest.
constexpr std::size_t kLandmarks = 5'000;
constexpr std::size_t kMapNeighbors = 8;
constexpr std::size_t kPushesPerPull = 3;
constexpr std::size_t kMapEpochs = 80;
constexpr std::size_t kMostRegions = 10;
constexpr std::size_t kTermsPerRegion = 30;

struct Spot {
  float x = 0;
  float y = 0;

  [[nodiscard]] float squared_distance(Spot other) const {
    return ((x - other.x) * (x - other.x)) + ((y - other.y) * (y - other.y));
  }
  /// A negative share moves it away.
  void approach(Spot other, float share) {
    constexpr float kLongestStep = 4;
    x += std::clamp(share * (other.x - x), -kLongestStep, kLongestStep);
    y += std::clamp(share * (other.y - y), -kLongestStep, kLongestStep);
  }
};

/// The first column of a singular value decomposition is nearly constant, so the next two give the start.
std::vector<Spot> first_spots(const Matrix& vectors, Random& random) {
  constexpr float kSpread = 20;
  std::vector<Spot> spots(vectors.rows());
  for (std::size_t term = 0; term < spots.size(); ++term) {
    spots[term] = {random.symmetric(1), random.symmetric(1)};
    if (vectors.columns() < 3) continue;
    spots[term].x += kSpread * vectors(term, 1);
    spots[term].y += kSpread * vectors(term, 2);
  }
  return spots;
}

void relax(const Context& context, const Matrix& nearest, Random& random, std::vector<Spot>& spots) {
  Progress progress(context, "Laying out the map", kMapEpochs);
  for (std::size_t epoch = 0; epoch < kMapEpochs; ++epoch, progress.advance()) {
    const float rate = 1 - (static_cast<float>(epoch) / kMapEpochs);
    for (std::size_t term = 0; term < spots.size(); ++term) {
      Spot& own = spots[term];
      for (std::size_t k = 0; k < kMapNeighbors && nearest(term, kMapNeighbors + k) > 0; ++k) {
        Spot& neighbor = spots[static_cast<std::size_t>(nearest(term, k))];
        const Spot before = own;
        const float pull = rate / (1 + own.squared_distance(neighbor));
        own.approach(neighbor, pull);
        // Otherwise the many rare terms would drag the landmarks about.
        if (term < kLandmarks) neighbor.approach(before, pull);
        for (std::size_t push = 0; push < kPushesPerPull; ++push) {
          const Spot other = spots[((random.next() >> 32U) * spots.size()) >> 32U];
          const float squared = own.squared_distance(other);
          own.approach(other, -2 * rate / ((0.01F + squared) * (1 + squared)));
        }
      }
    }
  }
}

/// Scales one coordinate so that nine tenths of the terms fill most of [0, 1], and squeezes the rest in.
void fit_into_frame(std::vector<Spot>& spots, float Spot::* axis) {
  std::vector<float> values;
  for (const Spot& spot : spots) values.push_back(spot.*axis);
  std::ranges::sort(values);
  const float low = values[values.size() / 20];
  const float high = values[values.size() - 1 - (values.size() / 20)];
  for (Spot& spot : spots) {
    const float place = ((2 * spot.*axis) - low - high) / std::max(high - low, 1e-3F);
    // This is nearly linear up to 0.8, and never reaches 1.
    spot.*axis = 0.5F + (0.5F * 0.85F * place / std::pow(1 + std::pow(0.85F * place, 6.0F), 1.0F / 6));
  }
}

/// Returns each spot's cluster by k-means, which starts from spots that lie far apart.
std::vector<std::size_t> regions_of(const std::vector<Spot>& spots) {
  constexpr int kRounds = 20;
  std::vector<Spot> centers{spots[0]};
  const auto nearest = [&](Spot spot) {
    return std::ranges::min_element(centers, {}, [&](Spot center) { return spot.squared_distance(center); });
  };
  while (centers.size() < std::min(kMostRegions, spots.size() / kTermsPerRegion))
    centers.push_back(
        std::ranges::max(spots, {}, [&](Spot spot) { return spot.squared_distance(*nearest(spot)); }));
  std::vector<std::size_t> regions(spots.size());
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t term = 0; term < spots.size(); ++term)
      regions[term] = static_cast<std::size_t>(nearest(spots[term]) - centers.begin());
    std::vector<float> sizes(centers.size());
    for (std::size_t term = 0; term < spots.size(); ++term)
      centers[regions[term]].approach(spots[term], 1 / ++sizes[regions[term]]);
  }
  return regions;
}

std::vector<Spot> lay_out(const Context& context, const Forecaster& forecaster,
                          std::span<const TermId> terms) {
  const Matrix* embedding = forecaster.term_vectors(context);
  if (embedding == nullptr)
    throw Error(message(
        "this model has no term vectors to lay out. Choose another with <model>, or leave out <relation>."));
  Matrix vectors(terms.size(), embedding->columns());
  for (std::size_t term = 0; term < vectors.rows(); ++term) {
    std::ranges::copy(embedding->row(terms[term]), vectors.row(term).begin());
    normalize(vectors.row(term));
  }
  Random random(forecaster.model.info.seed);
  std::vector<Spot> spots = first_spots(vectors, random);
  relax(context, nearest_rows(context, vectors, kMapNeighbors, kLandmarks), random, spots);
  fit_into_frame(spots, &Spot::x);
  fit_into_frame(spots, &Spot::y);
  return spots;
}

}  // namespace

std::vector<MapPoint> map_of(const Context& context, const Forecaster& forecaster,
                             const std::vector<std::string>& within) {
  const Graph& graph = forecaster.graph;
  const auto field = forecaster.finder.field(context, within);
  std::vector<TermId> terms;
  for (TermId term = 0; term < graph.size() && terms.size() < kMostMapped; ++term) {
    if (!field || field->has(term)) terms.push_back(term);
  }
  if (terms.empty()) return {};
  const Cache cache = field ? graph.cache().slot_of(join(within, "\n")) : graph.cache();
  const auto spots = cache.get("map", [&] { return lay_out(context, forecaster, terms); });
  const auto regions = cache.get("regions", [&] { return regions_of(spots); });
  std::vector<MapPoint> points;
  for (std::size_t k = 0; k < terms.size(); ++k) {
    const TermId term = terms[k];
    points.push_back({graph.term(term).name, graph.term(term).kinds, graph.term_papers().row(term).size(),
                      spots[k].x, spots[k].y, regions[k], says_little(forecaster.target().flaws(), term)});
  }
  return points;
}

}  // namespace forelink
