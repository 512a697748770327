#include "models/relation/relation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/message.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/text.h"
#include "models/relation/path_block.h"
#include "models/walk/engine.h"

namespace forelink {
namespace {

constexpr auto kRelationNetwork = "network";
constexpr std::size_t kMostOrigins = 3;
/// One origin's paths take about so many multiply-adds at most, and give about so many labeled pairs at most.
constexpr double kMostWork = 2e10;
constexpr double kMostLabeled = 15'000;
constexpr double kOthersPerLabeled = 40;

void require_cpu(const Context& context) {
  if (context.device != Device::kCpu)
    throw UsageError(message("the model of a relation runs only on the CPU. Leave out <device>."));
}

/// The origins, in units before the cut-off, the latest first. A whole horizon follows one; the later ones
/// are more like the present. A horizon of one or two units has earlier ones instead.
std::vector<int> relation_origins(Span horizon) {
  const int units = horizon.units();
  const int step = std::max(1, (units + 1) / static_cast<int>(kMostOrigins));
  std::vector<int> origins;
  for (int back = units; back > 0 && origins.size() < kMostOrigins; back -= step) origins.push_back(back);
  for (int back = units + 1; origins.size() < kMostOrigins; ++back) origins.push_back(back);
  std::ranges::sort(origins);
  return origins;
}

/// Shifts a logit for a window with more or fewer statements than the recent pace gives.
float pace_offset(const StatementGraph& statements, Month origin, std::size_t in_window) {
  const Fading fading(origin, statements.horizon(), 0.6);
  double pace = 0;
  for (const Edge& edge : statements.edges())
    pace += edge.relation == statements.target() && !statements.is_mirror(edge.ends)
                ? fading(statements.month_of(edge))
                : 0;
  return static_cast<float>(std::log(static_cast<double>(in_window) + 1) - std::log(pace + 1));
}

/// Expects each unit of the window to have the median count of the last units, of which it takes three or a
/// horizon's. One burst, or an unfinished last year, then does not count. If most units are empty, it takes
/// the mean.
std::size_t expected_statements(const StatementGraph& statements) {
  const Span horizon = statements.horizon();
  std::vector<std::size_t> counts;
  for (Month end = statements.graph().cutoff(); std::cmp_less(counts.size(), std::max(3, horizon.units()));
       end -= horizon.unit())
    counts.push_back(statements.statements_between(end - horizon.unit(), end));
  std::ranges::sort(counts);
  const auto units = static_cast<std::size_t>(horizon.units());
  const std::size_t twice_median = counts[counts.size() / 2] + counts[(counts.size() - 1) / 2];
  if (twice_median > 0) return twice_median * units / 2;
  return std::accumulate(counts.begin(), counts.end(), std::size_t{0}) * units / counts.size();
}

/// The subjects to learn from: all that were known, or on a large graph a sample that favors the busy ones.
std::vector<std::uint32_t> sample_subjects(const RelationFeatures& features, Random random) {
  const auto since = features.statements->since(kSubjects);
  const double most = std::max(4.0 * kAnchors, kMostWork / features.work_per_term(kSubjects));
  // The first `sure` subjects are all taken, and the k-th of the others with the chance sure / k.
  double sure = std::min(most, static_cast<double>(since.size()));
  while (sure * (1 + std::log(static_cast<double>(since.size()) / sure)) > most + 1) sure *= 0.95;
  std::vector<std::uint32_t> subjects;
  for (std::uint32_t subject = 0; subject < since.size(); ++subject) {
    if (since[subject] <= features.origin && random.uniform() * subject < sure) subjects.push_back(subject);
  }
  return subjects;
}

/// Adds the pairs that gained the relation, and a sample of the other candidates. Busy terms' pairs are drawn
/// more often, since the top of the list is decided among them. A pair drawn at rate r gets the offset -log
/// r.
void add_relation_examples(const Context& context, const RelationFeatures& features,
                           std::span<const Pair> labeled, float offset, std::uint64_t seed,
                           TrainingSet& examples) {
  const auto subjects = sample_subjects(features, Random(seed));
  const auto labeled_of = [&](std::uint32_t subject) {
    return std::ranges::equal_range(labeled, subject, {}, &Pair::a);
  };
  BySide<std::vector<float>> shares = features.activity;
  for (auto& side : shares) {
    for (float& share : side) share = std::pow(share + 0.1F, 0.6F);
  }
  double positives = 0;
  double subject_shares = 0;
  for (const auto subject : subjects) {
    positives += static_cast<double>(labeled_of(subject).size());
    subject_shares += shares[kSubjects][subject];
  }
  if (positives == 0) return;
  const double kept = std::min(1.0, kMostLabeled / positives);
  const double scale =
      kOthersPerLabeled * positives /
      (subject_shares * std::accumulate(shares[kObjects].begin(), shares[kObjects].end(), 0.0));

  examples.features = features.count();
  const std::size_t first_part = examples.parts.size();
  examples.parts.resize(first_part + blocks_in(subjects.size(), kAnchors));
  visit_blocks(context, "Describing past pairs", features, kSubjects, subjects,
               [&](const PathBlock& block, std::size_t first, std::size_t count, std::size_t) {
                 auto& rows = examples.parts[first_part + (first / kAnchors)];
                 std::vector<float> labels(shares[kObjects].size());
                 for (std::size_t lane = 0; lane < count; ++lane) {
                   const std::uint32_t subject = subjects[first + lane];
                   Random random(derive_seed(seed, subject));
                   std::ranges::fill(labels, 0);
                   mark_no_candidates(features, kSubjects, subject, -1, labels);
                   for (const Pair pair : labeled_of(subject)) labels[pair.b] = 1;
                   for (std::uint32_t object = 0; object < labels.size(); ++object) {
                     const double rate =
                         std::min(1.0, scale * shares[kSubjects][subject] * shares[kObjects][object]);
                     if (labels[object] < 0 || random.uniform() >= (labels[object] > 0 ? kept : kept * rate))
                       continue;
                     rows.resize(rows.size() + examples.width());
                     const auto row = std::span(rows).last(examples.width());
                     block.write(lane, object, row);
                     row[examples.features] = offset - static_cast<float>(std::log(rate));
                     row.back() = labels[object];
                   }
                 }
               });
  examples.labeled += static_cast<std::size_t>(kept * positives);
}

[[noreturn]] void fail_few_pairs(const StatementGraph& statements, std::size_t found) {
  const Month cutoff = statements.graph().cutoff();
  const Month origin = cutoff - statements.horizon().months;
  throw ShortHistory(
      message("'{}' has too few statements to learn from. A model needs {} pairs that first had it in {}, "
              "between terms that were in a statement by {}, and there {}. Its {} up to {} may allow another "
              "<horizon> or <until>; otherwise add statements from more dates.",
              statements.relations()[statements.target()], kFewestNewPairs,
              describe_window(origin, statements.horizon()), format_cutoff(origin),
              found == 1 ? "is 1" : fmt::format("are {}", found),
              counted(statements.statements_between(-1, cutoff), "statement"), format_cutoff(cutoff)));
}

}  // namespace

std::size_t recent_new_pairs(const StatementGraph& statements) {
  const Month cutoff = statements.graph().cutoff();
  return statements.new_pairs(cutoff - statements.horizon().months, cutoff).size();
}

Trained train_relation(const Context& context, const StatementGraph& statements, std::uint64_t seed,
                       std::string_view baseline) {
  require_cpu(context);
  const Month cutoff = statements.graph().cutoff();
  const Span horizon = statements.horizon();
  if (const auto found = recent_new_pairs(statements); found < kFewestNewPairs)
    fail_few_pairs(statements, found);
  const TermWords terms(context, statements);
  TrainingSet examples;
  std::optional<PlainScore> plain;
  std::size_t era = 0;
  for (const int back : relation_origins(horizon)) {
    const Month origin = cutoff - (back * horizon.unit());
    const Month end = std::min(cutoff, origin + horizon.months);
    const auto labeled = statements.new_pairs(origin, end);
    if (labeled.empty()) continue;
    const RelationFeatures features(context, statements, terms, origin, era++);
    if (!baseline.empty()) plain = plain_score(features, baseline);
    add_relation_examples(context, features, labeled,
                          pace_offset(statements, origin, statements.statements_between(origin, end)),
                          derive_seed(seed, static_cast<std::uint64_t>(back)), examples);
  }
  if (examples.labeled == 0) fail_few_pairs(statements, 0);
  Network network = plain ? plain->calibrated(examples)
                          : make_walk_engine(context)->fit(context, examples, derive_seed(seed, 0), {});
  Trained trained;
  trained.baseline = baseline;
  trained.examples = examples.labeled;
  trained.expected_papers = expected_statements(statements);
  network.parameters()(network.output_bias_row(), 0) +=
      pace_offset(statements, cutoff, trained.expected_papers);
  trained.matrices[kRelationNetwork] = network.parameters();
  return trained;
}

std::unique_ptr<RelationScorer> make_relation_scorer(const Context& context, const RelationFeatures& features,
                                                     const Matrices& matrices) {
  require_cpu(context);
  Network network(features.count());
  const auto stored = matrices.find(kRelationNetwork);
  if (stored == matrices.end() || stored->second.rows() != network.parameters().rows() ||
      stored->second.columns() != kHiddenUnits)
    return nullptr;
  network.parameters() = stored->second;
  return std::make_unique<RelationScorer>(features, std::move(network));
}

}  // namespace forelink
