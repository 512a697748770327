#include "models/walk/engine.h"

#include "compute/device.h"
#include "models/walk/cpu/engine.h"

namespace forelink {

std::unique_ptr<WalkEngine> make_walk_engine(const Context& context) {
  if (context.device == Device::kCpu) return std::make_unique<CpuWalkEngine>();
  refuse_cuda();
}

}  // namespace forelink
