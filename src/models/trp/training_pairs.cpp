#include "models/trp/training_pairs.h"

#include <algorithm>

#include "base/random.h"
#include "models/trp/term_sampler.h"

namespace forelink {
namespace {

constexpr int kPartners = 20;
constexpr int kDrawsPerLink = 2;
/// On a large graph an epoch is a uniform sample of about this many of its pairs.
constexpr double kMostPairs = 1'000'000;

struct Row {
  Pair pair;
  std::uint8_t counted_from;
  std::uint8_t labeled_from;
  std::uint8_t counted_until;
};

/// Calls `visit(pair, month of its first paper)` once for each link.
template <typename Visit>
void visit_links(const Graph& graph, Visit visit) {
  for (TermId a = 0; a < graph.size(); ++a) {
    for (auto entry = graph.links().starts[a]; entry < graph.links().starts[a + 1]; ++entry) {
      const TermId b = graph.links().columns[entry];
      if (a < b) visit(Pair{a, b}, graph.first_linked()[entry]);
    }
  }
}

std::vector<TermId> terms_counted_in(const Windows& windows, std::size_t window) {
  std::vector<TermId> terms;
  for (TermId term = 0; term < windows.graph->size(); ++term) {
    if (windows.first_labeled(windows.arrivals[term]) <= window) terms.push_back(term);
  }
  return terms;
}

std::vector<Row> rows_of_paper(const Windows& windows, Random& random) {
  const Graph& graph = *windows.graph;
  const auto never = static_cast<std::uint8_t>(windows.count());
  std::vector<std::vector<TermId>> present;
  auto expected = static_cast<double>(graph.link_count());
  while (present.size() + 1 < windows.count())
    expected += kPartners *
                static_cast<double>(present.emplace_back(terms_counted_in(windows, present.size())).size());

  std::vector<Row> rows;
  const auto offer = [&](Pair pair, std::uint8_t labeled_from) {
    if (random.uniform() * expected >= kMostPairs) return;
    const Month arrival = std::max(windows.arrivals[pair.a], windows.arrivals[pair.b]);
    rows.push_back({pair, windows.first_labeled(arrival), labeled_from, never});
  };
  visit_links(graph, [&](Pair pair, Month month) { offer(pair, windows.first_labeled(month)); });
  for (const auto& terms : present) {
    for (std::size_t k = 0; k < terms.size() * kPartners; ++k) {
      const Pair pair = Pair{terms[k / kPartners], terms[random.below(terms.size())]}.sorted();
      if (pair.a != pair.b && !graph.link(pair.b, pair.a)) offer(pair, never);
    }
  }
  return rows;
}

std::vector<Row> rows_of_forecast(const Windows& windows, Random& random) {
  const Graph& graph = *windows.graph;
  const auto is_next = [&](Month month, std::size_t window) {
    return month > windows.ends[window] && month <= windows.ends[window] + windows.horizon.months;
  };
  double links = 0;
  for (std::size_t window = 0; window < windows.finished(); ++window)
    visit_links(graph, [&](Pair, Month month) { links += is_next(month, window) ? 1 : 0; });
  const double kept_share = kMostPairs / ((1 + kDrawsPerLink) * links);

  std::vector<Row> rows;
  for (std::uint8_t window = 0; window < static_cast<std::uint8_t>(windows.finished()); ++window) {
    const auto next = static_cast<std::uint8_t>(window + 1);
    const TermSampler sampler(windows.links[window], terms_counted_in(windows, window));
    visit_links(graph, [&](Pair linked, Month month) {
      if (!is_next(month, window) || random.uniform() >= kept_share) return;
      rows.push_back({linked, window, window, next});
      for (int k = 0; k < kDrawsPerLink; ++k) {
        const Pair pair = Pair{sampler.draw(random), sampler.draw(random)}.sorted();
        const auto link = graph.link(pair.b, pair.a);
        if (pair.a != pair.b && (!link || windows.first_labeled(graph.first_linked()[*link]) > window))
          rows.push_back({pair, window, next, next});
      }
    });
  }
  return rows;
}

}  // namespace

TrainingPairs::TrainingPairs(const Windows& windows, std::uint64_t seed) {
  Random random(seed);
  auto rows = windows.follows_paper ? rows_of_paper(windows, random) : rows_of_forecast(windows, random);
  random.shuffle(std::span(rows));
  for (const Row& row : rows) {
    pairs.push_back(row.pair);
    counted_from.push_back(row.counted_from);
    labeled_from.push_back(row.labeled_from);
    counted_until.push_back(row.counted_until);
    states += row.counted_until - row.counted_from;
    labeled_states += row.counted_until - row.labeled_from;
  }
}

TrpBatch TrainingPairs::batch(std::size_t begin, std::size_t end) {
  std::vector<Row> rows;
  for (auto k = begin; k < end; ++k)
    rows.push_back({pairs[k], counted_from[k], labeled_from[k], counted_until[k]});
  std::ranges::stable_sort(rows, {}, &Row::counted_until);
  for (auto k = begin; k < end; ++k) {
    const Row& row = rows[k - begin];
    std::tie(pairs[k], counted_from[k], labeled_from[k], counted_until[k]) =
        std::tie(row.pair, row.counted_from, row.labeled_from, row.counted_until);
  }
  const auto part = [&](const auto& all) { return std::span(all).subspan(begin, end - begin); };
  return {part(pairs), part(counted_from), part(labeled_from), part(counted_until)};
}

}  // namespace forelink
