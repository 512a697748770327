#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "forelink/backtest.h"

namespace forelink {

// The protocol of the TRP paper: the links of the test window among a sample of unlinked pairs, with the
// terms that are new in that window.

enum class NodeEmbedding : std::uint8_t { kLsi, kNode2vec, kDynAe, kGraphSage };

struct PaperBacktestOptions : BacktestOptions {
  /// The PU baselines read the concatenation of these.
  std::vector<NodeEmbedding> node_embeddings{NodeEmbedding::kNode2vec, NodeEmbedding::kLsi};
  /// Repeats the test on earlier windows, as in the paper's figure 3.
  bool incremental = false;
  /// Tests each risk at each of the paper's learning rates after each epoch, as in its figure 2.
  bool stability = false;
  /// Lays out a sample of TRP's pair embeddings, as in its figure 4.
  bool map = false;
  /// Receives TRP's embedding of every test pair.
  std::optional<std::filesystem::path> embeddings;
};

/// All pairs, those of two known terms, and those with a new term.
inline constexpr std::array<std::string_view, 3> kPairGroups{"all", "known", "new"};

struct PaperMetrics {
  std::size_t pairs = 0;
  std::size_t positives = 0;
  double f1_s = 0;
  double f1_m = 0;
  double f1_p = 0;
  double lrap = 0;
  double auc = 0;
};

struct PaperRow {
  std::string model;
  Month until = 0;
  /// There is one for each of `kPairGroups`, unless the group lacks positive or unlabeled pairs.
  std::array<std::optional<PaperMetrics>, kPairGroups.size()> groups;
  /// The AUC among each new term's own pairs, averaged over those terms.
  std::optional<double> new_term_auc;
  /// `prior` is the positive prior used in training, and `labeled_share` the share of labeled training pairs.
  std::optional<double> prior;
  std::optional<double> labeled_share;
  std::optional<double> learning_rate;
  std::optional<std::size_t> epoch;
};

/// A test pair, placed by t-SNE.
struct MappedPair {
  std::string term_a;
  std::string term_b;
  bool linked = false;
  bool predicted = false;
  double x = 0;
  double y = 0;
};

struct PaperBacktest {
  Month until = 0;
  Span horizon;
  std::size_t known_terms = 0;
  std::size_t new_terms = 0;
  std::vector<PaperRow> rows;
  /// These start with the oldest window, and end with `rows`.
  std::vector<PaperRow> incremental;
  std::vector<PaperRow> stability;
  std::vector<MappedPair> map;
};

}  // namespace forelink
