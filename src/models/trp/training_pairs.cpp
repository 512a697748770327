#include "models/trp/training_pairs.h"

#include <algorithm>

#include "base/random.h"

namespace forelink {
namespace {

constexpr int kPartners = 20;
/// On a large graph an epoch is a uniform sample of about this many of its pairs.
constexpr double kMostPairs = 1'000'000;

struct Row {
  Pair pair;
  std::uint8_t labeled_from;
};

}  // namespace

TrainingPairs::TrainingPairs(const Windows& windows, std::uint64_t seed) {
  const Graph& graph = *windows.graph;
  const auto never = static_cast<std::uint8_t>(windows.count());
  const auto first_counted = [&](TermId term) { return windows.first_labeled(windows.arrivals[term]); };
  std::vector<std::vector<TermId>> present(windows.count() - 1);
  auto expected = static_cast<double>(graph.link_count());
  for (TermId term = 0; term < graph.size(); ++term) {
    for (std::size_t k = first_counted(term); k < present.size(); ++k, expected += kPartners)
      present[k].push_back(term);
  }

  Random random(seed);
  const auto is_kept = [&] { return random.uniform() * expected < kMostPairs; };
  std::vector<Row> rows;
  for (TermId a = 0; a < graph.size(); ++a) {
    for (auto entry = graph.links().starts[a]; entry < graph.links().starts[a + 1]; ++entry) {
      const TermId b = graph.links().columns[entry];
      if (a < b && is_kept()) rows.push_back({{a, b}, windows.first_labeled(graph.first_linked()[entry])});
    }
  }
  for (const auto& terms : present) {
    for (std::size_t k = 0; k < terms.size() * kPartners; ++k) {
      const Pair pair = Pair{terms[k / kPartners], terms[random.below(terms.size())]}.sorted();
      if (pair.a != pair.b && !graph.link(pair.b, pair.a) && is_kept()) rows.push_back({pair, never});
    }
  }
  random.shuffle(std::span(rows));
  for (const Row& row : rows) {
    pairs.push_back(row.pair);
    counted_from.push_back(std::max(first_counted(row.pair.a), first_counted(row.pair.b)));
    labeled_from.push_back(row.labeled_from);
    states += never - counted_from.back();
    labeled_states += never - row.labeled_from;
  }
}

TrpBatch TrainingPairs::batch(std::size_t begin, std::size_t end) const {
  return {std::span(pairs).subspan(begin, end - begin), std::span(counted_from).subspan(begin, end - begin),
          std::span(labeled_from).subspan(begin, end - begin)};
}

}  // namespace forelink
