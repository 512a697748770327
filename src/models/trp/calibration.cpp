#include "models/trp/calibration.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "graph/volume.h"
#include "models/trp/term_sampler.h"

namespace forelink {
namespace {

constexpr std::size_t kMostLinks = 5000;
constexpr std::size_t kDrawnPairs = 20'000;
/// The network has seen the outcome of every finished window, so there its logits look right at a slope of 1.
/// On the window after, they spread too widely. This was chosen on two earlier cut-offs each of two corpora.
constexpr double kShrinkage = 0.55;

struct Line {
  double slope = 1;
  double intercept = 0;
};

/// The point in [low, high] at which a rising function passes zero, or the nearer end.
template <typename Rising>
double root_of(double low, double high, Rising rising) {
  for (int k = 0; k < 20; ++k) (rising((low + high) / 2) < 0 ? low : high) = (low + high) / 2;
  return (low + high) / 2;
}

/// Returns the means of p and of p times the logit.
std::pair<double, double> expectations(std::span<const float> logits, Line line) {
  double sum = 0;
  double weighted = 0;
  for (const float logit : logits) {
    const double p = probability_of(static_cast<float>((line.slope * logit) + line.intercept));
    sum += p;
    weighted += p * logit;
  }
  return {sum / static_cast<double>(logits.size()), weighted / static_cast<double>(logits.size())};
}

double intercept_for(std::span<const float> uniform, double slope, double rate) {
  const double reach = (slope * std::ranges::max(uniform, {}, [](float x) { return std::abs(x); }));
  return root_of(-std::abs(reach) - 30, std::abs(reach) + 30,
                 [&](double intercept) { return expectations(uniform, {slope, intercept}).first - rate; });
}

/// Maximizes the logistic likelihood, at which the expected links match the observed in count and mean logit.
Line fit_line(std::span<const float> linked, std::span<const float> uniform_then,
              std::span<const float> uniform_now, double rate) {
  double mean = 0;
  for (const float logit : linked) mean += logit / static_cast<double>(linked.size());
  const double slope = root_of(0.01, 4, [&](double tried) {
    return expectations(uniform_then, {tried, intercept_for(uniform_then, tried, rate)}).second -
           (rate * mean);
  });
  return {slope, intercept_for(uniform_now, slope, rate)};
}

/// Uniform pairs of one term from each list, for which `is_candidate` holds.
template <typename Test>
std::vector<Pair> draw_pairs(std::span<const TermId> left, std::span<const TermId> right, Random& random,
                             Test is_candidate) {
  std::vector<Pair> pairs;
  for (std::size_t k = 0; k < kDrawnPairs && !left.empty(); ++k) {
    const Pair pair{left[random.below(left.size())], right[random.below(right.size())]};
    if (pair.a != pair.b && is_candidate(pair)) pairs.push_back(pair);
  }
  return pairs;
}

/// What came in the horizon after the last finished window.
struct LastOutcome {
  /// Adds the terms that arrived to the engine.
  LastOutcome(const Context& context, const Windows& windows, TrpEngine& engine)
      : window(windows.finished() - 1), start(windows.ends[window]), all(windows.graph->size()) {
    const Graph& graph = *windows.graph;
    const auto came = [&](Month month) { return month > start && month <= start + windows.horizon.months; };
    std::iota(all.begin(), all.end(), 0);
    std::vector<Term> arrived_terms;
    for (const TermId a : all) {
      const bool is_known = windows.arrivals[a] <= start;
      if (is_known) known.push_back(a);
      if (came(windows.arrivals[a])) {
        stand_ins.push_back(graph.size() + static_cast<TermId>(arrived.size()));
        arrived.push_back(a);
        arrived_terms.push_back(graph.term(a));
      }
      for (auto entry = graph.links().starts[a]; entry < graph.links().starts[a + 1]; ++entry) {
        const TermId b = graph.links().columns[entry];
        if (came(graph.first_linked()[entry]) && windows.arrivals[b] <= start && (!is_known || a < b))
          links[is_known ? 0 : 1].push_back({a, b});
      }
    }
    engine.add_terms(context, features_by_description(context, windows.space, arrived_terms,
                                                      windows.features[0].columns()));
  }

  std::size_t window;
  Month start;
  std::vector<TermId> all;
  std::vector<TermId> known;
  std::vector<TermId> arrived;
  /// The terms that arrived, with only their descriptions, stand in for today's new terms.
  std::vector<TermId> stand_ins;
  /// The links that came, between known terms and from a term that arrived to a known one.
  std::array<std::vector<Pair>, 2> links;
};

}  // namespace

Matrix calibrate_by_volume(const Context& context, const Windows& windows, TrpEngine& engine,
                           std::uint64_t seed) {
  const Graph& graph = *windows.graph;
  const LastOutcome last(context, windows, engine);
  const Volume volume(graph, windows.horizon);
  const double growth =
      volume.expected() /
      std::max(1.0, volume.in_window((graph.cutoff() - last.start) / windows.horizon.unit()));
  const TermSampler sampler(graph.links(), last.all);
  const auto weight_of = [&](TermId term) {
    return popularity_weight(term < graph.size() ? graph.degree(term) : 0);
  };
  Random random(seed);
  Matrix lines(2, 2);
  for (std::size_t kind = 0; kind < 2; ++kind) {
    if (kind == 1 && last.arrived.empty()) {
      std::ranges::copy(lines.row(0), lines.row(1).begin());
      break;
    }
    std::vector<Pair> pairs;
    for (std::size_t k = 0; k < kDrawnPairs; ++k) {
      const Pair pair{kind == 0 ? sampler.draw(random) : last.stand_ins[random.below(last.stand_ins.size())],
                      sampler.draw(random)};
      if (kind == 1 || (pair.a != pair.b && !graph.link(pair.a, pair.b))) pairs.push_back(pair);
    }
    // A pair that was drawn stands for `mass / (weight(a) weight(b))` candidates.
    const double mass = sampler.total_weight() / kDrawnPairs *
                        (kind == 0 ? sampler.total_weight() / 2
                                   : popularity_weight(0) * static_cast<double>(last.arrived.size()));
    const double wanted =
        std::max(0.5, static_cast<double>(last.links[kind].size())) * (kind == 0 ? growth : 1);
    const auto logits = engine.logits(context, pairs, windows.finished());
    lines(kind, 0) = static_cast<float>(kShrinkage);
    lines(kind, 1) = static_cast<float>(root_of(-60, 30, [&](double intercept) {
      double expected = 0;
      for (std::size_t k = 0; k < pairs.size(); ++k) {
        const double weight = static_cast<double>(weight_of(pairs[k].a)) * weight_of(pairs[k].b);
        expected += mass / (weight + std::exp(-(kShrinkage * logits[k]) - intercept));
      }
      return expected - wanted;
    }));
  }
  return lines;
}

Matrix calibrate_by_platt(const Context& context, const Windows& windows, TrpEngine& engine,
                          std::uint64_t seed) {
  const Graph& graph = *windows.graph;
  auto [then, start, all, known, arrived, stand_ins, links] = LastOutcome(context, windows, engine);
  Random random(seed);
  const auto unlinked_by = [&](Month month) {
    return [&graph, month](Pair pair) {
      const auto link = pair.a < graph.size() ? graph.link(pair.a, pair.b) : std::nullopt;
      return !link || graph.first_linked()[*link] > month;
    };
  };
  const auto count = static_cast<double>(known.size());
  const std::array candidates{
      ((count * (count - 1)) - static_cast<double>(windows.links[then].columns.size())) / 2,
      count * static_cast<double>(arrived.size())};
  Matrix lines(2, 2);
  Line line;
  for (std::size_t kind = 0; kind < 2; ++kind) {
    const double rate = static_cast<double>(links[kind].size()) / std::max(candidates[kind], 1.0);
    random.shuffle(std::span(links[kind]));
    links[kind].resize(std::min(links[kind].size(), kMostLinks));
    const auto pairs_then = draw_pairs(kind == 0 ? known : arrived, known, random, unlinked_by(start));
    const auto pairs_now = draw_pairs(kind == 0 ? all : stand_ins, all, random, unlinked_by(graph.cutoff()));
    const auto logits_now = engine.logits(context, pairs_now, windows.count());
    if (!links[kind].empty() && !pairs_then.empty() && !pairs_now.empty()) {
      line = fit_line(engine.logits(context, links[kind], then + 1),
                      engine.logits(context, pairs_then, then + 1), logits_now, rate);
    } else if (kind == 0 && !pairs_now.empty()) {
      // No link came, so the rate is taken to be that of half a link.
      line.intercept = intercept_for(logits_now, line.slope, 0.5 / std::max(candidates[0], 1.0));
    }
    lines(kind, 0) = static_cast<float>(line.slope);
    lines(kind, 1) = static_cast<float>(line.intercept);
  }
  return lines;
}

}  // namespace forelink
