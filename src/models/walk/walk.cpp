#include "models/walk/walk.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "base/message.h"
#include "base/progress.h"
#include "base/random.h"
#include "base/text.h"
#include "compute/nearest.h"
#include "compute/svd.h"
#include "graph/surge.h"
#include "graph/volume.h"
#include "models/row_guide.h"
#include "models/walk/drift.h"
#include "models/walk/drivers.h"
#include "models/walk/engine.h"
#include "models/walk/guide.h"
#include "models/walk/plain_score.h"
#include "models/walk/plan.h"
#include "models/walk/similar_terms.h"
#include "models/walk/traits.h"
#include "terms/text_vectors.h"

namespace forelink {
namespace {

constexpr std::size_t kGraphRank = 64;
constexpr std::size_t kTextRank = 128;
constexpr std::size_t kOwnVectorRank = 300;
/// The vectors' directions are fitted to the best-linked terms. A rarer term costs only its projection.
constexpr std::size_t kFewestTermsFitted = 4096;
constexpr std::size_t kTermsPerFitted = 16;

/// With fewer papers than this, a network over all the features does not generalize.
constexpr std::size_t kFewestPapers = 100;

constexpr auto kNetwork = "network";
constexpr auto kGraphVectors = "graph_vectors";
constexpr auto kTextVectors = "text_vectors";
constexpr auto kMaxLinks = "max_links";
constexpr auto kLookalikes = "lookalikes";
constexpr auto kRelatives = "relatives";

enum Stream : std::uint8_t {
  kTextStream,
  kGraphStream,
  kSampleStream,
  kFitStream,
  kSurgeStream,
  kDriftStream
};

Matrix term_vectors(const Context& context, const SparseMatrix& rows, std::size_t rank, std::uint64_t seed) {
  return svd_directions(context, rows, rank, seed,
                        std::max(kFewestTermsFitted, rows.pattern.rows() / kTermsPerFitted));
}

void describe_terms(const Context& context, const Graph& graph, std::uint64_t seed, Matrices& matrices) {
  const Progress progress(context, "Comparing the terms' descriptions", 1);
  if (graph.has_vectors()) {
    Matrix& vectors = matrices[kTextVectors] = Matrix(graph.size(), kOwnVectorRank);
    for (TermId id = 0; id < graph.size(); ++id) place_vector(graph.term(id).vector, vectors.row(id));
    matrices[kRelatives] = find_relatives(context, vectors);
    return;
  }
  std::vector<std::string> texts;
  for (TermId id = 0; id < graph.size(); ++id) texts.push_back(describe(graph.term(id)));
  const SparseMatrix words = tf_idf(context, texts).matrix;
  matrices[kTextVectors] = term_vectors(context, words, kTextRank, derive_seed(seed, kTextStream));
  matrices[kRelatives] = find_relatives(context, graph, words);
}

/// Returns the two past dates that training forecasts from, in units before the cut-off. A whole horizon
/// follows the first. The second is later, and so more like the present, unless the horizon is one unit.
std::array<int, 2> origins_of(Span horizon) {
  const int units = horizon.units();
  const int gap = std::max(1, static_cast<int>(std::lround(0.4 * units)));
  return {units, units > gap ? units - gap : units + gap};
}

/// Shifts a logit for a window with more or fewer papers than usual, so the network learns a steady pace.
float volume_offset(double papers, double at_pace) {
  return static_cast<float>(std::log((papers + 1) / (at_pace + 1)));
}

Matrix graph_vectors_of(const Context& context, const SparseMatrix& profiles, std::uint64_t seed) {
  return term_vectors(context, profiles, kGraphRank, derive_seed(seed, kGraphStream));
}

/// The rows of `vectors`, which belong to the terms of `graph`, for the terms of an earlier one.
Matrix rows_for(const Graph& earlier, const Graph& graph, const Matrix& vectors) {
  Matrix rows(earlier.size(), vectors.columns());
  for (TermId id = 0; id < earlier.size(); ++id) {
    if (const auto now = graph.find(earlier.corpus_term(id)))
      std::ranges::copy(vectors.row(*now), rows.row(id).begin());
  }
  return rows;
}

[[noreturn]] void fail_short_history(const Graph& graph, Span horizon) {
  const Month origin = graph.cutoff() - horizon.months;
  const Month first = std::ranges::min(graph.first_linked());
  const std::string cause = origin < first
                                ? fmt::format("the first link dates from {}", format_cutoff(first))
                                : fmt::format("no two terms known by {} were newly linked in {}",
                                              format_cutoff(origin), describe_window(origin, horizon));
  throw ShortHistory(
      message("the history is too short to train up to {} at a horizon of {}: the model learns how the links "
              "of {} grew in {}, and {}. Use a shorter <horizon> or another <until>, or add papers.",
              format_cutoff(graph.cutoff()), describe_span(horizon), format_cutoff(origin),
              describe_window(origin, horizon), cause));
}

/// What the origins have to teach.
struct History {
  TrainingSet examples;
  std::size_t most_papers = 0;
  /// A sample of the first origin's candidates, and a few of its examples. Its window is the last finished
  /// one.
  Matrix past_candidates;
  TrainingSet past_examples;
};

/// Also adds the terms' text vectors and relatives to `trained`.
History gather_history(const Context& context, const WalkEngine& engine, const Graph& graph,
                       const TrainRequest& request, const WalkPlan& plan, const Volume& volume,
                       Trained& trained) {
  const Span horizon = request.horizon;
  const std::uint64_t seed = request.seed;
  Matrices& matrices = trained.matrices;
  const auto kinds = common_kinds(graph);
  const auto damping = damp_surges(graph, horizon);
  History history;
  TrainingSet& examples = history.examples;
  for (const int back : origins_of(horizon)) {
    const Graph origin = graph.as_of(context, graph.cutoff() - (back * horizon.unit()));
    auto labeled = origin.new_links(context, graph, horizon);
    drop_surge_links(graph, damping, origin, derive_seed(seed, kSurgeStream), labeled);
    // Without a whole window to learn from, the horizon is too long for this history.
    if (labeled.empty() && origin.size() == 0 && back == horizon.units()) fail_short_history(graph, horizon);
    if (labeled.empty()) continue;
    if (!matrices.contains(kRelatives)) describe_terms(context, graph, seed, matrices);
    WalkFeatures features(context, origin, horizon, kinds, trained.max_links);
    const Matrix graph_vectors = graph_vectors_of(context, std::exchange(features.profiles, {}), seed);
    const Matrix text_vectors = rows_for(origin, graph, matrices[kTextVectors]);
    features.pairs.vectors = {&graph_vectors, &text_vectors};
    features.borrow(find_lookalikes(context, graph_vectors),
                    relatives_in(origin, graph, matrices[kRelatives]));
    history.most_papers = std::max(history.most_papers, origin.months().size());
    const bool is_first = examples.parts.empty();
    add_examples(context, engine, origin, features, std::move(labeled), plan.max_labeled_per_origin,
                 volume_offset(volume.in_window(back), volume.at_pace(back)),
                 derive_seed(derive_seed(seed, kSampleStream), static_cast<std::uint64_t>(back)), examples);
    if (!is_first) continue;
    history.past_candidates =
        sample_candidates(context, engine, origin, features, derive_seed(seed, kDriftStream));
    history.past_examples = thin_examples(examples);
  }
  if (examples.labeled == 0) fail_short_history(graph, horizon);
  return history;
}

/// Fits a network to as much of the history as still holds for today's graph.
Network fit_for_today(const Context& context, const WalkEngine& engine, const Graph& graph,
                      const WalkFeatures& features, History history, std::uint64_t seed) {
  const std::uint64_t fit_seed = derive_seed(seed, kFitStream);
  if (history.most_papers < kFewestPapers) {
    context.note(fmt::format(
        "The past that it can learn from has only {}, so the model goes by the decayed walk alone.",
        counted(history.most_papers, "paper")));
    return engine.fit(context, history.examples, fit_seed, features.recent_walk);
  }
  const Matrix today = sample_candidates(context, engine, graph, features, derive_seed(seed, kDriftStream));
  auto drifted = drifted_features(history.past_candidates, today);
  std::erase(drifted, features.recent_walk);
  blank_features(drifted, history.examples);
  Network network = engine.fit(context, history.examples, fit_seed, std::nullopt);
  const Network anchor = engine.fit(context, history.past_examples, fit_seed, features.recent_walk);
  network.parameters()(network.output_bias_row(), 0) +=
      recalibration(network, anchor, history.past_candidates, today);
  return network;
}

class WalkScorer : public Scorer, public RowGuide {
 public:
  WalkScorer(std::unique_ptr<WalkEngine> engine, PairFeatures features, std::array<Matrix, 2> vectors,
             Network network)
      : vectors_(std::move(vectors)),
        features_(std::move(features)),
        network_(std::move(network)),
        engine_(std::move(engine)) {
    features_.vectors = {&vectors_.front(), &vectors_.back()};
    engine_->load(features_, network_);
  }

  [[nodiscard]] std::unique_ptr<BlockScorer> make_block() const override { return engine_->make_block(); }
  [[nodiscard]] std::vector<ScoredPair> top_pairs(const Context& context, const Graph& graph,
                                                  const TopSearch& search) const override {
    return engine_->top_pairs(context, graph, search);
  }
  [[nodiscard]] std::vector<float> best_in_rows(const Context& context, const Graph& graph,
                                                std::span<const TermId> rows,
                                                const std::function<bool(Pair)>& is_wanted) const override {
    return best_guiding_scores(context, graph, features_, rows, is_wanted);
  }
  [[nodiscard]] bool has_rough_score() const override { return true; }
  [[nodiscard]] NamedVectors embeddings() const override {
    return {{"graph", features_.vectors[0]}, {"text", features_.vectors[1]}};
  }
  [[nodiscard]] std::vector<Driver> drivers(Pair pair) const override {
    return walk_drivers(*engine_, features_, network_, pair);
  }

 private:
  std::array<Matrix, 2> vectors_;
  PairFeatures features_;
  Network network_;
  std::unique_ptr<WalkEngine> engine_;
};

}  // namespace

Trained train_walk(const Context& context, const Graph& graph, const TrainRequest& request) {
  auto engine = make_walk_engine(context);
  const Span horizon = request.horizon;
  const std::uint64_t seed = request.seed;
  const WalkPlan plan = plan_walk(context, graph, request.max_links);
  Trained trained;
  trained.max_links = plan.max_links < graph.degree(0) ? plan.max_links : 0;
  Matrices& matrices = trained.matrices;
  (matrices[kMaxLinks] = Matrix(1, 1))(0, 0) = static_cast<float>(trained.max_links);
  const Volume volume(graph, horizon);
  History history = gather_history(context, *engine, graph, request, plan, volume, trained);
  trained.examples = history.examples.labeled;

  WalkFeatures features(context, graph, horizon, common_kinds(graph), trained.max_links);
  matrices[kGraphVectors] = graph_vectors_of(context, std::exchange(features.profiles, {}), seed);
  matrices[kLookalikes] = find_lookalikes(context, matrices[kGraphVectors]);
  features.pairs.vectors = {&matrices[kGraphVectors], &matrices[kTextVectors]};
  features.borrow(matrices[kLookalikes], matrices[kRelatives]);
  trained.baseline = request.baseline;
  const PlainScore plain{features.pairs.count(), {{features.feature_of(request.baseline), 1}}};
  Network network = request.baseline.empty()
                        ? fit_for_today(context, *engine, graph, features, std::move(history), seed)
                        : plain.calibrated(history.examples);

  trained.expected_papers = static_cast<std::size_t>(std::llround(volume.expected()));
  network.parameters()(network.output_bias_row(), 0) += volume_offset(volume.expected(), volume.at_pace(0));
  matrices[kNetwork] = network.parameters();
  trained.scorer = std::make_unique<WalkScorer>(std::move(engine), std::move(features.pairs),
                                                std::array{matrices[kGraphVectors], matrices[kTextVectors]},
                                                std::move(network));
  return trained;
}

std::unique_ptr<Scorer> make_walk_scorer(const Context& context, const Graph& graph, Span horizon,
                                         Matrices matrices) {
  auto engine = make_walk_engine(context);
  if (matrices[kMaxLinks].values().size() != 1 || !are_nearest_rows(matrices[kLookalikes], graph.size()) ||
      !are_nearest_rows(matrices[kRelatives], graph.size()))
    return nullptr;
  PairFeatures features = graph.cache().get("walks", [&] {
    WalkFeatures made(context, graph, horizon, common_kinds(graph),
                      static_cast<std::size_t>(matrices[kMaxLinks](0, 0)));
    made.borrow(matrices[kLookalikes], matrices[kRelatives]);
    return std::move(made.pairs);
  });
  Network network(features.count());
  const Matrix& stored = matrices[kNetwork];
  if (stored.rows() != network.parameters().rows() || stored.columns() != kHiddenUnits ||
      matrices[kGraphVectors].rows() != graph.size() || matrices[kTextVectors].rows() != graph.size()) {
    return nullptr;
  }
  network.parameters() = stored;
  return std::make_unique<WalkScorer>(
      std::move(engine), std::move(features),
      std::array{std::move(matrices[kGraphVectors]), std::move(matrices[kTextVectors])}, std::move(network));
}

}  // namespace forelink
