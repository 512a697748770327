#include "base/parallel.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>

#include "base/progress.h"

namespace forelink {

std::size_t worker_count(const Context& context) {
  // Each thread has scratch space, for which a tight budget has little room.
  constexpr std::size_t kBytesPerThread = std::size_t{128} << 20U;
  const auto threads =
      static_cast<std::size_t>(context.threads > 0 ? context.threads : omp_get_max_threads());
  return context.memory == 0 ? threads : std::min(threads, 1 + (context.memory / kBytesPerThread));
}

void parallel_for(const Context& context, std::size_t tasks,
                  const std::function<void(std::size_t task, std::size_t worker)>& work) {
  if (tasks == 0) return;
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
#pragma omp parallel num_threads(static_cast<int>(worker_count(context))) if (tasks > 1)
  {
    const auto worker = static_cast<std::size_t>(omp_get_thread_num());
    try {
      for (std::size_t task = next++; task < tasks && !failed; task = next++) {
        if (worker == 0) throw_if_cancelled(context);
        work(task, worker);
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void release_threads() {
  omp_pause_resource_all(omp_pause_hard);
}

}  // namespace forelink
