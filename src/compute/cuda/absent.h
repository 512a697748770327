#pragma once

#include "base/message.h"

namespace forelink {

[[noreturn]] inline void refuse_cuda() {
  throw Error(
      message("this build has no CUDA back end. Use <device cpu>. To get one, build Forelink afresh with "
              "nvcc 12 or later on the PATH."));
}

}  // namespace forelink
