#pragma once

#include <cstdint>

#include "compute/matrix.h"
#include "forelink/context.h"

namespace forelink {

/// A place in the plane for each row, by exact t-SNE (van der Maaten and Hinton 2008) at perplexity 30. Time
/// and memory grow with the rows squared, so it is for a sample of about a thousand.
Matrix tsne(const Context& context, const Matrix& points, std::uint64_t seed);

}  // namespace forelink
