#pragma once

#include "cli/arguments.h"

namespace forelink::cli {

void run(const Arguments& arguments);

}  // namespace forelink::cli
