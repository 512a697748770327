#pragma once

#include <vector>

#include "explain/evidence.h"
#include "forecast/forecaster.h"

namespace forelink {

/// The papers that are dated after a model's cut-off, and are too few to move it. The model does not see
/// them, but they can make a lead come true. The model must outlive it.
class StrayPapers {
 public:
  /// There are none if the user chose an earlier cut-off than the default.
  StrayPapers(const Context& context, const Store& store, const Forecaster& now);
  StrayPapers(const StrayPapers&) = delete;
  StrayPapers& operator=(const StrayPapers&) = delete;

  struct Link {
    Month month = 0;
    /// These are the oldest first, and have their numbers in `corpus`.
    std::vector<SharedPaper> papers;
  };

  /// Returns nothing unless they link this candidate, or state the model's relation of it.
  [[nodiscard]] std::optional<Link> link_of(Pair pair) const;
  [[nodiscard]] const Corpus& corpus() const { return corpus_; }

 private:
  const Forecaster* now_;
  Corpus corpus_;
  std::size_t first_ = 0;
  /// The strays' statements of the model's relation.
  std::vector<Claim> claims_;
};

}  // namespace forelink
