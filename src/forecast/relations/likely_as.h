#pragma once

#include <array>
#include <optional>
#include <vector>

#include "forelink/forecast.h"
#include "graph/graph.h"
#include "study/store.h"
#include "terms/statements.h"

namespace forelink {

/// Guesses which relation two terms would have, by the relations that each has lately had with others:
///
///   score(r, a, b) = P(r | a is the subject) P(r | b is the object) / P(r),
///
/// times how much a has been a subject and b an object, which settles the direction.
class RelationGuesser {
 public:
  /// Learns from the statements up to the origin. Terms have their numbers in the statements' corpus.
  RelationGuesser(const Statements& statements, Month origin, Span horizon);
  RelationGuesser() = default;

  /// Returns nothing unless one term has been a subject and the other an object. `paper` is not set.
  [[nodiscard]] std::optional<Claim> guess(Pair terms) const;
  friend void pack(Packer& packer, RelationGuesser& guesser) { packer(guesser.shares_, guesser.uses_); }

 private:
  std::vector<double> shares_;
  /// For subjects and for objects, each term's weight of each relation.
  std::array<SparseMatrix, 2> uses_;
};

/// How the guesses from one origin fared.
struct GuessRecord : LikelyRecord {
  /// For each relation, how often it was guessed, and how often rightly.
  std::vector<std::pair<std::size_t, std::size_t>> by_relation;

  friend void pack(Packer& packer, GuessRecord& record) {
    auto& [until, horizon, pairs, right, commonest, commonest_right] = static_cast<LikelyRecord&>(record);
    packer(until, horizon, pairs, right, commonest, commonest_right, record.by_relation);
  }
};

/// Tests the guesses on the pairs that were unlinked at the origin and had their first statement within the
/// horizon. `graph` is of the statements' corpus. Returns nothing if the pairs are too few, or the study has
/// one relation.
std::optional<GuessRecord> test_guesses(const Statements& statements, const Graph& graph, Month origin,
                                        Span horizon);

/// Loads the statements of a graph's corpus, through its cache.
Statements statements_of(const Store& store, const Graph& graph);

/// What a forecast of shared papers needs to give its rows a `likely_as`.
class LikelyRelations {
 public:
  /// The graph must outlive it.
  LikelyRelations(const Store& store, const Graph& graph, Span horizon);

  /// The rows get no guess unless the guesses beat the commonest relation in the last window.
  void add_to(Forecast& forecast) const;

 private:
  void learn(const Statements& statements, const Graph& graph, Span horizon);
  [[nodiscard]] auto name_and_id() const {
    return
        [this](std::uint32_t term) { return std::tie(corpus_->terms[term].name, corpus_->terms[term].id); };
  }

  const Corpus* corpus_;
  std::vector<std::string> relations_;
  std::optional<GuessRecord> record_;
  std::optional<RelationGuesser> guesser_;
  /// The terms that are in a statement, sorted by name and id.
  std::vector<std::uint32_t> terms_;
};

}  // namespace forelink
