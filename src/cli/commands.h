#pragma once

#include "cli/arguments.h"

namespace forelink::cli {

void run(const Call& call);

}  // namespace forelink::cli
