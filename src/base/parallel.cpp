#include "base/parallel.h"

#include <omp.h>

#include <atomic>
#include <exception>

#include "base/progress.h"

namespace forelink {

std::size_t worker_count(const Context& context) {
  return static_cast<std::size_t>(context.threads > 0 ? context.threads : omp_get_max_threads());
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

}  // namespace forelink
