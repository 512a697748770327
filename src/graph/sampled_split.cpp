#include "graph/sampled_split.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "base/random.h"

namespace forelink {

SampledSplit::SampledSplit(const Graph& earlier, const Graph& later, std::uint64_t seed) : graph(&earlier) {
  constexpr int kPartners = 40;
  std::unordered_map<std::string_view, TermId> known;
  for (TermId id = 0; id < earlier.size(); ++id) known.emplace(earlier.key(id), id);
  // By name: the later graph's own order is that of degree, which would give the answers away.
  std::vector<TermId> by_name(later.size());
  std::iota(by_name.begin(), by_name.end(), 0);
  std::ranges::sort(by_name, {}, [&](TermId term) { return later.corpus_term(term); });
  std::vector<TermId> ids(later.size());
  for (const TermId term : by_name) {
    const auto found = known.find(later.key(term));
    ids[term] = found != known.end() ? found->second : size();
    if (found == known.end()) new_terms.push_back(later.term(term));
  }

  std::vector<std::pair<Pair, bool>> rows;
  const auto add = [&](TermId a, TermId b, bool label) {
    const Pair pair = Pair{ids[a], ids[b]}.sorted();
    if (is_new(pair.b) || !earlier.link(pair.a, pair.b)) rows.emplace_back(pair, label);
  };
  Random random(seed);
  for (TermId a = 0; a < later.size(); ++a) {
    for (const TermId b : later.links().row(a)) {
      if (a < b) add(a, b, true);
    }
    for (int k = 0; k < kPartners; ++k) {
      const auto b = static_cast<TermId>(random.below(later.size()));
      if (a != b && !later.link(a, b)) add(a, b, false);
    }
  }
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  for (const auto& [pair, label] : rows) {
    pairs.push_back(pair);
    labels.push_back(label ? 1 : 0);
  }
}

}  // namespace forelink
