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

  /// For the split's pairs. A yes is a score above 0.5 if all scores are from 0 to 1, and otherwise above 0.
  [[nodiscard]] Verdicts verdicts() const;

  /// For all the candidates of the split's earlier graph.
  [[nodiscard]] std::unique_ptr<Scorer> scorer() const;

 private:
  void report_coverage(std::uint64_t scored, std::uint64_t wanted) const;

  const Context* context_;
  std::string name_;
  const SampledSplit* split_;
  /// Sorted, with a < b.
  std::vector<Pair> pairs_;
  /// Stand-ins in the same order as the file's numbers, which may differ by less than a float can tell.
  std::vector<float> scores_;
  float threshold_ = 0;
};

/// Throws `UsageError` if two rows of the table would have one name, and `Error` if a file cannot be read.
void check_score_files(std::span<const ScoreFile> files, std::vector<std::string> other_rows);

}  // namespace forelink
