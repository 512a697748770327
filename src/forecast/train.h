#pragma once

#include "models/model.h"
#include "study/stored_models.h"

namespace forelink {

/// A model that was just trained, with the papers that it saw.
struct FreshModel {
  StoredModel stored;
  Corpus corpus;
  Matrices matrices;
  /// Only a model that is stored, and needed no renewal, has one that keeps anything.
  Cache cache = {};
};

/// What a model is trained for. One that is to be stored gets a `Census`, and on the user's own `train` a
/// long training also keeps a checkpoint in the study.
enum class Training : std::uint8_t { kForOneQuery, kForRenewal, kForStore };

FreshModel train_model(const Context& context, const Store& store, const TrainOptions& options,
                       Training purpose);

/// Trains a model, and stores it in place of any with the same name.
ModelInfo train_and_store(const Context& context, const Store& store, const TrainOptions& options);

}  // namespace forelink
