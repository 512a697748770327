#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "forecast/census.h"
#include "forecast/target.h"
#include "forelink/shard.h"

namespace forelink {

/// Some terms against some others. The score of `rows[r]` with `columns[c]` is at c * stride + r.
struct ScoredBlock {
  std::span<const TermId> rows;
  std::span<const TermId> columns;
  const float* scores = nullptr;
  std::size_t stride = 1;
  /// In a sample, each column stands for so many.
  std::size_t weight = 1;

  template <typename Visit>
  void for_each_candidate(const Visit& visit) const {
    for (std::size_t c = 0; c < columns.size(); ++c) {
      for (std::size_t r = 0; r < rows.size(); ++r) {
        if (const float score = scores[(c * stride) + r]; score != kNoCandidate)
          visit(ScoredPair{score, {rows[r], columns[c]}});
      }
    }
  }
};

/// The scores of some terms, a row each, with every term that they can be paired with in one order.
struct Partners {
  std::vector<TermId> terms;
  std::vector<TermId> partners;
  Matrix scores;
  /// Whether the partner comes first in a pair.
  bool is_reversed = false;

  [[nodiscard]] ScoredPair at(std::size_t row, std::size_t column) const {
    return {scores(row, column),
            is_reversed ? Pair{partners[column], terms[row]} : Pair{terms[row], partners[column]}};
  }
};
FORELINK_PACK(Partners, terms, partners, scores, is_reversed)

/// Asks for the best `count` candidates that the filter admits, and that rank below `after`.
struct PairSearch {
  const PairFilter* filter = nullptr;
  std::size_t count = 0;
  /// As in `PredictOptions`.
  std::optional<bool> prune = {};
  std::optional<ScoredPair> after = {};
  Shard shard = {};
};

/// A model or a baseline on a target. A higher score means a likelier pair, and a model's is the logit of its
/// probability. It is asked for blocks of pairs, never for one at a time. Threads may share a constant one.
class TargetScores {
 public:
  /// This runs on all threads at once.
  using Visitor = std::function<void(const ScoredBlock& block, std::size_t worker)>;

  TargetScores(const Target& target, RankOrder order) : target_(&target), order_(order) {}
  virtual ~TargetScores() = default;

  [[nodiscard]] const Target& target() const { return *target_; }
  [[nodiscard]] const RankOrder& order() const { return order_; }
  /// Prepares now. Returns false if the model's numbers do not fit the target.
  [[nodiscard]] virtual bool load(const Context& /*context*/) const { return true; }
  /// Returns the scorer of shared papers that it rests on, if there is one.
  [[nodiscard]] virtual Scorer* scorer(const Context& /*context*/) const { return nullptr; }

  /// Whether all pairs take it minutes rather than seconds.
  [[nodiscard]] bool is_costly(const Context& context) const {
    return scorer(context) != nullptr && scorer(context)->is_costly();
  }

  /// The pairs must be candidates.
  [[nodiscard]] virtual std::vector<float> score(const Context& context,
                                                 std::span<const Pair> pairs) const = 0;
  /// Splits a candidate's score among the kinds of evidence, if the model can.
  [[nodiscard]] virtual std::vector<Driver> drivers(const Context& /*context*/, Pair /*pair*/) const {
    return {};
  }
  /// The terms ascend. Those that come first in their pairs come first here.
  [[nodiscard]] std::vector<Partners> partners(const Context& context, std::span<const TermId> terms) const;
  /// The best pair comes first.
  [[nodiscard]] std::vector<ScoredPair> best(const Context& context, const PairSearch& search) const;
  /// The same without any filter.
  [[nodiscard]] std::vector<ScoredPair> likeliest(const Context& context, std::size_t count) const;
  /// Whether `best` passes over unlikely pairs, and whether it does so by default, with a guided search.
  [[nodiscard]] virtual bool prunes(const Context& /*context*/, std::optional<bool> asked) const {
    return asked.value_or(true);
  }
  [[nodiscard]] virtual bool is_guided(const Context& /*context*/) const { return false; }
  /// Tells the user what a search among so many first terms passes over, if they should know.
  void note_pruning(const Context& context, std::optional<bool> asked, std::size_t rows) const;
  /// Visits each candidate whose first term is among `rows`, which are some of `Target::first_terms`.
  virtual void sweep(const Context& context, const std::string& step, std::span<const TermId> rows,
                     const Visitor& visit) const = 0;
  /// The same, but it may skip columns.
  virtual void sample(const Context& context, std::span<const TermId> rows, const Visitor& visit) const {
    sweep(context, "Scoring a sample of the pairs", rows, visit);
  }

  /// Returns the stored census, or takes one.
  [[nodiscard]] const Census& census(const Context& context) const;

  /// A stored model brings this, and a list starts from it.
  std::optional<Census> stored_census;
  /// Answers are remembered here.
  Cache cache;

 protected:
  [[nodiscard]] virtual std::vector<Partners> find_partners(const Context& context,
                                                            std::span<const TermId> terms) const = 0;
  [[nodiscard]] virtual Message describe_pruning(const Context& /*context*/, std::optional<bool> /*asked*/,
                                                 std::size_t /*rows*/) const {
    return {};
  }
  /// By default it sweeps all the rows.
  [[nodiscard]] virtual std::vector<ScoredPair> find_best(const Context& context, const PairSearch& search,
                                                          std::vector<TermId> rows) const;
  [[nodiscard]] TopSearch top_search(const PairSearch& search, std::span<const TermId> rows) const;

 private:
  const Target* target_;
  RankOrder order_;
  Lazy<Census> fresh_census_;
};

/// Returns a shard's share of the rows.
std::vector<TermId> rows_of_shard(std::span<const TermId> rows, Shard shard);

/// Scores that a function gives, for a target whose pairs have no direction.
class FunctionScores : public TargetScores {
 public:
  using Function = std::function<std::vector<float>(const Context& context, std::span<const Pair> pairs)>;

  FunctionScores(const Target& target, RankOrder order, Function function)
      : TargetScores(target, order), function_(std::move(function)) {}

  [[nodiscard]] std::vector<float> score(const Context& context, std::span<const Pair> pairs) const override {
    return function_(context, pairs);
  }
  void sweep(const Context& context, const std::string& step, std::span<const TermId> rows,
             const Visitor& visit) const override;

 protected:
  [[nodiscard]] std::vector<Partners> find_partners(const Context& context,
                                                    std::span<const TermId> terms) const override;

 private:
  Function function_;
};

/// Looks up each pair's second term in one term's row of scores, which must outlive the function.
FunctionScores::Function scores_in(std::span<const float> row);

}  // namespace forelink
