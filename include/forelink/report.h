#pragma once

#include <optional>
#include <string>
#include <vector>

#include "forelink/screen.h"
#include "forelink/study.h"

namespace forelink {

/// A forecast with what a reader needs to judge it.
struct ForecastReport {
  Forecast forecast;
  /// These explain the forecast's first rows.
  std::vector<Explanation> explanations;
  /// Sentences on how such forecasts have fared.
  std::vector<std::string> track_record;
};

/// One paper as evidence, with what it is taken to show: "Estrogens lowers Inflammation".
struct Exhibit {
  std::string claim;
  CitedPaper paper;
  /// Whether the brief has room for its whole sentence. A sentence is never cut, which could change its
  /// sense.
  bool is_quoted = false;
};

/// What a reader needs in order to decide on a pair, in about 130 words.
struct Brief {
  std::string hypothesis;
  /// Whether the pair is new, and how that was checked.
  std::string novelty;
  /// There are at most three.
  std::vector<Exhibit> evidence;
  /// What speaks against it, or that nothing was found to.
  std::string objection;
  std::vector<Exhibit> against;
};

Brief brief_of(const Explanation& explanation);

/// Explains up to 50 rows.
ForecastReport gather_report(const Study& study, const Forecaster& forecaster, Forecast forecast,
                             std::vector<std::string> track_record);

// Each returns one page of HTML, with its charts, that loads nothing from elsewhere.

std::string html_report(const ForecastReport& report);
std::string html_report(const Backtest& backtest);
std::string html_report(const PaperBacktest& backtest);
std::string html_report(const Screening& screening);

/// The pair, its bridges and their links, for Cytoscape.
std::string graphml(const Explanation& explanation);

// Results in plain words.

std::vector<std::string> describe_ingest(const IngestSummary& summary, const StudyInfo& study,
                                         Wording wording = nullptr);
/// A warning, if the last year has few papers or has not ended.
std::optional<std::string> describe_incomplete_year(const StudyInfo& study, Wording wording = nullptr);
std::string describe_model(const ModelInfo& model);
/// "not linked in these 13,937 papers".
std::string describe_novelty(const ModelInfo& model);
/// "Its rank is 3 among the 2,540 candidates of Ezetimibe, and 120 among all 6,200,000."
std::string describe_rank(const Explanation& explanation);
/// Says whether anything wider than the study has checked the rows.
std::string describe_check(const Forecast& forecast);
/// The same, with the step that would check any that are unchecked.
std::string describe_heading(const Forecast& forecast, Wording wording = nullptr);
/// What a row of the forecast means, and what it does not.
std::vector<std::string> describe_forecast(const ModelInfo& model);
/// "110 hubs (Hypertension; Pain; ...)".
std::string describe_omission(const Omission& omission);
/// How many rows came true; nothing unless the forecast looks back.
std::optional<std::string> describe_hindsight(const Forecast& forecast);
/// "came true in 1988", "linked only in 1995", "not linked since" or "not linked so far".
std::string describe_outcome(const Hypothesis& row, std::string_view relation = "");
std::string describe_track_record(const TrackRecord& record);
std::string describe_term_record(const TermRecord& record);
std::string describe_no_record(const ShortHistory& cause, Wording wording = nullptr);
/// Gives the pair's probability and ranks, or says since when it has been linked.
std::vector<std::string> describe_pair(const Explanation& explanation);
/// "12 papers, 1981-1987; of 5 with qualifiers, 3 indexed as therapy and 0 as harm".
std::string describe_evidence(const Evidence& evidence);
/// "Contested: Aspirin lowers Pain. Trials: 2 for, 0 against, 1 no effect. All papers: ...".
std::string describe_votes(const Evidence& evidence);
/// The hypothesis that follows from a bridge's two sides, with a source for each. It is empty unless both
/// have a direction with a majority.
std::string describe_inference(const Bridge& bridge, const Hypothesis& row);
/// "1984, PMID 123, animal study".
std::string describe_origin(const CitedPaper& paper);
/// "1984, PMID 123, indexed as harm".
std::string describe_paper(const CitedPaper& paper);
std::string describe_near_miss(const NearMiss& miss);
/// Says what the background has on the pair: "in the background: 3 papers since 1998".
std::string describe_background(const Hypothesis& row);
std::string describe_driver(const Driver& driver);

/// "Aspirin ~ Asthma", or for the model of a relation "Aspirin will be reported to cause Asthma".
std::string describe_claim(const ModelInfo& model, const Hypothesis& row);
/// "cause" for the relation "causes": the words that follow "reported to".
std::string verb_of(std::string_view relation);
/// "Aspirin was reported to cause Asthma".
std::string describe_stated(const Stated& stated);
/// "1984, PMID:123".
std::string describe_source(const StatementSource& source);
/// "Aspirin was reported to cause Rhinitis; Rhinitis and Asthma share 14 drugs".
std::string describe_path(const TypedPath& path, const Hypothesis& row);
std::string describe_likely_record(const LikelyRecord& record);

/// Returns a sentence, after a space, if a baseline stands in for the model.
std::string describe_baseline(const ModelInfo& model);
std::string describe_backtest(const BacktestWindow& backtest);
/// Compares a row with the baselines and with its own probabilities. `window` is null for a mean.
std::string describe_verdict(const BacktestRow& row, const BacktestWindow* window);
std::string describe_backtest(const PaperBacktest& backtest);
/// Says how many positives remain, that this is no stopping rule, and what the stopping test found.
std::vector<std::string> describe_screening(const Screening& screening, Wording wording = nullptr);

}  // namespace forelink
