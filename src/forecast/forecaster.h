#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "forecast/hindsight.h"
#include "forecast/target_scores.h"
#include "forecast/train.h"

namespace forelink {

/// Returns the stored model of that name and relation, or without a name the one trained last. If the study
/// has models only of other relations, or of shared papers, it returns the settings of the last, with no row.
/// Throws if nothing fits.
StoredModel choose_model(const Store& store, const ModelChoice& choice);

/// A model with the papers that it was trained on, ready to score. Threads may share a constant one.
class Forecaster {
 public:
  /// Throws if the papers up to a stored model's cut-off are no longer those that it saw.
  Forecaster(const Context& context, const Store& store, const ModelChoice& choice,
             std::span<const NewTerm> new_terms = {});
  Forecaster(const Context& context, const Store& store, FreshModel source);
  Forecaster(const Forecaster&) = delete;
  Forecaster& operator=(const Forecaster&) = delete;

  [[nodiscard]] const Target& target() const { return scores().target(); }
  [[nodiscard]] const TargetScores& scores() const { return *scores_.back(); }
  /// These know nothing of the new terms.
  [[nodiscard]] const TargetScores& own_scores() const { return *scores_.front(); }
  /// Finds a new term too.
  [[nodiscard]] TermFinder::Found find(const std::string& text) const;
  /// A candidate's row, without its rank. The target should be prepared.
  [[nodiscard]] Hypothesis describe(const ScoredPair& candidate) const;
  /// Returns the model's most informative term vectors, or null if it has none.
  [[nodiscard]] const Matrix* term_vectors(const Context& context) const;

  /// Only the model of a vast study's topic has one.
  std::optional<View> view;
  StoredModel model;
  Corpus corpus;
  Graph graph;
  TermFinder finder;
  /// A hash of the model's numbers.
  std::uint64_t checksum = 0;
  /// Only with `as_of`.
  std::optional<Hindsight> hindsight;

  // Other folders keep these here, so that many queries share them.
  Lazy<SparsityPattern> uncounted_mentions;
  Lazy<Past> past;
  /// The scores of that past, by the untrained walk and by the model.
  std::array<Lazy<TargetScores>, 2> past_scores;

 private:
  /// The model's own come first, and then those with the new terms, if there are any.
  std::vector<std::unique_ptr<Target>> targets_;
  std::vector<std::unique_ptr<TargetScores>> scores_;
};

}  // namespace forelink
