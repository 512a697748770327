#pragma once

#include "models/trp/engine.h"

namespace forelink {

/// One kernel scores this many pairs for each of the GPU's multiprocessors.
inline constexpr std::size_t kPairsPerMultiprocessor = 512;

/// Throws unless the GPU trains and scores a small batch as the CPU does.
void check_cuda_trp_engine();

/// Throws if no GPU can be used. The first call in a process makes that check.
std::unique_ptr<TrpEngine> make_cuda_trp_engine();

}  // namespace forelink
