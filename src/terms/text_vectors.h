#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compute/matrix.h"
#include "forelink/context.h"

namespace forelink {

/// Sublinear TF-IDF with rows of length 1, over the words that are in two texts or more and are no stop
/// words.
SparseMatrix tf_idf(const Context& context, const std::vector<std::string>& texts);

/// Latent semantic indexing: a unit vector for each text, or zeros if it shares no word with another.
Matrix text_vectors(const Context& context, const std::vector<std::string>& texts, std::size_t rank,
                    std::uint64_t seed);

}  // namespace forelink
