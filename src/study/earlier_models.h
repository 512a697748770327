#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "study/stored_models.h"
#include "terms/corpus.h"

// The models from before the last update. Each is kept with the papers and terms that it saw, since an update
// may also correct or delete papers, and may change which spellings are one term.

namespace forelink {

struct EarlierModel {
  StoredModel stored;
  Corpus corpus = {};
  std::map<std::string, Matrix> matrices = {};
  /// When the update replaced it, in seconds since 1970.
  std::int64_t updated_at = 0;
};

/// Returns the bytes that `keep_earlier_models` takes. The papers' texts, and `has_month`, are left out.
std::string pack_model(EarlierModel model);

/// Replaces all the earlier models by these, which are listed by their `stored_name`.
void keep_earlier_models(const Store& store, const std::map<std::string, std::string>& packed);

bool has_earlier_models(const Store& store);

/// A vast study keeps no earlier models. It notes where it stood before its last update, and can load a view
/// as it was then.
struct EarlierState {
  std::int64_t last_record = 0;
  Month until = 0;
  /// In seconds since 1970.
  std::int64_t updated_at = 0;
};

void keep_earlier_state(const Store& store, std::int64_t last_record, Month until);
std::optional<EarlierState> read_earlier_state(const Store& store);

/// The same for one `stored_name`.
bool has_earlier_model(const Store& store, const std::string& name);

/// Returns the model that an update replaced by one with this one's `stored_name`. If another version of
/// Forelink packed it, only its cut-off is known, and it has no matrices.
std::optional<EarlierModel> read_earlier_model(const Store& store, const ModelInfo& successor);

}  // namespace forelink
