#pragma once

#include <string>
#include <vector>

#include "forelink/error.h"

namespace forelink {

/// The devices that this build has engines for.
inline std::vector<std::string> device_names() {
  return {"cpu"};
}

[[noreturn]] inline void refuse_cuda() {
  throw Error("this build has no CUDA back end. Use --device cpu.");
}

}  // namespace forelink
