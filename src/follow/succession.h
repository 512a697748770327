#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "explain/evidence.h"
#include "forecast/forecaster.h"

namespace forelink {

/// Matches the terms and papers of an earlier model with those of a later one. Both must outlive it.
class Succession {
 public:
  Succession(const Forecaster& earlier, const Forecaster& now);

  /// Each returns nothing if a term has no link in the other model's graph. Two terms that were merged give a
  /// pair of one term with itself.
  [[nodiscard]] std::optional<Pair> to_now(Pair earlier) const;
  [[nodiscard]] std::optional<Pair> to_earlier(Pair now) const;

  /// Counts the papers that the earlier model did not see.
  [[nodiscard]] std::size_t new_papers() const;
  /// Whether the earlier model saw this paper with this term. Both are numbers in today's corpus.
  [[nodiscard]] bool knew(std::uint32_t paper, std::uint32_t term) const;

  /// Returns the papers that have both terms now and did not before, the oldest first.
  [[nodiscard]] std::vector<SharedPaper> new_papers_of(Pair pair) const;
  /// Returns the papers that one term of the pair has gained. Each is quoted with its best bridge, or with
  /// that term twice if it has none. Those with the best bridges come first, and then the latest.
  [[nodiscard]] std::vector<SharedPaper> new_papers_around(Pair pair) const;

 private:
  const Forecaster* earlier_;
  const Forecaster* now_;
  // These go from the numbers of one corpus to those of the other.
  std::vector<std::uint32_t> terms_now_;
  std::vector<std::uint32_t> earlier_terms_;
  std::vector<std::uint32_t> earlier_papers_;
};

}  // namespace forelink
