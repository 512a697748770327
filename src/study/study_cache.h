#pragma once

#include "base/cache.h"
#include "study/stored_models.h"

namespace forelink {

/// Returns the cache of what this build, on this kind of processor, makes of the study's papers and terms as
/// they are now. It lies in the user's cache folder, where only they can read it. A temporary study has none,
/// and neither has one in the middle of a transaction.
Cache cache_of(const Store& store);

/// The same for what depends on a stored model too, and on the context's device and limit of memory.
Cache cache_of(const Context& context, const Store& store, const StoredModel& model);

}  // namespace forelink
