#include "screen/many_labels.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "base/progress.h"
#include "base/random.h"
#include "pu/pooled_model.h"
#include "screen/label_clues.h"
#include "screen/label_screen.h"

namespace forelink {
namespace {

using Label = LabelMembers::value_type;

struct PairSample {
  std::vector<float> clues;
  std::vector<std::uint8_t> known;
  std::vector<float> counts;
};

/// Keeps the known pairs and those that look like them, and one in 25 of the rest.
PairSample sample_pairs(const LabelClues& evidence, const Label& label, Random random) {
  constexpr std::uint64_t kThinning = 25;
  const Matrix clues = evidence.of(label.first, label.second);
  PairSample sample;
  for (std::size_t i = 0; i < clues.rows(); ++i) {
    const bool is_known = std::ranges::binary_search(label.second, i);
    const bool is_kept = is_known || clues.rows() < 1000 || clues(i, LabelClues::kStandardLikeness) > 1.6F ||
                         clues(i, LabelClues::kNameInText) > 0.9F;
    if (!is_kept && random.below(kThinning) != 0) continue;
    std::ranges::copy(clues.row(i), std::back_inserter(sample.clues));
    sample.known.push_back(is_known ? 1 : 0);
    sample.counts.push_back(is_kept ? 1 : kThinning);
  }
  return sample;
}

PooledModel fit_to_labels(const Context& context, const LabelClues& evidence,
                          std::span<const Label* const> labels, std::uint64_t seed) {
  // Ten weights need no more labels than this, spread evenly over the list.
  constexpr std::size_t kMostLabelsFitted = 250;
  std::vector<PairSample> samples(std::min(labels.size(), kMostLabelsFitted));
  parallel_for(context, samples.size(), [&](std::size_t k, std::size_t) {
    samples[k] =
        sample_pairs(evidence, *labels[k * labels.size() / samples.size()], Random(derive_seed(seed, k)));
  });
  PairSample all;
  for (const PairSample& sample : samples) {
    std::ranges::copy(sample.clues, std::back_inserter(all.clues));
    std::ranges::copy(sample.known, std::back_inserter(all.known));
    std::ranges::copy(sample.counts, std::back_inserter(all.counts));
  }
  Matrix rows(all.known.size(), LabelClues::kClueCount);
  std::ranges::copy(all.clues, rows.values().begin());
  return {rows, all.known, all.counts};
}

LabelScreen screen_by_pooled_model(const Context& context, const ScreenInput& input,
                                   const LabelClues& evidence, const PooledModel& model, const Label& label,
                                   const ScreenOptions& options) {
  const Matrix clues = evidence.of(label.first, label.second);
  std::vector<float> scores(clues.rows());
  std::vector<Standing> standings(clues.rows(), Standing::kNegative);
  for (const std::size_t row : label.second) standings[row] = Standing::kPositive;
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < clues.rows(); ++i) {
    scores[i] = model.score(clues.row(i));
    if (!input.is_ranked[i] || standings[i] == Standing::kPositive) continue;
    standings[i] = Standing::kUndecided;
    order.push_back(i);
  }
  order = by_falling_score(std::move(order), scores);

  RemainingCount count;
  double variance = 0;
  for (const std::size_t row : order) {
    const double p = count.probabilities.emplace_back(model.probability(scores[row]));
    count.median += p;
    variance += p * (1 - p);
  }
  // Where the scores are blunt, the count follows the label's known papers and the shared c, with their
  // errors.
  const double doubt = (1 - model.sharpness()) * ((1 / static_cast<double>(label.second.size())) + 0.15);
  const double reach = std::exp(1.96 * std::sqrt(doubt + (variance / std::pow(count.median + 1, 2))));
  count.low = std::max(0.0, ((count.median + 1) / reach) - 1);
  count.high = ((count.median + 1) * reach) - 1;
  LabelScreen result = summarize_count(context, options, scores, standings, order, std::move(count));
  result.summary.name = label.first;
  return result;
}

/// Keeps a paper's likeliest labels, in order.
void keep_label(std::vector<ScreenedPaper>& best, ScreenedPaper row, std::size_t most) {
  if (best.size() == most && row.probability <= best.back().probability) return;
  const auto place =
      std::ranges::upper_bound(best, row.probability, std::greater(), &ScreenedPaper::probability);
  best.insert(place, std::move(row));
  if (best.size() > most) best.pop_back();
}

}  // namespace

void screen_many_labels(const Context& context, const ScreenInput& input, const LabelMembers& labels,
                        const ScreenOptions& options, Screening& screening) {
  std::vector<const Label*> list;
  for (const Label& label : labels) list.push_back(&label);
  Progress progress(context, "Screening", list.size());
  const LabelClues evidence(context, input);
  const PooledModel model = fit_to_labels(context, evidence, list, options.seed);

  // The labels run side by side, so each takes one thread and reports nothing.
  Context alone;
  alone.threads = 1;
  constexpr std::size_t kLabelsAtOnce = 32;
  std::vector<std::vector<ScreenedPaper>> best(input.papers.size());
  for (std::size_t first = 0; first < list.size(); first += kLabelsAtOnce) {
    std::vector<LabelScreen> results(std::min(kLabelsAtOnce, list.size() - first));
    parallel_for(context, results.size(), [&](std::size_t k, std::size_t) {
      results[k] = screen_by_pooled_model(alone, input, evidence, model, *list[first + k], options);
    });
    for (LabelScreen& result : results) {
      for (ScreenedPaper& row : result.rows) {
        row.label = screening.labels.size();
        auto& own = best[row.paper];
        keep_label(own, std::move(row), options.labels_per_paper);
      }
      screening.labels.push_back(std::move(result.summary));
    }
    progress.advance(results.size());
  }

  std::vector<std::vector<std::size_t>> rows_of_label(list.size());
  for (auto& own : best) {
    for (std::size_t k = 0; k < own.size(); ++k) {
      rows_of_label[own[k].label].push_back(screening.rows.size());
      screening.rows.emplace_back(std::move(own[k])).label_rank = k + 1;
    }
  }
  parallel_for(context, list.size(), [&](std::size_t label, std::size_t) {
    const auto weights = evidence.telling_words(list[label]->second);
    for (const std::size_t k : rows_of_label[label])
      screening.rows[k].words = driving_words(evidence.features(), weights, screening.rows[k].paper);
  });
  std::ranges::stable_sort(screening.rows, {}, [](const ScreenedPaper& row) {
    return std::pair(-row.probability, row.expected_recall);
  });
}

}  // namespace forelink
