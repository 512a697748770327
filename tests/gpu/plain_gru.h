#pragma once

#include "models/trp/cuda/gru_pass.h"

namespace forelink::test {

/// Does what `run_gru` does, with plain loops on the host. The stand-in runs it, and a GPU is compared with
/// it.
void run_gru_plainly(const gpu::GruPass& pass);

}  // namespace forelink::test
