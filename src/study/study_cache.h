#pragma once

#include "base/cache.h"
#include "study/stored_models.h"

namespace forelink {

/// Returns the cache of what this build, on this kind of processor, makes of the study's papers and terms as
/// they are now. It lies in the user's cache folder, where only they can read it. A temporary study has none,
/// and neither has one in the middle of a transaction. A view has its own.
Cache cache_of(const Store& store);

/// The same for a vast study's terms at one cut-off. These, and the caches of views, give way to later ones
/// once they take much room.
Cache cache_of_cutoff(const Store& store, Month until, Month learned_by);
/// Returns a cache that outlasts changes to the study. Each part's key must cover all that it is made from.
Cache lasting_cache_of(const Store& store);
/// The same as `cache_of`, for what depends on a model too, and on the context's device and limit of memory.
Cache cache_of(const Context& context, const Store& store, const StoredModel& model);

}  // namespace forelink
