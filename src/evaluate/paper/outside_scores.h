#pragma once

#include <span>
#include <vector>

#include "evaluate/paper/verdicts.h"
#include "forelink/backtest.h"
#include "graph/sampled_split.h"

namespace forelink {

/// Another program's scores, from a table with `score` and either `index_a` and `index_b` or `term_a` and
/// `term_b`.
class OutsideScores {
 public:
  /// Rows that name an unknown term are counted and reported. A pair in both orders gets its higher score.
  OutsideScores(const Context& context, const ScoreFile& file, const SampledSplit& split);

  /// Judges the split's pairs. The threshold is 0.5 if all scores lie from 0 to 1, and otherwise 0.
  [[nodiscard]] Verdicts verdicts() const;

  /// Scores every candidate of the split's earlier graph. Those that the file lacks tie for last.
  [[nodiscard]] std::unique_ptr<Scorer> scorer() const;

 private:
  void report_coverage(std::uint64_t scored, std::uint64_t wanted) const;

  const Context* context_;
  std::string name_;
  const SampledSplit* split_;
  /// The pairs are sorted, with a < b.
  std::vector<Pair> pairs_;
  /// These encode the ranks of the file's scores, which may differ by less than a float can tell.
  std::vector<float> scores_;
  float threshold_ = 0;
};

/// Throws `UsageError` if two rows of the table would have one name, and `Error` if a file cannot be read.
void check_score_files(std::span<const ScoreFile> files, std::vector<std::string> other_rows);

}  // namespace forelink
