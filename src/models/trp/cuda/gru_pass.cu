// The stand-in for a GPU has its own `run_gru`.
#ifdef __CUDACC__

#include "models/trp/cuda/gru_pass.h"

#include <algorithm>

#include "models/trp/cuda/gru_block.h"

namespace forelink::gpu {
namespace {

template <bool Trains>
__global__ void __launch_bounds__(fused::kThreads, 1) gru_kernel(const GruPass pass) {
  extern __shared__ fused::TileMemory tile_memory[];
  fused::GruBlock<Trains>(pass, tile_memory[0]).run(blockIdx.x, gridDim.x);
}

}  // namespace

void run_gru(const GruPass& pass) {
  constexpr std::size_t kShared = sizeof(fused::TileMemory);
  if (pass.pairs.size() == 0) return;
  const auto kernel = pass.trains() ? gru_kernel<true> : gru_kernel<false>;
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kShared);
  const std::size_t tiles = (pass.pairs.size() + fused::kTile - 1) / fused::kTile;
  kernel<<<std::min(tiles, multiprocessors()), fused::kThreads, kShared>>>(pass);
  check_launch();
}

}  // namespace forelink::gpu

#endif
