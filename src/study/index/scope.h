#pragma once

#include <string>
#include <vector>

#include "study/index/literature.h"

namespace forelink {

/// Returns the keys of the terms that a topic's view has at a cut-off, in ascending order. They are the
/// topic's field, and the terms closest to that. Throws `ShortHistory` if no paper by then has a term of the
/// topic.
std::vector<std::string> scope_of(const Context& context, const Store& store,
                                  const std::vector<std::string>& topic, Month cutoff);
/// The same for a whole view, with a smaller scope around those of its extra terms that were known by then.
std::vector<std::string> scope_of_view(const Context& context, const Store& store, Month cutoff);

/// Returns the key of the term that each name means, or an empty one if it means no single term.
std::vector<std::string> keys_of_names(const Context& context, const Store& store,
                                       const std::vector<std::string>& names, Month cutoff);

}  // namespace forelink
