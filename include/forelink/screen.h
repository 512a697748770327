#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "forelink/context.h"
#include "forelink/papers.h"

namespace forelink {

enum class Classifier : std::uint8_t { kLogistic, kSvm };

struct ScreenOptions {
  /// Files or folders of papers, or files in the svmlight format, but not some of each.
  std::vector<std::filesystem::path> positives;
  std::vector<std::filesystem::path> unlabeled;
  std::vector<std::filesystem::path> negatives;
  /// Tables of decisions, which have a column `time` or are in the order of screening. A file need not exist
  /// yet.
  std::vector<std::filesystem::path> decisions;
  ReadOptions read;

  /// One of `share_estimators()`.
  std::string estimator = "bayes";
  /// Also reports the slow estimators.
  bool all_estimators = false;
  Classifier classifier = Classifier::kLogistic;
  std::size_t folds = 5;
  /// Trains again so many times, with each unlabeled paper as a positive by its probability.
  std::size_t em_rounds = 0;

  /// Takes each term of the positives, or each of their svmlight labels, for a label of its own.
  bool many_labels = false;
  /// The positives' column of labels, where those are not their terms.
  std::string label_column;
  std::size_t labels_per_paper = 5;

  /// The stopping test must show this recall at this confidence.
  double recall = 0.95;
  double confidence = 0.95;
  std::uint64_t seed = 0;

  /// Whose name goes beside the decisions that are still to be made.
  std::string reviewer = {};
  /// With labels or decisions, false leaves out each label's `calibration` and other `estimates`, which then
  /// take much of the time.
  bool compares_estimators = true;
};

struct ScreenedPaper {
  /// These are indices into `Screening::pile` and `Screening::labels`.
  std::size_t paper = 0;
  std::size_t label = 0;
  /// This is the label's rank among the paper's labels, from 1.
  std::size_t label_rank = 1;
  double probability = 0;
  /// The share of the label's remaining positives that are expected at or above this row.
  double expected_recall = 0;
  /// What raised its score most, the strongest first.
  std::vector<std::string> words;
};

/// The labeled and unlabeled papers in one range of held-out scores.
struct ScoreBin {
  double score = 0;
  std::size_t papers = 0;
  /// These are the observed share of known positives, and the shares that the two models expect.
  double labeled_share = 0;
  double plain_model = 0;
  double labeling_model = 0;
};

/// What the screening found for one label.
struct LabelSummary {
  /// The name is empty without `many_labels`.
  std::string name;
  std::size_t positives = 0;
  /// This estimates the positives among the undecided papers, with a 95% interval. It rests on a model, so it
  /// is no rule for stopping a review.
  double remaining = 0;
  double remaining_low = 0;
  double remaining_high = 0;
  /// `remaining` as a share of the undecided papers.
  double positive_share = 0;
  /// Each estimator's share of positives in the whole pile.
  std::map<std::string, double> estimates;
  bool estimators_disagree = false;
  /// The AUC measures how well held-out scores separate the known positives from the pile.
  double auc = 0;
  /// The share of all positives that are known, by the estimator and by Elkan and Noto's e1.
  double label_frequency = 0;
  double plain_label_frequency = 0;
  std::vector<ScoreBin> calibration;
};

struct StoppingTest {
  std::size_t screened = 0;
  std::size_t included = 0;
  double recall = 0;
  double confidence = 0;
  /// The null hypothesis is that recall, known positives included, is still below `recall`.
  double p_value = 1;
  bool may_stop = false;
  /// If the decisions would pass the test but do not meet its assumptions, this says why, and what to do.
  std::string withheld = {};
};

/// A field of a record as it came in. A field with several values, such as the authors, comes once for each.
struct RecordField {
  /// A common name, such as "authors" or "journal", or else the file's own. It is empty for what
  /// `PaperRecord` already holds.
  std::string name;
  /// It is empty if RIS has no tag for the field.
  std::string ris_tag;
  std::string value;
};

struct ScreenDecision {
  std::string reviewer;
  bool includes = false;
  std::string note;
};

/// What most of a paper's reviewers decided. A tie is a conflict.
enum class ScreenVerdict : std::uint8_t { kUndecided, kInclude, kExclude, kConflict };

/// What a screening knows of a paper beyond its `PaperRecord`.
struct PileEntry {
  /// It comes from the paper's text, and so stays the same when the pile is exported again.
  std::string key;
  std::vector<RecordField> fields = {};
  ScreenVerdict verdict = ScreenVerdict::kUndecided;
  /// Each reviewer's latest decision.
  std::vector<ScreenDecision> decisions = {};
  /// Such as JOUR, BOOK or CHAP.
  std::string ris_type = "JOUR";
};

/// A record that was left out because an earlier one is the same paper.
struct DuplicateRecord {
  std::string id;
  std::string title;
  /// Its key in `Screening::left_out`.
  std::string reason;
  std::string kept_id;
  std::string kept_title;
};

/// How two reviewers' first decisions compare, on the papers that both have screened.
struct ReviewerAgreement {
  std::string first;
  std::string second;
  std::size_t papers = 0;
  std::size_t agreed = 0;
  /// Cohen's kappa is undefined if both gave one answer throughout.
  std::optional<double> kappa = {};
};

/// The counts of a PRISMA 2020 flow diagram, down to the screening of titles and abstracts.
///
///   identified = duplicates + already_known + unreadable + screened + not_screened
///   screened = excluded + conflicts + included
struct PrismaCounts {
  /// The records in each file of the pile.
  std::vector<std::pair<std::string, std::size_t>> sources = {};
  std::size_t identified = 0;
  std::size_t duplicates = 0;
  /// Records of the pile that are among the known positives or negatives.
  std::size_t already_known = 0;
  std::size_t unreadable = 0;
  std::size_t screened = 0;
  std::size_t not_screened = 0;
  std::size_t excluded = 0;
  std::size_t conflicts = 0;
  std::size_t included = 0;
  std::size_t known_positives = 0;
};

struct Screening {
  std::string estimator;
  /// The unlabeled papers. One without an id has its number in the input, from 1.
  std::vector<PaperRecord> pile;
  std::size_t undecided = 0;
  std::size_t negatives = 0;
  /// Records that were left out, by reason.
  std::map<std::string, std::size_t> left_out;
  std::vector<LabelSummary> labels;
  /// The undecided papers, the likeliest first.
  std::vector<ScreenedPaper> rows;
  std::optional<StoppingTest> stopping;

  /// These match `pile`.
  std::vector<PileEntry> entries = {};
  /// The decided papers as indices into `pile`, in the order of screening.
  std::vector<std::size_t> screened = {};
  std::vector<DuplicateRecord> duplicates = {};
  /// The pair with the most papers in common comes first.
  std::vector<ReviewerAgreement> agreement = {};
  PrismaCounts prisma = {};
  std::string reviewer = {};
};

/// Ranks a pile by the probability that each paper is like the positives. Throws `Error` or a subclass.
Screening screen(const Context& context, const ScreenOptions& options);

/// Returns the estimators' names, the default first.
std::vector<std::string> share_estimators();

}  // namespace forelink
