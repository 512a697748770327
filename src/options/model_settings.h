#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "forelink/backtest.h"
#include "forelink/context.h"
#include "forelink/forecast.h"

// A model's own settings, for the code that checks, stores and shows them without knowing the model.
namespace forelink {

/// The model that answers by default when a query has terms without links, if the study has it.
inline constexpr auto kModelForNewTerms = "walk";

/// How many shared papers make a link for this choice, where `usual` do for the stored model.
inline std::size_t min_papers_for(const ModelChoice& choice, std::size_t usual) {
  return choice.min_papers.value_or(choice.rising && usual == 1 ? kEstablishedPapers : usual);
}

/// " --relation causes" for a command in a message, or nothing without a relation.
Message relation_flag(const std::string& relation);

/// Throws `UsageError` for a setting outside its range, and warns of settings that none of `models` will use.
void check_model_settings(const Context& context, const TrainOptions& options,
                          const std::vector<std::string>& models);

/// The models' settings that are lengths of time and are set, each with its flag's name.
std::vector<std::pair<std::string_view, Span>> spans_in(const TrainOptions& options);

/// What a study stores of a model, beyond the columns that every model has.
using StoredSettings = std::map<std::string, double>;
StoredSettings stored_settings(const ModelInfo& model);
void restore_settings(StoredSettings settings, ModelInfo& model);

/// The keys that a result shows for the model's own settings, in order. An unknown value is null.
using ShownValue = std::variant<std::optional<double>, bool, std::size_t, std::string>;
std::vector<std::pair<std::string, ShownValue>> shown_settings(const ModelInfo& model);

/// The same as a sentence that begins with a space, or nothing.
std::string describe_settings(const ModelInfo& model);

}  // namespace forelink
