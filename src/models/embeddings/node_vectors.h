#pragma once

#include "graph/graph.h"

namespace forelink {

// Node embeddings for the PU baselines. Each returns a row of length 1 for each term. See docs/pu.md.

inline constexpr std::size_t kNodeWidth = 128;

/// Skip-gram on second-order random walks over the last graph (Grover and Leskovec 2016).
Matrix node2vec(const Context& context, const SparsityPattern& links, std::uint64_t seed);

/// Encodes a term's links in two windows so as to predict those of the next (Goyal et al. 2020).
Matrix dyn_ae(const Context& context, std::span<const SparsityPattern> windows, std::uint64_t seed);

}  // namespace forelink
