#pragma once

#include <string>
#include <vector>

#include "forelink/context.h"
#include "forelink/error.h"

namespace forelink {

/// The devices that this build has engines for.
inline std::vector<std::string> device_names() {
  return {"cpu"};
}

[[noreturn]] inline void refuse_cuda() {
  throw Error("this build has no CUDA back end. Use --device cpu.");
}

/// Lets a front refuse a device at once, rather than after a long ingest.
inline void require_device(const Context& context) {
  if (context.device == Device::kCuda) refuse_cuda();
}

}  // namespace forelink
