#include "models/walk/walk.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/progress.h"
#include "base/random.h"
#include "base/text.h"
#include "compute/nearest.h"
#include "compute/svd.h"
#include "forelink/error.h"
#include "graph/surge.h"
#include "graph/volume.h"
#include "models/walk/cpu/pair_network.h"
#include "models/walk/drivers.h"
#include "models/walk/fit.h"
#include "models/walk/lenders.h"
#include "models/walk/plan.h"
#include "models/walk/traits.h"
#include "terms/text_vectors.h"

namespace forelink {
namespace {

constexpr std::size_t kGraphRank = 64;
constexpr std::size_t kTextRank = 128;
constexpr std::size_t kOwnVectorRank = 300;

/// What a network learns from fewer papers does not carry over.
constexpr std::size_t kFewestPapers = 100;

constexpr auto kNetwork = "network";
constexpr auto kGraphVectors = "graph_vectors";
constexpr auto kTextVectors = "text_vectors";
constexpr auto kMaxLinks = "max_links";
constexpr auto kLookalikes = "lookalikes";
constexpr auto kRelatives = "relatives";

constexpr auto kExpectedPapers = "expected_papers";

enum Stream : std::uint8_t { kTextStream, kGraphStream, kSampleStream, kFitStream, kSurgeStream };

/// Adds the text vectors and the relatives.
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
  matrices[kTextVectors] = svd_directions(context, words, kTextRank, derive_seed(seed, kTextStream));
  matrices[kRelatives] = find_relatives(context, graph, words);
}

/// In units before the cut-off. A whole window lies after the first. The second is nearer, and so more like
/// the present, unless the horizon is a single unit.
std::array<int, 2> origins_of(Span horizon) {
  const int units = horizon.units();
  const int gap = std::max(1, static_cast<int>(std::lround(0.4 * units)));
  return {units, units > gap ? units - gap : units + gap};
}

/// What so many papers in a window add to the logit. The network itself then learns the odds at a steady
/// pace.
float volume_offset(double papers, double at_pace) {
  return static_cast<float>(std::log((papers + 1) / (at_pace + 1)));
}

void set_number(Matrices& matrices, const char* name, std::size_t number) {
  (matrices[name] = Matrix(1, 1))(0, 0) = static_cast<float>(number);
}

Matrix graph_vectors_of(const Context& context, const WalkFeatures& features, std::uint64_t seed) {
  return svd_directions(context, features.profiles, kGraphRank, derive_seed(seed, kGraphStream));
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
      fmt::format("the history is too short to train up to {} at a horizon of {}: the model learns how the "
                  "links of {} grew in "
                  "{}, and {}. Use a shorter --horizon or another --until, or add papers.",
                  format_cutoff(graph.cutoff()), describe_span(horizon), format_cutoff(origin),
                  describe_window(origin, horizon), cause));
}

class WalkScorer : public Scorer {
 public:
  WalkScorer(WalkFeatures features, Matrices matrices, Network network)
      : matrices_(std::move(matrices)),
        promise_scales_(std::move(features.promise_scales)),
        features_(completed(std::move(features.pairs))),
        network_(std::move(network)),
        model_(features_, network_) {}

  [[nodiscard]] std::unique_ptr<BlockScorer> make_block() const override {
    return std::make_unique<Block>(*this);
  }
  [[nodiscard]] bool has_promise() const override { return true; }
  [[nodiscard]] std::optional<std::size_t> expected_papers() const override {
    return static_cast<std::size_t>(matrices_.at(kExpectedPapers)(0, 0));
  }

  [[nodiscard]] NamedVectors embeddings() const override {
    return {{"graph", features_.vectors[0]}, {"text", features_.vectors[1]}};
  }
  [[nodiscard]] std::vector<Driver> drivers(Pair pair) const override {
    return walk_drivers(features_, network_, pair);
  }

 private:
  class Block : public BlockScorer {
   public:
    explicit Block(const WalkScorer& owner) : block_(owner.model_), scales_(owner.promise_scales_) {}

    void start(std::span<const TermId> rows, TermId first_column) override {
      block_.start(rows, first_column);
      std::ranges::transform(rows, row_scales_.begin(), [&](TermId row) { return scales_[row]; });
    }

    void score(TermId column, TileValues& scores) override { block_.score(column, scores); }

    void promise(TermId column, TileValues& values) override {
      block_.walks().read_square(column, kRecentChannel, values);
      const auto row_scales = row_scales_;
      for (std::size_t c = 0; c < std::min(kTileColumns, scales_.size() - column); ++c) {
        const float scale = scales_[column + c];
        for (std::size_t r = 0; r < kBlockRows; ++r) values[(c * kBlockRows) + r] *= row_scales[r] * scale;
      }
    }

   private:
    PairNetworkBlock block_;
    std::span<const float> scales_;
    std::array<float, kBlockRows> row_scales_{};
  };

  PairFeatures completed(PairFeatures features) {
    features.vectors = {&matrices_[kGraphVectors], &matrices_[kTextVectors]};

    return features;
  }

  Matrices matrices_;
  std::vector<float> promise_scales_;
  PairFeatures features_;
  Network network_;
  PairNetwork model_;
};

}  // namespace

Trained train_walk(const Context& context, const Graph& graph, const TrainRequest& request) {
  const Span horizon = request.horizon;
  const std::uint64_t seed = request.seed;
  const WalkPlan plan = plan_walk(context, graph, request.max_links);
  Trained trained;
  trained.max_links = plan.max_links < graph.degree(0) ? plan.max_links : 0;
  Matrices& matrices = trained.matrices;
  set_number(matrices, kMaxLinks, trained.max_links);
  const auto kinds = common_kinds(graph);
  const Volume volume(graph, horizon);
  const auto damping = damp_surges(graph, horizon);

  Examples examples;
  std::size_t most_papers = 0;
  std::size_t recent_walk = 0;
  for (const int back : origins_of(horizon)) {
    const Graph origin = graph.as_of(context, graph.cutoff() - (back * horizon.unit()));
    auto labeled = origin.new_links(context, graph, horizon);
    drop_surge_links(graph, damping, origin, derive_seed(seed, kSurgeStream), labeled);
    // Without a whole window to learn from, the horizon is too long for this history.
    if (labeled.empty() && origin.size() == 0 && back == horizon.units()) break;
    if (labeled.empty()) continue;
    if (!matrices.contains(kRelatives)) describe_terms(context, graph, seed, matrices);
    WalkFeatures features(context, origin, horizon, kinds, trained.max_links);
    const Matrix graph_vectors = graph_vectors_of(context, features, seed);
    const Matrix text_vectors = rows_for(origin, graph, matrices[kTextVectors]);
    features.pairs.vectors = {&graph_vectors, &text_vectors};
    features.borrow(find_lookalikes(context, graph_vectors),
                    relatives_in(origin, graph, matrices[kRelatives]));
    most_papers = std::max(most_papers, origin.months().size());
    recent_walk = features.recent_walk;
    add_examples(context, origin, features, std::move(labeled), plan.most_labeled,
                 volume_offset(volume.in_window(back), volume.at_pace(back)),
                 derive_seed(derive_seed(seed, kSampleStream), static_cast<std::uint64_t>(back)), examples);
  }
  if (examples.labeled == 0) fail_short_history(graph, horizon);
  trained.examples = examples.labeled;

  std::optional<std::size_t> only_feature;
  if (most_papers < kFewestPapers) {
    only_feature = recent_walk;
    context.note(fmt::format(
        "The past that it can learn from has only {}, so the model goes by the decayed walk alone.",
        counted(most_papers, "paper")));
  }
  Network network = fit_network(context, examples, derive_seed(seed, kFitStream), only_feature);
  examples = {};
  trained.expected_papers = static_cast<std::size_t>(std::llround(volume.expected()));
  set_number(matrices, kExpectedPapers, trained.expected_papers);
  network.parameters()(network.output_bias_row(), 0) += volume_offset(volume.expected(), volume.at_pace(0));
  matrices[kNetwork] = network.parameters();
  matrices[kGraphVectors] =
      graph_vectors_of(context, WalkFeatures(context, graph, horizon, {}, trained.max_links), seed);
  matrices[kLookalikes] = find_lookalikes(context, matrices[kGraphVectors]);

  return trained;
}

std::unique_ptr<Scorer> make_walk_scorer(const Context& context, const Graph& graph, Span horizon,
                                         Matrices matrices) {
  if (matrices[kMaxLinks].values().size() != 1 || matrices[kExpectedPapers].values().size() != 1 ||
      !are_nearest_rows(matrices[kLookalikes], graph.size()) ||
      !are_nearest_rows(matrices[kRelatives], graph.size()))
    return nullptr;
  WalkFeatures features(context, graph, horizon, common_kinds(graph),
                        static_cast<std::size_t>(matrices[kMaxLinks](0, 0)));
  Network network(features.pairs.count());
  const Matrix& stored = matrices[kNetwork];
  if (stored.rows() != network.parameters().rows() || stored.columns() != kHiddenUnits ||
      matrices[kGraphVectors].rows() != graph.size() || matrices[kTextVectors].rows() != graph.size()) {
    return nullptr;
  }
  features.borrow(matrices[kLookalikes], matrices[kRelatives]);
  network.parameters() = stored;
  return std::make_unique<WalkScorer>(std::move(features), std::move(matrices), std::move(network));
}

}  // namespace forelink
