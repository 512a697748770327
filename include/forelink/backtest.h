#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "forelink/dates.h"
#include "forelink/trp.h"

namespace forelink {

inline constexpr std::array<std::size_t, 3> kBacktestDepths{100, 1'000, 10'000};

/// Scores that another program gave, for a row of the table. docs/commands.md has the columns.
struct ScoreFile {
  std::string name;
  std::filesystem::path path;
};

struct BacktestOptions {
  /// Trained afresh, and not stored. The untrained baselines are always added. By default "walk", or in the
  /// paper protocol its whole table.
  std::vector<std::string> models;
  /// The cut-off; the test window follows it. By default one horizon before the latest paper.
  std::optional<Month> until;
  std::optional<Span> horizon;
  std::uint64_t seed = 0;
  TrpOptions trp;
  /// How many papers two terms must share to be linked.
  std::size_t min_papers = 1;
  std::vector<ScoreFile> scores;
  /// A folder that receives the graphs, features, pairs and labels, for other programs.
  std::optional<std::filesystem::path> export_split;
};

/// The candidates whose probability is at least `from` and below `to`.
struct CalibrationBin {
  double from = 0;
  double to = 0;
  std::uint64_t pairs = 0;
  /// The sum of their probabilities.
  double expected = 0;
  std::uint64_t linked = 0;
};

/// How one ranking of all candidates fared.
struct BacktestRow {
  std::string model;
  /// At each of `kBacktestDepths`. A list shorter than the depth counts the rest as misses.
  std::array<double, kBacktestDepths.size()> precision{};
  /// Precision of each term's ten best partners, averaged over the terms that gained a link.
  double term_precision = 0;
  double average_precision = 0;
  double auc = 0;
  /// The mean probability down to the last depth: the precision there that the model itself expected.
  /// A baseline's score is no probability, so it has neither this nor `calibration`.
  std::optional<double> expected_precision;
  std::vector<CalibrationBin> calibration;
};

struct Backtest {
  Month until = 0;
  Span horizon;
  std::size_t terms = 0;
  std::uint64_t candidates = 0;
  std::size_t new_links = 0;
  std::vector<BacktestRow> rows;
};

/// How a query fared when it was asked one horizon earlier, of a model that saw only the papers until then.
struct TrackRecord {
  Month until = 0;
  Span horizon;
  std::size_t listed = 0;
  std::size_t came_true = 0;
  /// The share of all the query's candidates that came true.
  double base_rate = 0;
};

}  // namespace forelink
