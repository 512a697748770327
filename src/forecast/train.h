#pragma once

#include "models/model.h"
#include "study/stored_models.h"

namespace forelink {

/// A model that was just trained, with the papers that it saw.
struct FreshModel {
  StoredModel stored;
  Corpus corpus;
  Matrices matrices;
};

/// With `resumable`, a long training keeps a checkpoint in the study.
FreshModel train_model(const Context& context, const Store& store, const TrainOptions& options,
                       bool resumable);

/// Trains a model, and stores it in place of any with the same name.
ModelInfo train_and_store(const Context& context, const Store& store, const TrainOptions& options);

}  // namespace forelink
