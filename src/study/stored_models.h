#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "compute/matrix.h"
#include "forelink/forecast.h"
#include "study/store.h"

namespace forelink {

struct StoredModel {
  ModelInfo info;
  /// The version of the model's features.
  int version = 0;
  /// The fingerprint of the graph that it saw.
  std::uint64_t fingerprint = 0;
};

/// Replaces any model of the same name, in one transaction.
void save_model(const Store& store, const StoredModel& model, const std::map<std::string, Matrix>& matrices);

/// The one trained last comes first.
std::vector<StoredModel> list_models(const Store& store);

std::map<std::string, Matrix> load_matrices(const Store& store, const std::string& model);

/// A hash of all that decides the model: its options, its version and its papers.
std::uint64_t hash_training(const StoredModel& model);

/// The state of a training that is under way. A study keeps one, for the training that saved last.
class Checkpoint {
 public:
  /// `model` says what is being trained, and on what.
  Checkpoint(const Store& store, const StoredModel& model)
      : database_(&store.database()), run_(hash_training(model)) {}

  /// Empty if the study's checkpoint is of another training.
  [[nodiscard]] std::map<std::string, Matrix> load() const;
  void save(const std::map<std::string, Matrix>& state) const;
  /// Leaves another training's checkpoint alone.
  void drop() const;

 private:
  const Database* database_;
  std::uint64_t run_;
};

}  // namespace forelink
