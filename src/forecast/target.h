#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/lazy.h"
#include "forecast/background.h"
#include "forecast/bridges.h"
#include "forecast/outcome.h"
#include "forecast/term_finder.h"
#include "models/model.h"
#include "models/top_pairs.h"
#include "study/store.h"

namespace forelink {

class TargetScores;
struct Past;

/// What is forecast for the pairs of a graph's terms: a shared paper, or a statement of one relation. A pair
/// that does not have it yet, and could, is a *candidate*. Threads may share a target. The graph must outlive
/// it, and it must outlive its scores.
class Target {
 public:
  using Baselines = std::vector<std::pair<std::string, std::unique_ptr<TargetScores>>>;

  Target(const Graph& graph, Span horizon, std::string relation)
      : graph_(&graph), horizon_(horizon), relation_(std::move(relation)) {}
  virtual ~Target() = default;

  [[nodiscard]] const Graph& graph() const { return *graph_; }
  [[nodiscard]] Span horizon() const { return horizon_; }
  /// As `ModelInfo::relation`, from which `kind_of` gives the target's kind.
  [[nodiscard]] const std::string& relation() const { return relation_; }
  /// Changes with all that a model of the target sees.
  [[nodiscard]] virtual std::uint64_t fingerprint() const = 0;

  // Terms and pairs.

  /// The terms are the graph's, and then any new ones.
  [[nodiscard]] virtual TermId size() const { return graph_->size(); }
  [[nodiscard]] virtual const Term& term(TermId id) const { return graph_->term(id); }
  [[nodiscard]] virtual std::optional<TermId> find_new(std::string_view /*name*/) const { return {}; }
  /// The terms that can come first in a pair, in the order in which a sweep takes them.
  [[nodiscard]] virtual std::vector<TermId> first_terms() const = 0;
  /// Whether the order of a pair's terms belongs to it, rather than to the query.
  [[nodiscard]] virtual bool is_directed() const { return false; }
  [[nodiscard]] Pair key_of(Pair pair) const { return is_directed() ? pair : pair.sorted(); }
  /// Returns the pair the other way round, if only so can a forecast list it.
  [[nodiscard]] virtual Pair as_listed(Pair pair) const { return pair; }
  /// Returns since when the pair has had the target.
  [[nodiscard]] virtual std::optional<Month> since(Pair pair) const = 0;
  /// Returns the corpus's papers that give it to the pair, the oldest first.
  [[nodiscard]] virtual std::vector<std::uint32_t> papers_of(Pair pair) const = 0;
  /// Says why the pair is no candidate, or returns an empty text.
  [[nodiscard]] virtual std::string objection(Pair pair) const = 0;

  struct Counts {
    /// The terms that can be in a pair, the pairs that have the target, and those that do not.
    std::size_t terms = 0;
    std::size_t links = 0;
    std::uint64_t candidates = 0;
  };
  [[nodiscard]] virtual Counts counts() const = 0;
  /// The same for the pairs that have both terms in a field.
  [[nodiscard]] virtual Counts counts_in(const TopicField& field) const = 0;
  [[nodiscard]] virtual std::size_t partner_count(TermId term) const = 0;

  // Rows.

  /// Does what the functions below would do at their first call, with the context's threads and callbacks.
  virtual void prepare(const Context& context) const = 0;
  /// Finds the query's terms. Throws for one that the target cannot answer.
  [[nodiscard]] virtual Query query(const Context& context, const TermFinder& finder,
                                    const PredictOptions& options) const = 0;
  [[nodiscard]] const TermFlaws& flaws() const { return flaws_.get(*graph_); }
  /// Returns the first of the query's filters that a candidate fails by its own terms.
  [[nodiscard]] virtual std::optional<Filter> flaw(const Query& query, Pair pair) const = 0;
  /// Returns that study's papers up to the cut-off, or null without a path. It keeps the last one.
  [[nodiscard]] std::shared_ptr<const Background> background(
      const Context& context, const std::optional<std::filesystem::path>& path) const;
  [[nodiscard]] virtual bool is_known_in(const Background& background, Pair pair) const = 0;
  /// Finds the terms that share papers with both of a pair, whatever the target.
  [[nodiscard]] const BridgeFinder& bridge_finder(const Context& context) const {
    return bridges_.get(context, *graph_, flaws());
  }
  /// Returns the few terms that a candidate's row lists as its reasons.
  [[nodiscard]] virtual std::vector<TermId> bridges(Pair pair) const = 0;
  /// Returns a candidate's probability by how much its terms are studied alone, if they are at all.
  [[nodiscard]] virtual std::optional<double> by_popularity(Pair pair) const = 0;
  /// Returns a term that is in so many papers that nothing can be forecast for it.
  [[nodiscard]] virtual std::optional<TermId> blind_spot() const { return {}; }
  /// Adds what only this target's rows, or its whole forecast, have.
  virtual void describe(Pair /*pair*/, Hypothesis& /*row*/) const {}
  virtual void describe(const Context& /*context*/, Forecast& /*forecast*/, bool /*is_list*/) const {}
  /// Gives the rows their `likely_as`.
  virtual void guess_relations(const Store& /*store*/, Forecast& /*forecast*/) const {}

  // Models.

  /// Throws if the papers cannot bear this training, and warns of what will weaken it.
  virtual void check_training(const Context& context, const Store& store,
                              const TrainOptions& options) const = 0;
  [[nodiscard]] virtual Trained train(const Context& context, const Model& model,
                                      const TrainRequest& request) const = 0;
  /// The scores are prepared at their first use.
  [[nodiscard]] virtual std::unique_ptr<TargetScores> scores(const Context& context, const Model& model,
                                                             Trained trained, std::uint64_t seed) const = 0;
  /// The untrained scores that a model is compared with.
  [[nodiscard]] virtual Baselines baselines(const Context& context, std::uint64_t seed) const = 0;

  // Time.

  /// Returns what became of the candidates within the horizon. `later` is a corpus that reaches that far.
  [[nodiscard]] virtual Outcome outcome(const Context& context, const Store& store,
                                        const Corpus& later) const = 0;
  /// Returns the same target one horizon earlier. Throws `ShortHistory` if there is none.
  [[nodiscard]] virtual Past past(const Context& context, const Store& store) const = 0;

 private:
  const Graph* graph_;
  Span horizon_;
  std::string relation_;
  Lazy<TermFlaws> flaws_;
  Lazy<BridgeFinder> bridges_;
  mutable std::mutex background_mutex_;
  mutable std::string background_version_;
  mutable std::shared_ptr<const Background> background_;
};

/// A target at some cut-off, with what it rests on.
struct Snapshot {
  /// This is null if the graph is one of another's corpus.
  std::unique_ptr<Corpus> corpus;
  std::unique_ptr<Graph> graph;
  std::unique_ptr<Target> target;
};

/// A snapshot with what came in the horizon after it.
struct Past : Snapshot {
  Outcome outcome;
};

Snapshot snapshot_of(const Context& context, const Store& store, Corpus corpus, Month until, Span horizon,
                     const std::string& relation, const Cache& cache = {});

/// Throws `ShortHistory` if no candidate came true, so that there is nothing to test against.
void require_gains(const Target& target, const Outcome& outcome);

}  // namespace forelink
