#include "models/walk/features.h"

#include <cmath>
#include <functional>

#include "base/memory.h"
#include "graph/surge.h"
#include "graph/volume.h"
#include "models/walk/lenders.h"
#include "models/walk/traits.h"

namespace forelink {
namespace {

/// Collects the features log1p(factor * walk * scale_i * scale_j).
class WalkList {
 public:
  explicit WalkList(std::size_t terms) : terms_(terms) {}

  /// The scale is base^power, or 1 without a base. Returns the feature's number.
  std::size_t add(std::size_t source, double factor, std::span<const float> base = {}, int power = 1) {
    std::vector<float>& scales = scales_.emplace_back(terms_, static_cast<float>(std::sqrt(factor)));
    for (std::size_t term = 0; term < base.size(); ++term)
      scales[term] *= power > 0 ? base[term] : 1 / base[term];
    sources_.push_back(source);
    return sources_.size() - 1;
  }

  void move_to(PairFeatures& features) {
    features.scales = Matrix(terms_, scales_.size());
    for (std::size_t f = 0; f < scales_.size(); ++f) {
      for (std::size_t term = 0; term < terms_; ++term) features.scales(term, f) = scales_[f][term];
    }
    features.sources = std::move(sources_);
  }

 private:
  std::size_t terms_;
  std::vector<std::size_t> sources_;
  std::vector<std::vector<float>> scales_;
};

void set_channel(std::span<const float> links, std::size_t channel, Floats& values) {
  for (std::size_t entry = 0; entry < links.size(); ++entry)
    values[(entry * kChannels) + channel] = links[entry];
}

std::vector<float> row_lengths(const Pattern& pattern, std::span<const float> values) {
  std::vector<float> lengths(pattern.rows());
  for (std::size_t i = 0; i < pattern.rows(); ++i) {
    double sum = 1e-18;
    for (const double value : values.subspan(pattern.starts[i], pattern.row(i).size())) sum += value * value;
    lengths[i] = static_cast<float>(std::sqrt(sum));
  }
  return lengths;
}

}  // namespace

Decay walk_decay(Span horizon) {
  return {horizon.unit(), 0.6 * horizon.units()};
}

std::vector<float> set_walk_channel(const LinkWeights& weights, std::size_t channel, Floats& values) {
  std::vector<float> roots(weights.strengths);
  for (float& root : roots) root = std::sqrt(root);
  const Pattern& links = *weights.links;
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
  Decay recent = walk_decay(horizon);
  recent.last_share = last_unit_share(graph, horizon.unit());
  recent.damping = damping;
  const Backbone backbone(context, graph, recent, max_links);
  const Pattern& links = *backbone.links();
  require_memory(context, "walking the links", 3 * sizeof(float) * kChannels * links.columns.size());
  WalkMatrices& matrices = pairs.matrices;
  matrices = {backbone.links(), Floats(links.columns.size() * kChannels),
              Floats(links.columns.size() * kChannels)};
  WalkList walks(graph.size());

  const LinkWeights plain = backbone.select(LinkWeights(graph));
  const auto root_degrees = set_walk_channel(plain, 0, matrices.deep);
  set_channel(plain.values, 0, matrices.shallow);
  pairs.common_neighbors = shallow_square(0);
  walks.add(shallow_square(0), 1);
  walks.add(deep_square(0), 100, root_degrees);  // Resource allocation.
  walks.add(deep_cube(0), 100, root_degrees);    // Three-step paths over their inner degrees.

  std::size_t channel = 0;
  for (const Decay decay : {Decay{.damping = damping}, recent}) {
    const LinkWeights weights = backbone.select({context, graph, decay});
    const auto roots = set_walk_channel(weights, ++channel, matrices.deep);
    auto specificity = link_specificity(weights);
    set_channel(specificity, channel, matrices.shallow);
    walks.add(deep_square(channel), 1e3, roots);                                   // WP
    walks.add(deep_square(channel), 1e4);                                          // WP / sqrt(s_i s_j)
    recent_walk = walks.add(deep_cube(channel), 1e3, roots);                       // WPP
    walks.add(deep_cube(channel), 10 * weights.total, roots, -1);                  // WPP S / (s_i s_j)
    walks.add(shallow_square(channel), 100, row_lengths(links, specificity), -1);  // Cosine.
    if (channel != kRecentChannel)
      lent_ = std::make_shared<SparseMatrix>(SparseMatrix{links, graph.size(), specificity});
    profiles.values = std::move(specificity);
    promise_scales = roots;
  }
  for (std::size_t k = 0; k < kBorrowedWalks; ++k) walks.add(product_sum(k), 10);
  for (float& scale : promise_scales) scale *= std::sqrt(scale);
  profiles.pattern = links;
  profiles.columns = graph.size();
  normalize_rows(profiles);

  walks.move_to(pairs);
  pairs.traits = term_traits(graph, horizon, profiles, kinds, damping);
  pairs.gaps = kDistinctTraits;
}

void WalkFeatures::borrow(const Matrix& lookalikes, const Matrix& relatives) {
  pairs.matrices.sums = {walk_of_lookalikes(lookalikes, lent_), walk_of_relatives(relatives, lent_)};
}

}  // namespace forelink
