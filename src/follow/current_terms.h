#pragma once

#include <optional>
#include <string>

#include "forecast/forecaster.h"
#include "study/notes.h"

namespace forelink {

/// Finds terms as a forecast does: among those of the loaded model, or else among those at the cut-off of the
/// model that was trained last.
class CurrentTerms {
 public:
  /// `needs_names` says whether that is worth loading the papers for, even if no pair is marked yet.
  CurrentTerms(const Context& context, const Store& store, const Forecaster* forecaster,
               bool needs_names = false);
  CurrentTerms(const CurrentTerms&) = delete;
  CurrentTerms& operator=(const CurrentTerms&) = delete;

  /// Returns null for a text that names no single term.
  [[nodiscard]] const Term* find(const std::string& text) const;
  [[nodiscard]] CurrentName names() const;
  /// Orders the pair's terms as a forecast would. With `needs_relation` it spells the relation so too, and
  /// throws for an unknown one.
  [[nodiscard]] SavedPair as_forecast(SavedPair pair, bool needs_relation) const;

 private:
  const Store* store_;
  Corpus own_corpus_;
  /// Only names are looked up, so the graph is empty.
  std::optional<Graph> own_graph_;
  std::optional<TermFinder> own_finder_;
  const Corpus* corpus_ = &own_corpus_;
  /// This is null if nothing was worth loading.
  const TermFinder* finder_ = nullptr;
};

}  // namespace forelink
