// The calls of `runtime.h` on an NVIDIA GPU. CUDA's runtime is linked statically and finds the driver by
// itself, and cuBLAS is opened on first use, so the program starts without either.

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <cstring>
#include <mutex>

#include "base/memory.h"
#include "base/message.h"
#include "compute/cuda/array.h"
#include "compute/device.h"

namespace forelink {
namespace gpu {
namespace {

constexpr int kOldestCapability = 75;
constexpr auto kCopy = "a copy, or the work before it,";

std::string cuda_version_name(int number) {
  return fmt::format("{}.{}", number / 1000, number % 1000 / 10);
}

struct FoundGpu {
  bool is_usable = false;
  /// The GPU's name and memory, or why there is none to use.
  std::string description;
};

/// Looks at the first GPU that CUDA_VISIBLE_DEVICES leaves, which is the one that the runtime uses.
FoundGpu find_gpu() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0)
    return {false, "no NVIDIA driver is installed"};
  int count = 0;
  cudaDeviceProp properties{};
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) status = cudaGetDeviceProperties(&properties, 0);
  if (status == cudaErrorInsufficientDriver) {
    return {false, fmt::format("the NVIDIA driver is for CUDA {}, and this build needs one for {}",
                               cuda_version_name(driver), cuda_version_name(CUDART_VERSION))};
  }
  if (status == cudaErrorNoDevice)
    return {false, "the NVIDIA driver sees no GPU, or CUDA_VISIBLE_DEVICES hides it"};
  if (status != cudaSuccess) return {false, fmt::format("CUDA reports \"{}\"", cudaGetErrorString(status))};
  const std::string name = properties.name;
  if ((10 * properties.major) + properties.minor < kOldestCapability) {
    return {false, fmt::format("the {} has compute capability {}.{}, and {:.1f} is the least", name,
                               properties.major, properties.minor, kOldestCapability / 10.0)};
  }
  return {true, fmt::format("{} with {}", name, format_memory(properties.totalGlobalMem))};
}

[[noreturn]] void refuse_to_start(std::string_view reason) {
  throw Error(message("no CUDA back end can run here: {}. Use <device cpu>.", reason));
}

/// Opens a library on the system's search path, or else in the toolkit that built the program.
void* open_library(const char* stem, int major) {
  const std::string name = fmt::format("lib{}.so.{}", stem, major);
  if (void* library = dlopen(name.c_str(), RTLD_NOW)) return library;
  const std::string reason = dlerror();
  if (void* library = dlopen((FORELINK_CUDA_LIBRARIES "/" + name).c_str(), RTLD_NOW)) return library;
  refuse_to_start(
      fmt::format("{} does not load ({}). Install it, or add its folder to LD_LIBRARY_PATH", name, reason));
}

void* find_symbol(void* library, const char* name) {
  void* symbol = dlsym(library, name);
  if (symbol == nullptr) refuse_to_start(fmt::format("NVIDIA's libraries lack {}", name));
  return symbol;
}

/// The header has two functions of this name in C++.
using GemmEx = cublasStatus_t (*)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                                  const void*, const void*, cudaDataType, int, const void*, cudaDataType, int,
                                  const void*, void*, cudaDataType, int, cublasComputeType_t,
                                  cublasGemmAlgo_t);
static_assert(requires { static_cast<GemmEx>(&cublasGemmEx); });

/// Declares a member with the name and the type that the function has in NVIDIA's header.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FORELINK_LOAD(library, name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(find_symbol(library, #name))
// NOLINTEND(bugprone-macro-parentheses)

struct Functions {
  void* blas = open_library("cublas", CUBLAS_VER_MAJOR);
  FORELINK_LOAD(blas, cublasCreate_v2);
  FORELINK_LOAD(blas, cublasGetStatusString);
  FORELINK_LOAD(blas, cublasSetMathMode);
  GemmEx gemm_ex = reinterpret_cast<GemmEx>(find_symbol(blas, "cublasGemmEx"));
};

void check_call(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Otherwise the next kernel would report it again.
  fail(call, cudaGetErrorString(status));
}

/// Sends through a ring of pinned memory. From any other memory, a copy may first wait for all earlier
/// kernels.
class Uploader {
 public:
  Uploader() {
    check_call(cudaMallocHost(&memory_, kSlots * kSlotBytes), "cudaMallocHost");
    for (cudaEvent_t& event : sent_)
      check_call(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "cudaEventCreate");
  }

  void send(char* to, const char* from, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    for (std::size_t at = 0; at < bytes; at += kSlotBytes, next_ = (next_ + 1) % kSlots) {
      const std::size_t size = std::min(kSlotBytes, bytes - at);
      void* slot = static_cast<char*>(memory_) + (next_ * kSlotBytes);
      check_call(cudaEventSynchronize(sent_[next_]), kCopy);
      std::memcpy(slot, from + at, size);
      check_call(cudaMemcpyAsync(to + at, slot, size, cudaMemcpyHostToDevice), kCopy);
      check_call(cudaEventRecord(sent_[next_]), kCopy);
    }
  }

 private:
  static constexpr std::size_t kSlots = 16;
  static constexpr std::size_t kSlotBytes = std::size_t{256} << 10U;

  std::mutex mutex_;
  void* memory_ = nullptr;
  std::array<cudaEvent_t, kSlots> sent_{};
  std::size_t next_ = 0;
};

/// A new handle uses the default stream, as the kernels and the copies do, and reads its scalars from the
/// host.
struct Libraries : Functions {
  Libraries() {
    check_call(cudaSetDevice(0), "cudaSetDevice");
    check(cublasCreate_v2(&blas_handle), "cublasCreate");
    // Otherwise cuBLAS may add up the parts of a long sum as `Float16`.
    check(cublasSetMathMode(blas_handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION),
          "cublasSetMathMode");
  }

  void check(cublasStatus_t status, const char* call) const {
    if (status != CUBLAS_STATUS_SUCCESS) fail(call, cublasGetStatusString(status));
  }

  /// Takes the handle for this thread, and binds it to the GPU, which cuBLAS does not do by itself.
  std::unique_lock<std::mutex> enter() {
    check_call(cudaSetDevice(0), "cudaSetDevice");
    return std::unique_lock(mutex);
  }

  std::mutex mutex;
  cublasHandle_t blas_handle = nullptr;
  Uploader uploader;
};

Libraries& libraries() {
  // It is never destroyed, since the driver may shut down first when the process ends.
  static Libraries& instance = *[] {
    if (const FoundGpu found = find_gpu(); !found.is_usable) refuse_to_start(found.description);
    return new Libraries;
  }();
  return instance;
}

}  // namespace

void* allocate(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check_call(status, "cudaMalloc");
  return memory;
}

/// cudaFree waits for the kernels that may still use the memory.
void release(void* memory) noexcept {
  cudaFree(memory);
}

std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check_call(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
  return free;
}

void copy_to_device(void* to, const void* from, std::size_t bytes) {
  libraries().uploader.send(static_cast<char*>(to), static_cast<const char*>(from), bytes);
}

void copy_to_host(void* to, const void* from, std::size_t bytes) {
  check_call(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost), kCopy);
}

void set_to_zero(void* memory, std::size_t bytes) {
  check_call(cudaMemset(memory, 0, bytes), "cudaMemset");
}

std::size_t multiprocessors() {
  int count = 0;
  check_call(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0), "cudaDeviceGetAttribute");
  return count;
}

template <typename Out>
void gemm(bool transa, bool transb, int m, int n, int k, const Float16* a, int lda, const Float16* b, int ldb,
          float beta, Out* c, int ldc) {
  Libraries& api = libraries();
  const auto lock = api.enter();
  const float alpha = 1;
  api.check(api.gemm_ex(api.blas_handle, transa ? CUBLAS_OP_T : CUBLAS_OP_N,
                        transb ? CUBLAS_OP_T : CUBLAS_OP_N, m, n, k, &alpha, a, CUDA_R_16F, lda, b,
                        CUDA_R_16F, ldb, &beta, c, std::is_same_v<Out, float> ? CUDA_R_32F : CUDA_R_16F, ldc,
                        CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
            "cublasGemmEx");
}

template void gemm(bool, bool, int, int, int, const Float16*, int, const Float16*, int, float, float*, int);
template void gemm(bool, bool, int, int, int, const Float16*, int, const Float16*, int, float, Float16*, int);

}  // namespace gpu

std::vector<std::string> describe_devices() {
  const auto [is_usable, description] = gpu::find_gpu();
  return {"cpu", fmt::format("cuda {} (experimental, and has not yet run on a GPU): {}{}",
                             gpu::cuda_version_name(CUDART_VERSION), is_usable ? "" : "unusable, since ",
                             description)};
}

void start_cuda() {
  gpu::libraries();
}

}  // namespace forelink
