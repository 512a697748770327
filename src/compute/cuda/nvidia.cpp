// The calls of `runtime.h` on an NVIDIA GPU. CUDA's runtime is linked statically and finds the driver by
// itself, and cuBLAS and cuSPARSE are opened on first use, so the program starts without any of them.

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusparse.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <memory>
#include <mutex>

#include "base/memory.h"
#include "base/message.h"
#include "compute/cuda/array.h"
#include "compute/device.h"

namespace forelink {
namespace gpu {
namespace {

constexpr int kOldestCapability = 75;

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
  FORELINK_LOAD(blas, cublasSgemm_v2);

  void* sparse = open_library("cusparse", CUSPARSE_VER_MAJOR);
  FORELINK_LOAD(sparse, cusparseCreate);
  FORELINK_LOAD(sparse, cusparseCreateConstCsr);
  FORELINK_LOAD(sparse, cusparseCreateConstDnMat);
  FORELINK_LOAD(sparse, cusparseCreateDnMat);
  FORELINK_LOAD(sparse, cusparseDestroyDnMat);
  FORELINK_LOAD(sparse, cusparseDestroySpMat);
  FORELINK_LOAD(sparse, cusparseGetErrorString);
  FORELINK_LOAD(sparse, cusparseSpMM);
  FORELINK_LOAD(sparse, cusparseSpMM_bufferSize);
  FORELINK_LOAD(sparse, cusparseSpMM_preprocess);
};

void check_call(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Otherwise Thrust would report it again, for the next kernel.
  fail(call, cudaGetErrorString(status));
}

/// A new handle uses the default stream, as Thrust and the copies do, and reads its scalars from the host.
struct Libraries : Functions {
  Libraries() {
    check_call(cudaSetDevice(0), "cudaSetDevice");
    check(cublasCreate_v2(&blas_handle), "cublasCreate");
    check(cusparseCreate(&sparse_handle), "cusparseCreate");
  }

  void check(cublasStatus_t status, const char* call) const {
    if (status != CUBLAS_STATUS_SUCCESS) fail(call, cublasGetStatusString(status));
  }
  void check(cusparseStatus_t status, const char* call) const {
    if (status != CUSPARSE_STATUS_SUCCESS) fail(call, cusparseGetErrorString(status));
  }

  /// Takes the handles for this thread, and binds it to the GPU, which the libraries do not do by themselves.
  std::unique_lock<std::mutex> enter() {
    check_call(cudaSetDevice(0), "cudaSetDevice");
    return std::unique_lock(mutex);
  }

  std::mutex mutex;
  cublasHandle_t blas_handle = nullptr;
  cusparseHandle_t sparse_handle = nullptr;
  Allocation workspace;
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
  check_call(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice), "a copy, or the work before it,");
}

void copy_to_host(void* to, const void* from, std::size_t bytes) {
  check_call(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost), "a copy, or the work before it,");
}

void set_to_zero(void* memory, std::size_t bytes) {
  check_call(cudaMemset(memory, 0, bytes), "cudaMemset");
}

std::size_t rows_per_product() {
  return 16'384;
}

void sgemm(Precision precision, bool transa, bool transb, int m, int n, int k, const float* a, int lda,
           const float* b, int ldb, float beta, float* c, int ldc) {
  Libraries& api = libraries();
  const auto lock = api.enter();
  // A GPU without TF32 uses floats in either mode.
  const cublasMath_t mode = precision == Precision::kTf32 ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH;
  api.check(api.cublasSetMathMode(api.blas_handle, mode), "cublasSetMathMode");
  const float alpha = 1;
  api.check(
      api.cublasSgemm_v2(api.blas_handle, transa ? CUBLAS_OP_T : CUBLAS_OP_N,
                         transb ? CUBLAS_OP_T : CUBLAS_OP_N, m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc),
      "cublasSgemm");
}

void spmm(int rows, int columns, int entries, const int* offsets, const int* indices, const float* values,
          int n, const float* b, float* c) {
  Libraries& api = libraries();
  const auto lock = api.enter();
  cusparseConstSpMatDescr_t left = nullptr;
  api.check(
      api.cusparseCreateConstCsr(&left, rows, columns, entries, offsets, indices, values, CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F),
      "cusparseCreateConstCsr");
  const std::shared_ptr<const cusparseSpMatDescr> left_owner(left, api.cusparseDestroySpMat);
  cusparseConstDnMatDescr_t right = nullptr;
  api.check(api.cusparseCreateConstDnMat(&right, columns, n, n, b, CUDA_R_32F, CUSPARSE_ORDER_ROW),
            "cusparseCreateConstDnMat");
  const std::shared_ptr<const cusparseDnMatDescr> right_owner(right, api.cusparseDestroyDnMat);
  cusparseDnMatDescr_t out = nullptr;
  api.check(api.cusparseCreateDnMat(&out, rows, n, n, c, CUDA_R_32F, CUSPARSE_ORDER_ROW),
            "cusparseCreateDnMat");
  const std::shared_ptr<const cusparseDnMatDescr> out_owner(out, api.cusparseDestroyDnMat);

  // Of the algorithms for CSR, only the third gives the same bits in every run.
  const float one = 1;
  const auto call = [&](auto function, auto* last) {
    api.check(function(api.sparse_handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE,
                       &one, left, right, &one, out, CUDA_R_32F, CUSPARSE_SPMM_CSR_ALG3, last),
              "cusparseSpMM");
  };
  std::size_t bytes = 0;
  call(api.cusparseSpMM_bufferSize, &bytes);
  void* workspace = api.workspace.reserve(std::max<std::size_t>(bytes, 1));
  call(api.cusparseSpMM_preprocess, workspace);
  call(api.cusparseSpMM, workspace);
}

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
