#include "evaluate/strict/function_scores.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/progress.h"
#include "forelink/error.h"

namespace forelink {
namespace {

PastGraph describe_graph(const Graph& graph, Span horizon) {
  PastGraph past{graph.cutoff(),
                 horizon,
                 {},
                 {},
                 graph.links().starts,
                 graph.links().columns,
                 graph.first_linked(),
                 graph.paper_terms().starts,
                 graph.paper_terms().columns,
                 graph.months()};
  for (TermId term = 0; term < graph.size(); ++term) {
    past.names.push_back(graph.term(term).name);
    past.ids.push_back(graph.term(term).id);
  }
  return past;
}

}  // namespace

UserScores::UserScores(const Target& target, RankOrder order, const ScoreFunction& function)
    : FunctionScores(target, order, {}),
      name_(function.name),
      ask_(function.make(describe_graph(target.graph(), target.horizon()))) {}

std::vector<float> UserScores::score(const Context& context, std::span<const Pair> pairs) const {
  std::map<Pair, float> found;
  for (const Pair pair : pairs) found[pair] = 0;
  sweep(context, "Asking " + name_, target().first_terms(), [&](const ScoredBlock& block, std::size_t) {
    const TermId a = block.rows[0];
    for (auto each = found.lower_bound({a, 0}); each != found.end() && each->first.a == a; ++each)
      each->second =
          block.scores[std::ranges::lower_bound(block.columns, each->first.b) - block.columns.begin()];
  });
  std::vector<float> scores(pairs.size());
  std::ranges::transform(pairs, scores.begin(), [&](Pair pair) { return found[pair]; });
  kept_.merge(found);
  return scores;
}

void UserScores::sweep(const Context& context, const std::string& step, std::span<const TermId> rows,
                       const Visitor& visit) const {
  const Graph& graph = target().graph();
  Progress progress(context, step, (rows.size() + kBlockRows - 1) / kBlockRows);
  for (; !rows.empty(); progress.advance()) {
    const auto block = rows.first(std::min(kBlockRows, rows.size()));
    rows = rows.subspan(block.size());
    std::vector<TermId> a;
    std::vector<TermId> b;
    for (const TermId term : block) {
      std::ranges::set_difference(std::views::iota(term + 1, graph.size()), graph.links().row(term),
                                  std::back_inserter(b));
      a.resize(b.size(), term);
    }
    std::vector<float> scores(a.size());
    if (!a.empty()) ask_(a, b, scores);
    auto kept = kept_.lower_bound({block[0], 0});
    for (std::size_t k = 0; k < a.size(); ++k) {
      const bool is_kept = kept != kept_.end() && kept->first == Pair{a[k], b[k]};
      scores[k] = is_kept ? (kept++)->second : checked(scores[k], {a[k], b[k]});
    }
    for (const TermId& term : block) {
      const auto own = std::ranges::equal_range(a, term);
      const auto first = static_cast<std::size_t>(own.begin() - a.begin());
      visit({{&term, 1}, std::span(b).subspan(first, own.size()), scores.data() + first}, 0);
    }
  }
}

float UserScores::checked(float score, Pair pair) const {
  if (std::isnan(score)) {
    throw Error(fmt::format("the score that '{}' gives {} and {} is not a number. Give such pairs a low one.",
                            name_, target().term(pair.a).name, target().term(pair.b).name));
  }
  // Adding zero turns -0 into 0, which sorts by its bits as by its value.
  return std::clamp(score, std::numeric_limits<float>::lowest(), std::numeric_limits<float>::max()) + 0.0F;
}

}  // namespace forelink
