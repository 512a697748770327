#include "evaluate/strict/precision.h"

#include <algorithm>
#include <map>

namespace forelink {
namespace {

struct Popularity {
  std::size_t most_papers;
  std::string_view name;
};
constexpr std::array<Popularity, 4> kPopularities{{{kRareTermPapers, "1-5 papers"},
                                                   {20, "6-20 papers"},
                                                   {100, "21-100 papers"},
                                                   {SIZE_MAX, "over 100 papers"}}};
/// Kinds beyond this many, the smallest, are reported as one group.
constexpr std::size_t kMostKinds = 8;

std::string kind_of(const Graph& graph, TermId term) {
  const auto& kinds = graph.term(term).kinds;
  return kinds.empty() ? "unknown" : kinds.front();
}

/// Splits the precision of one list by its members' popularity and kind.
class Groups {
 public:
  void add(std::size_t papers, const std::string& kind, double value, const Membership& membership) {
    const auto* popularity = std::ranges::lower_bound(kPopularities, papers, {}, &Popularity::most_papers);
    by_popularity_[static_cast<std::size_t>(popularity - kPopularities.begin())].add(value, membership);
    by_kind_[kind].emplace_back(value, membership);
  }

  [[nodiscard]] const ResampledMean& rarest() const { return by_popularity_[0]; }

  void append_to(std::vector<BacktestGroup>& groups, const std::string& measure) const {
    const auto append = [&](const std::string& split, std::string_view name, const ResampledMean& members) {
      const Resampled mean = members.mean();
      if (members.count() > 0)
        groups.push_back({measure, split, std::string(name), members.count(), mean.value, mean.interval()});
    };
    for (std::size_t k = 0; k < kPopularities.size(); ++k)
      append("popularity", kPopularities[k].name, by_popularity_[k]);

    std::vector<std::string> kinds;
    kinds.reserve(by_kind_.size());
    for (const auto& [kind, members] : by_kind_) kinds.push_back(kind);
    std::ranges::stable_sort(kinds, std::greater(),
                             [&](const auto& kind) { return by_kind_.at(kind).size(); });
    ResampledMean mean;
    for (std::size_t k = 0; k < kinds.size(); ++k) {
      for (const auto& [value, membership] : by_kind_.at(kinds[k])) mean.add(value, membership);
      if (k < kMostKinds) append("kind", kinds[k], std::exchange(mean, {}));
    }
    append("kind", "all others", mean);
  }

 private:
  std::array<ResampledMean, kPopularities.size()> by_popularity_;
  std::map<std::string, std::vector<std::pair<double, Membership>>> by_kind_;
};

/// A list that is shorter than the depth counts the rest as misses.
double share_of(std::size_t hits, std::size_t depth) {
  return static_cast<double>(hits) / static_cast<double>(depth);
}

}  // namespace

void Trial::fill_row() {
  std::ranges::transform(precision, row.precision.begin(), &Resampled::value);
  std::ranges::transform(precision, row.intervals.begin(), &Resampled::interval);
  row.term_precision = term_precision.value;
  row.term_interval = term_precision.interval();
  row.lead = lead.value;
  row.lead_interval = lead.interval();
}

Trial measure_precision(const Graph& graph, const Outcome& outcome, std::span<const ScoredPair> top,
                        std::span<const TermPartners> partners, std::uint64_t seed) {
  const auto papers_of = [&](TermId term) { return graph.term_papers().row(term).size(); };
  Trial trial;
  BacktestRow& row = trial.row;
  ResampledMean hits;
  Groups pairs;
  for (std::size_t k = 0; k < kBacktestDepths.size(); ++k) {
    const std::size_t depth = kBacktestDepths[k];
    while (hits.count() < std::min(depth, top.size())) {
      const auto [a, b] = top[hits.count()].pair;
      const Membership both = membership_of(graph.key(a), seed) & membership_of(graph.key(b), seed);
      const double hit = share_of(judge(top.subspan(hits.count(), 1), outcome).came_true, 1);
      hits.add(hit, both);
      const std::array kinds{kind_of(graph, a), kind_of(graph, b)};
      pairs.add(std::min(papers_of(a), papers_of(b)),
                std::ranges::min(kinds) + " ~ " + std::ranges::max(kinds), hit, both);
    }
    trial.precision[k].add_scaled(hits.mean(), share_of(hits.count(), depth));
    row.strong_precision[k] = share_of(judge(top.first(hits.count()), outcome).strong, depth);
  }

  ResampledMean shares;
  Groups terms;
  for (const auto& [term, best] : partners) {
    const Membership membership = membership_of(graph.key(term), seed);
    const double share = share_of(judge(best, outcome).came_true, kPartnersPerTerm);
    shares.add(share, membership);
    terms.add(papers_of(term), kind_of(graph, term), share, membership);
  }
  trial.term_precision = shares.mean();
  if (terms.rarest().count() > 0) row.rare_term_precision = terms.rarest().mean().value;
  pairs.append_to(row.groups, "p@10000");
  terms.append_to(row.groups, "term_p@10");
  trial.fill_row();
  return trial;
}

void set_leads(std::span<Trial> trials, std::span<const Trial> baselines) {
  const Resampled& best = std::ranges::max_element(baselines, {}, [](const Trial& each) {
                            return each.precision.back().value;
                          })->precision.back();
  for (Trial& trial : trials) {
    trial.lead = trial.precision.back();
    trial.lead.add_scaled(best, -1);
    trial.fill_row();
  }
}

BacktestRow mean_row(std::span<const Trial> trials) {
  const auto mean_of = [&](auto figure) -> std::optional<double> {
    double sum = 0;
    double count = 0;
    for (const Trial& trial : trials) {
      const std::optional<double> value = std::invoke(figure, trial.row);
      sum += value.value_or(0);
      count += value ? 1 : 0;
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
  };
  const double share = 1 / static_cast<double>(trials.size());
  Trial mean;
  BacktestRow& row = mean.row;
  for (const Trial& trial : trials) {
    for (std::size_t k = 0; k < kBacktestDepths.size(); ++k) {
      mean.precision[k].add_scaled(trial.precision[k], share);
      row.strong_precision[k] += share * trial.row.strong_precision[k];
    }
    mean.term_precision.add_scaled(trial.term_precision, share);
    mean.lead.add_scaled(trial.lead, share);
    row.average_precision += share * trial.row.average_precision;
    row.auc += share * trial.row.auc;
  }
  row.model = trials[0].row.model;
  row.rare_term_precision = mean_of(&BacktestRow::rare_term_precision);
  row.expected_precision = mean_of(&BacktestRow::expected_precision);
  row.new_term_precision = mean_of(&BacktestRow::new_term_precision);
  mean.fill_row();
  return row;
}

}  // namespace forelink
