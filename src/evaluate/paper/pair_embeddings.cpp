#include "evaluate/paper/pair_embeddings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "base/progress.h"
#include "base/random.h"
#include "base/text.h"
#include "compute/tsne.h"

namespace forelink {

std::vector<MappedPair> map_pairs(const Context& context, const SampledSplit& split,
                                  const InductiveScorer& model, const Verdicts& verdicts,
                                  std::uint64_t seed) {
  constexpr std::size_t kMappedPairs = 800;
  std::vector<std::size_t> chosen(split.pairs.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  Random(seed).shuffle(std::span(chosen));
  chosen.resize(std::min(chosen.size(), kMappedPairs));
  std::vector<Pair> pairs(chosen.size());
  std::ranges::transform(chosen, pairs.begin(), [&](std::size_t k) { return split.pairs[k]; });
  const Matrix places = tsne(context, model.embed(context, pairs), seed);
  std::vector<MappedPair> map(pairs.size());
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    map[k] = {split.term(pairs[k].a).name,
              split.term(pairs[k].b).name,
              split.labels[chosen[k]] != 0,
              verdicts.scores[chosen[k]] > verdicts.threshold,
              places(k, 0),
              places(k, 1)};
  }
  return map;
}

void write_embeddings(const Context& context, const SampledSplit& split, const InductiveScorer& model,
                      const Verdicts& verdicts, std::ostream& out) {
  constexpr std::size_t kPairsAtOnce = 8192;
  Progress progress(context, "Writing the pair embeddings", split.pairs.size());
  for (std::size_t begin = 0; begin < split.pairs.size(); begin += kPairsAtOnce) {
    const auto pairs =
        std::span(split.pairs).subspan(begin, std::min(kPairsAtOnce, split.pairs.size() - begin));
    const Matrix states = model.embed(context, pairs);
    if (begin == 0) {
      out << "term_a\tterm_b\tlabel\tscore";
      for (std::size_t d = 0; d < states.columns(); ++d) out << "\th" << d;
      out << '\n';
    }
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      out << fmt::format("{}\t{}\t{}\t{}\t{:.4f}\n", tsv_cell(split.term(pairs[k].a).name),
                         tsv_cell(split.term(pairs[k].b).name), split.labels[begin + k],
                         verdicts.scores[begin + k], fmt::join(states.row(k), "\t"));
    }
    progress.advance(pairs.size());
  }
}

}  // namespace forelink
