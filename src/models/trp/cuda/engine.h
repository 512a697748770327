#pragma once

#include "models/trp/engine.h"

namespace forelink {

/// Throws unless the GPU trains and scores a small batch as the CPU does.
void check_cuda_trp_engine();

/// Throws if no GPU can be used. The first call in a process makes that check.
std::unique_ptr<TrpEngine> make_cuda_trp_engine();

}  // namespace forelink
