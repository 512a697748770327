#include "models/walk/features.h"

#include <cmath>
#include <utility>

#include "base/memory.h"
#include "compute/dense.h"
#include "graph/surge.h"
#include "graph/volume.h"
#include "models/walk/similar_terms.h"
#include "models/walk/traits.h"

namespace forelink {
namespace {

constexpr std::size_t kWalkFeatures = 3 + (2 * kRecentWalks) + kBorrowedWalks;

/// Adds the feature log1p(factor * walk * scale_i * scale_j), and returns its index. The scale is base^power,
/// or 1 without a base.
std::size_t add_walk(PairFeatures& features, std::size_t source, double factor,
                     std::span<const float> base = {}, int power = 1) {
  const std::size_t feature = features.sources.size();
  for (std::size_t term = 0; term < features.scales.rows(); ++term) {
    features.scales(term, feature) = static_cast<float>(std::sqrt(factor));
    if (!base.empty()) features.scales(term, feature) *= power > 0 ? base[term] : 1 / base[term];
  }
  features.sources.push_back(source);
  return feature;
}

void set_channel(std::span<const float> links, std::size_t channel, Floats& values) {
  for (std::size_t entry = 0; entry < links.size(); ++entry)
    values[(entry * kChannels) + channel] = links[entry];
}

std::vector<float> row_lengths(const SparsityPattern& pattern, std::span<const float> values) {
  std::vector<float> lengths(pattern.rows());
  for (std::size_t i = 0; i < pattern.rows(); ++i) {
    double sum = 1e-18;
    for (const double value : values.subspan(pattern.starts[i], pattern.row(i).size())) sum += value * value;
    lengths[i] = static_cast<float>(std::sqrt(sum));
  }
  return lengths;
}

}  // namespace

void PairFeatures::write(std::uint32_t i, std::uint32_t j, const TileWalks& walks, std::size_t place,
                         std::span<float> out) const {
  auto next = out.begin();
  for (std::size_t f = 0; f < sources.size(); ++f)
    *next++ = walks[sources[f]][place] * scales(i, f) * scales(j, f);
  const float common = walks[common_neighbors][place];
  *next++ = 100 * common / (degree(i) + degree(j) - common);
  log1p_each(out.first(sources.size() + 1));
  for (const Matrix* matrix : vectors) *next++ = dot(matrix->row(i), matrix->row(j));
  for (std::size_t t = 0; t < gaps; ++t) *next++ = std::abs(traits(i, t) - traits(j, t));
  for (std::size_t t = 0; t < traits.columns(); ++t) *next++ = traits(i, t) + traits(j, t);
}

std::vector<float> set_walk_channel(const LinkWeights& weights, std::size_t channel, Floats& values) {
  std::vector<float> roots(weights.strengths);
  for (float& root : roots) root = std::sqrt(root);
  const SparsityPattern& links = *weights.links;
  for (TermId term = 0; term < links.rows(); ++term) {
    for (auto entry = links.starts[term]; entry < links.starts[term + 1]; ++entry) {
      values[(entry * kChannels) + channel] =
          weights.values[entry] / (roots[term] * roots[links.columns[entry]]);
    }
  }
  return roots;
}

WalkFeatures::WalkFeatures(const Context& context, const Graph& graph, Span horizon,
                           std::span<const std::string> kinds, std::size_t max_links) {
  const auto damping = damp_surges(graph, horizon);
  const Decay recent = recent_decay(horizon, last_unit_share(graph, horizon.unit()), damping);
  const Backbone backbone(context, graph, recent, max_links);
  const SparsityPattern& links = *backbone.links();
  require_memory(context, "walking the links", 3 * sizeof(float) * kChannels * links.columns.size());
  WalkMatrices& matrices = pairs.matrices;
  matrices = {backbone.links(), Floats(links.columns.size() * kChannels),
              Floats(links.columns.size() * kChannels)};
  pairs.scales = Matrix(graph.size(), kWalkFeatures);

  const LinkWeights plain = backbone.select(LinkWeights(graph));
  const auto root_degrees = set_walk_channel(plain, 0, matrices.deep);
  set_channel(plain.values, 0, matrices.shallow);
  pairs.common_neighbors = kShallowSquares;
  add_walk(pairs, kShallowSquares, 1);
  resource_allocation_ = add_walk(pairs, kDeepSquares, 100, root_degrees);
  add_walk(pairs, kDeepCubes, 100, root_degrees);  // Three-step paths over their inner degrees.

  std::size_t channel = 0;
  for (const Decay decay : {Decay{.damping = damping}, recent}) {
    const LinkWeights weights = backbone.select({context, graph, decay});
    const auto roots = set_walk_channel(weights, ++channel, matrices.deep);
    auto specificity = link_specificity(weights);
    set_channel(specificity, channel, matrices.shallow);
    add_walk(pairs, kDeepSquares + channel, 1e3, roots);                   // WP
    add_walk(pairs, kDeepSquares + channel, 1e4);                          // WP / sqrt(s_i s_j)
    recent_walk = add_walk(pairs, kDeepCubes + channel, 1e3, roots);       // WPP
    add_walk(pairs, kDeepCubes + channel, 10 * weights.total, roots, -1);  // WPP S / (s_i s_j)
    add_walk(pairs, kShallowSquares + channel, 100, row_lengths(links, specificity), -1);  // Cosine.
    profiles = {links, graph.size(), std::move(specificity)};
    if (channel != kRecentChannel)
      undecayed_specificity_ = std::make_shared<SparseMatrix>(std::exchange(profiles, {}));
    pairs.rough_scales = roots;
  }
  for (std::size_t k = 0; k < kBorrowedWalks; ++k) add_walk(pairs, kSummedWalks + k, 10);
  for (float& scale : pairs.rough_scales) scale *= std::sqrt(scale);
  normalize_rows(profiles);

  pairs.traits = term_traits(graph, horizon, profiles, kinds, recent);
  pairs.gaps = kDistinctTraits;
}

std::size_t WalkFeatures::feature_of(std::string_view baseline) const {
  if (baseline == "degree_product") return pairs.joint_count() + kRelativeDegreeTrait;
  return baseline == "resource_allocation" ? resource_allocation_ : recent_walk;
}

void WalkFeatures::borrow(const Matrix& lookalikes, const Matrix& relatives) {
  pairs.matrices.sums = borrowed_walks(lookalikes, relatives, undecayed_specificity_);
}

}  // namespace forelink
