#pragma once

#include <optional>

#include "forecast/train.h"

namespace forelink {

// A vast study has no model of all its papers. A query names a topic, whose view is loaded and modeled as any
// small study is. The model lives in the cache, and the study stores only its settings.

/// Does what `Study::settle` describes. In the result, `within` is the view's topic and `named` its extra
/// terms.
ModelChoice settle_choice(const Context& context, const Store& store, ModelChoice choice);

/// Returns the view that answers a choice, or nothing if the whole study does.
std::optional<View> view_for(const Context& context, const Store& store, const ModelChoice& choice);

/// The same for a topic alone.
std::optional<View> view_of_topic(const Store& store, const std::vector<std::string>& topic);

/// Returns the settings that the options leave to a vast study's defaults, as a model that knows no terms.
StoredModel settings_of_views(const Context& context, const Store& store, const TrainOptions& options);

/// Returns the settings of the model of a view: those of the stored model that fits best, or else the
/// defaults.
StoredModel choose_settings(const Context& context, const Store& store, const ModelChoice& choice);

/// Returns the model of the store's view with these settings, which is trained unless it is in the cache.
FreshModel model_of_view(const Context& context, const Store& store, const ModelInfo& settings);

}  // namespace forelink
