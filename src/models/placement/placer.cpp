#include "models/placement/placer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "compute/dense.h"
#include "models/scorer.h"

namespace forelink {
namespace {

using Weights = Placer::Weights;

constexpr int kHorizonsFitted = 2;
constexpr std::size_t kMostTermsPerHorizon = 400;
constexpr std::size_t kSimilarTermsListed = 30;
/// A term that the user calls related counts like a close description.
constexpr float kSimilarityOfNamed = 0.5F;
/// The fit starts from these, and they count as `kPriorLinks` links from each source. They decide alone in a
/// study that has gained no term.
constexpr Weights kPriorWeights{8, 0.7, 0.1, 0.05, 8, 0.6};
constexpr double kPriorLinks = 2;

bool is_described(const Term& term) {
  return !term.description.empty() || !term.vector.empty();
}

float logit_of_rate(double rate) {
  // No pair is impossible, and none is certain.
  return static_cast<float>(std::log(std::expm1(std::clamp(rate, 1e-9, 7.0))));
}

/// What the fit needs of one term that arrived.
struct Arrival {
  /// The strengths, summed over all possible partners.
  Weights totals{};
  /// The strengths of each partner that it got.
  std::vector<Weights> partners;
};

void add_arrivals(const Context& context, const Graph& graph, const Likeness& likeness, Month start,
                  Span horizon, std::vector<Arrival>& arrivals) {
  const auto came = [&](Month month) { return month > start && month <= start + horizon.months; };
  const auto months = likeness.arrivals();
  if (months.empty() || std::ranges::min(months) > start) return;
  std::vector<TermId> terms;
  for (TermId term = 0; term < graph.size(); ++term) {
    if (came(months[term])) terms.push_back(term);
  }
  terms = sample_of_described(graph, std::move(terms), kMostTermsPerHorizon);
  if (terms.empty()) return;

  const LinkSources sources(context, graph, start, horizon);
  const std::size_t first = arrivals.size();
  arrivals.resize(first + terms.size());
  Progress progress(context, "Learning from the terms that were new", terms.size());
  parallel_for(context, terms.size(), [&](std::size_t k, std::size_t) {
    const Matrix strengths = sources.strengths(likeness.compare(graph.term(terms[k]), start));
    Arrival& arrival = arrivals[first + k];
    for (std::size_t source = 0; source < kLinkSources; ++source)
      arrival.totals[source] =
          std::accumulate(strengths.row(source).begin(), strengths.row(source).end(), 0.0);
    for (auto entry = graph.links().starts[terms[k]]; entry < graph.links().starts[terms[k] + 1]; ++entry) {
      const TermId partner = graph.links().columns[entry];
      if (!came(graph.first_linked()[entry]) || months[partner] > start) continue;
      Weights& row = arrival.partners.emplace_back();
      for (std::size_t source = 0; source < kLinkSources; ++source) row[source] = strengths(source, partner);
    }
    progress.advance();
  });
}

/// Maximizes the likelihood of a noisy-or by EM. Given a link with rate r, a source with rate s has caused
/// s / (1 - exp(-r)) meetings, on average.
Weights fit_weights(const Context& context, const Graph& graph, const Likeness& likeness, Span horizon) {
  constexpr int kRounds = 100;
  std::vector<Arrival> arrivals;
  for (int back = 1; back <= kHorizonsFitted; ++back)
    add_arrivals(context, graph, likeness, graph.cutoff() - (back * horizon.months), horizon, arrivals);
  Weights weights = kPriorWeights;
  for (int round = 0; round < kRounds; ++round) {
    Weights meetings{};
    Weights totals{};
    for (const Arrival& arrival : arrivals) {
      std::ranges::transform(totals, arrival.totals, totals.begin(), std::plus());
      for (const Weights& strengths : arrival.partners) {
        const double chance =
            -std::expm1(-std::inner_product(weights.begin(), weights.end(), strengths.begin(), 1e-30));
        for (std::size_t k = 0; k < kLinkSources; ++k) meetings[k] += weights[k] * strengths[k] / chance;
      }
    }
    for (std::size_t k = 0; k < kLinkSources; ++k)
      weights[k] = (meetings[k] + kPriorLinks) / (totals[k] + (kPriorLinks / kPriorWeights[k]));
  }
  return weights;
}

}  // namespace

std::vector<TermId> sample_of_described(const Graph& graph, std::vector<TermId> terms, std::size_t most) {
  const auto is_bare = [&](TermId term) { return !is_described(graph.term(term)); };
  if (!std::ranges::all_of(terms, is_bare)) std::erase_if(terms, is_bare);
  std::ranges::sort(terms, {}, [&](TermId term) { return std::pair(hash_text(graph.key(term)), term); });
  terms.resize(std::min(terms.size(), most));
  return terms;
}

Placer::Placer(const Context& context, const Graph& graph, Span horizon)
    : graph_(&graph),
      likeness_(context, graph),
      weights_(fit_weights(context, graph, likeness_, horizon)),
      sources_(context, graph, graph.cutoff(), horizon) {}

PlacedTerm Placer::place(const Term& term, std::span<const TermId> like) const {
  PlacedTerm placed{std::vector<float>(graph_->size()), {}};
  std::vector<Comparison> views;
  if (!like.empty()) {
    Comparison& named = views.emplace_back(Comparison{placed.scores, placed.scores});
    for (const TermId related : like) {
      named.similarities[related] = kSimilarityOfNamed;
      placed.similar.push_back({related, std::nullopt});
    }
  }
  Term described = like.empty() || is_described(term) ? term : Term{};
  for (const TermId related : is_described(term) ? std::span<const TermId>() : like)
    described.description += describe(graph_->term(related)) + " ";
  const auto& similarities = views.emplace_back(likeness_.compare(described, graph_->cutoff())).similarities;
  for (const TermId other : places_of_largest(similarities, kSimilarTermsListed)) {
    if (std::ranges::count(like, other) == 0) placed.similar.push_back({other, similarities[other]});
  }
  for (const Comparison& view : views) {
    const Matrix strengths = sources_.strengths(view);
    for (std::size_t k = 0; k < kLinkSources; ++k)
      add_scaled(strengths.row(k), static_cast<float>(weights_[k] / static_cast<double>(views.size())),
                 placed.scores);
  }
  for (float& score : placed.scores) score = logit_of_rate(score);
  return placed;
}

float Placer::score_between(const PlacedTerm& a, const PlacedTerm& b) const {
  const auto one_way = [&](const PlacedTerm& from, const PlacedTerm& to) {
    double sum = 0;
    double total = 1e-30;
    for (const auto& [term, similarity] : to.similar) {
      const double weight = std::pow(similarity.value_or(kSimilarityOfNamed), 2);
      sum += weight * probability_of(from.scores[term]) /
             static_cast<double>(graph_->term_papers().row(term).size());
      total += weight;
    }
    return sum / total;
  };
  return logit_of_rate((one_way(a, b) + one_way(b, a)) / 2);
}

}  // namespace forelink
