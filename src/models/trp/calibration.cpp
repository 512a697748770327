#include "models/trp/calibration.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"

namespace forelink {
namespace {

constexpr std::size_t kMostLinks = 5000;
constexpr std::size_t kUniformPairs = 20'000;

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
  for (std::size_t k = 0; k < kUniformPairs && !left.empty(); ++k) {
    const Pair pair{left[random.below(left.size())], right[random.below(right.size())]};
    if (pair.a != pair.b && is_candidate(pair)) pairs.push_back(pair);
  }
  return pairs;
}

}  // namespace

Matrix calibrate(const Context& context, const Windows& windows, TrpEngine& engine, std::uint64_t seed) {
  const Graph& graph = *windows.graph;
  // This is the last window whose horizon is over.
  const auto then = static_cast<std::size_t>(windows.first_labeled(graph.cutoff() + 1)) - 1;
  const Month start = windows.ends[then];
  const auto came = [&](Month month) { return month > start && month <= start + windows.horizon.months; };
  std::vector<TermId> all(graph.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<TermId> known;
  std::vector<TermId> arrived;
  std::vector<Term> arrived_terms;
  // The links that came, between known terms and from a term that arrived to a known one.
  std::array<std::vector<Pair>, 2> links;
  for (const TermId a : all) {
    const bool is_known = windows.arrivals[a] <= start;
    if (is_known) known.push_back(a);
    if (came(windows.arrivals[a])) {
      arrived.push_back(a);
      arrived_terms.push_back(graph.term(a));
    }
    for (auto entry = graph.links().starts[a]; entry < graph.links().starts[a + 1]; ++entry) {
      const TermId b = graph.links().columns[entry];
      if (came(graph.first_linked()[entry]) && windows.arrivals[b] <= start && (!is_known || a < b))
        links[is_known ? 0 : 1].push_back({a, b});
    }
  }

  // The terms that arrived in that window, with only their descriptions, stand in for today's new terms.
  engine.add_terms(context, features_by_description(context, windows.space, arrived_terms));
  std::vector<TermId> stand_ins(arrived.size());
  std::iota(stand_ins.begin(), stand_ins.end(), graph.size());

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
