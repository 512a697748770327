#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "forelink/dates.h"
#include "forelink/forecast.h"

namespace forelink {

inline constexpr std::array<std::size_t, 3> kBacktestDepths{100, 1'000, 10'000};
/// A term is rare with at most `kRareTermPapers` papers, and a link strong with at least `kStrongLinkPapers`.
inline constexpr std::size_t kRareTermPapers = 5;
inline constexpr std::size_t kStrongLinkPapers = 3;

/// Scores that another program gave, for a row of the table. docs/commands.md has the columns.
struct ScoreFile {
  std::string name;
  std::filesystem::path path;
};

/// The literature at a backtest's cut-off. Its spans stay valid while the `PairScores` made from it is in
/// use.
struct PastGraph {
  Month until = 0;
  Span horizon;
  /// These are indexed by the term's number.
  std::vector<std::string> names;
  std::vector<std::string> ids;
  /// The links form a terms-by-terms matrix in CSR format, with the month in which each was made.
  std::span<const std::size_t> link_starts;
  std::span<const std::uint32_t> link_terms;
  std::span<const Month> link_months;
  /// The mentions form a papers-by-terms matrix in CSR format, with each paper's month.
  std::span<const std::size_t> paper_starts;
  std::span<const std::uint32_t> paper_terms;
  std::span<const Month> paper_months;
};

/// Fills in a score for each pair (a[k], b[k]); a higher one means a likelier link.
using PairScores = std::function<void(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b,
                                      std::span<float> scores)>;

/// The user's own model, for a row of the strict protocol. It runs on the calling thread, and is asked about
/// every candidate twice.
struct ScoreFunction {
  std::string name;
  std::function<PairScores(const PastGraph&)> make;
};

/// The test window follows `until`, which is by default one horizon before the latest paper. Only the strict
/// protocol takes a `relation`.
struct BacktestOptions : TrainOptions {
  /// These are trained afresh and not stored. The default is `model`, or the paper protocol's whole table.
  /// The untrained baselines are always added.
  std::vector<std::string> models;
  std::vector<ScoreFile> scores;
  std::vector<ScoreFunction> functions = {};
  /// A folder that receives the graphs, features, pairs and labels, for other programs.
  std::optional<std::filesystem::path> export_split;
  /// The strict protocol tests at so many cut-offs, of which `until` is the last.
  std::size_t cutoffs = 1;
  /// The time between two cut-offs defaults to the horizon, so that no windows overlap.
  std::optional<Span> step = {};
  /// The strict protocol tests only the pairs of this topic's field, as it was at each cut-off.
  std::vector<std::string> within = {};
};

/// A 95% interval, from resampling the terms.
struct Interval {
  double low = 0;
  double high = 0;
};

/// A precision over some of the pairs or terms that it was measured on.
struct BacktestGroup {
  /// "p@10000", whose members are pairs, or "term_p@10", whose members are terms.
  std::string measure;
  /// "popularity", which for a pair is that of its less studied term, or "kind".
  std::string split;
  std::string name;
  std::size_t size = 0;
  double precision = 0;
  Interval interval;
};

/// The candidates whose probability is at least `from` and below `to`.
struct CalibrationBin {
  double from = 0;
  double to = 0;
  std::uint64_t pairs = 0;
  /// This is the sum of the pairs' probabilities.
  double expected = 0;
  std::uint64_t linked = 0;
};

/// How one ranking of all candidates fared.
struct BacktestRow {
  std::string model;
  /// There is one for each of `kBacktestDepths`. A list shorter than the depth counts the rest as misses.
  std::array<double, kBacktestDepths.size()> precision{};
  /// Precision of each term's ten best partners, averaged over the terms that gained a link.
  double term_precision = 0;
  double average_precision = 0;
  double auc = 0;
  /// The mean probability down to the last depth: the precision there that the model itself expected.
  /// A baseline's score is no probability, so it has neither this nor `calibration`.
  std::optional<double> expected_precision;
  std::vector<CalibrationBin> calibration;
  /// The probabilities assumed this many papers in the window.
  std::optional<std::size_t> expected_papers;
  /// `term_precision` among the rare terms, if any gained a link.
  std::optional<double> rare_term_precision;
  /// This is `precision` with only strong links as hits.
  std::array<double, kBacktestDepths.size()> strong_precision{};
  /// lead = precision at the last depth - that of the best untrained score.
  double lead = 0;
  std::array<Interval, kBacktestDepths.size()> intervals{};
  Interval term_interval;
  Interval lead_interval;
  std::vector<BacktestGroup> groups;
  /// Precision of the ten best useful partners of terms that were first linked in the window, and are known
  /// by their descriptions alone. It is absent if there are none, or the row cannot rank their partners.
  std::optional<double> new_term_precision;
};

/// What a reader should know beside any test on a study that holds trials.
inline constexpr std::string_view kTrialsCaveat =
    "ClinicalTrials.gov gives only a trial's latest version, so an arm that was added later is dated too "
    "early, "
    "and these figures may be too high.";

/// The test at one cut-off.
struct BacktestWindow {
  Month until = 0;
  Span horizon;
  std::size_t terms = 0;
  std::uint64_t candidates = 0;
  std::size_t new_links = 0;
  std::vector<BacktestRow> rows;
  /// This counts the window's papers that have two terms or more.
  std::size_t papers = 0;
  /// How many terms are behind each row's `new_term_precision`.
  std::size_t new_terms = 0;
  /// With a relation, a link is a first statement of it, and `papers` counts the window's statements.
  std::string relation = {};
  std::optional<LikelyRecord> likely_record = {};
  std::optional<FieldInfo> field = {};
};

/// The inherited members describe the last cut-off.
struct Backtest : BacktestWindow {
  /// The other cut-offs, the oldest first.
  std::vector<BacktestWindow> earlier;
  /// Each row's mean over the cut-offs, if there are several.
  std::vector<BacktestRow> means;
  /// Whether `kTrialsCaveat` applies.
  bool has_trials = false;

  /// Returns the tests at all cut-offs, the oldest first.
  [[nodiscard]] std::vector<const BacktestWindow*> windows() const;
};

/// How a query fared when it was asked one horizon earlier, of a model that saw only the papers until then.
struct TrackRecord {
  Month until = 0;
  Span horizon;
  std::size_t listed = 0;
  std::size_t came_true = 0;
  /// The share of all the query's candidates that came true.
  double base_rate = 0;
  /// Whether `kTrialsCaveat` applies.
  bool has_trials = false;
};

}  // namespace forelink
