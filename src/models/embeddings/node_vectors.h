#pragma once

#include "models/trp/windows.h"

namespace forelink {

// The node embeddings on which the TRP paper runs its baselines. Each returns a row of length 1 for each term
// of the windows' graph. docs/pu.md has their settings.

inline constexpr std::size_t kNodeWidth = 128;

/// Skip-gram on second-order random walks over the last graph (Grover and Leskovec 2016).
Matrix node2vec(const Context& context, const Pattern& links, std::uint64_t seed);

/// The hidden layer of an autoencoder that reads a term's links in two windows and gives those of the next
/// (Goyal et al. 2020).
Matrix dyn_ae(const Context& context, std::span<const Pattern> windows, std::uint64_t seed);

/// Two mean layers, trained without labels to tell links from random pairs (Hamilton et al. 2017). `features`
/// may have more rows than `links`, for terms that have none, and so then has the result.
Matrix graph_sage(const Context& context, const Pattern& links, const Matrix& features, std::uint64_t seed);

}  // namespace forelink
