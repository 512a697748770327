#pragma once

#include "models/trp/engine.h"

namespace forelink {

std::unique_ptr<TrpEngine> make_cpu_trp_engine();

}  // namespace forelink
