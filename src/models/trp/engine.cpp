#include "models/trp/engine.h"

#include "compute/device.h"
#include "models/trp/cpu/engine.h"

namespace forelink {

std::unique_ptr<TrpEngine> make_trp_engine(const Context& context) {
  if (context.device == Device::kCpu) return make_cpu_trp_engine();
  refuse_cuda();
}

}  // namespace forelink
