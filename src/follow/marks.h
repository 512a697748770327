#pragma once

#include <map>
#include <string>
#include <utility>

#include "forecast/forecaster.h"
#include "forelink/follow.h"
#include "study/notes.h"

namespace forelink {

/// Returns a function from a spelling to the name that the model has for it. It keeps an unknown spelling.
CurrentName names_in(const Forecaster& forecaster);

/// Returns the pairs that are dismissed or known, the oldest first.
std::vector<MarkedPair> read_set_aside(const Store& store, const CurrentName& name);

/// Whether a mark for this relation, or for none, holds in the model's forecasts.
bool holds_for(const std::string& relation, const ModelInfo& model);

/// Takes the pairs that the user has dismissed or marked as known out of a useful ranking. They are taken
/// out last, so that the other rows keep their order. A forecast from a past cut-off keeps them, since marks
/// are made in hindsight and would change its record.
class SetAside {
 public:
  SetAside(const Store& store, const Forecaster& forecaster, const PredictOptions& query);

  /// The query, with enough rows to make up for those that `leave_out` may take.
  [[nodiscard]] const PredictOptions& widened() const { return widened_; }
  /// Turns the widened query's forecast into that of the query itself.
  [[nodiscard]] Forecast leave_out(Forecast forecast) const;

 private:
  std::size_t top_;
  PredictOptions widened_;
  std::map<PairKey, Filter> pairs_;
};

/// Returns the rows that `Study::predict` gives.
Forecast predict_with_marks(const Context& context, const Store& store, const Forecaster& forecaster,
                            const PredictOptions& query);

}  // namespace forelink
