#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <exception>
#include <string_view>
#include <utility>

#include "forelink/context.h"
#include "forelink/error.h"

namespace forelink::python {

/// Runs the library's calls without the GIL, and takes it back to report and to look for Ctrl-C.
class Caller {
 public:
  Caller() = default;
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;

  /// The same context, but it reports to the listener. It must not outlive the caller.
  Context reporting(Context context);

  /// `listener` is None, or has the methods `progress`, `note` and `warn`.
  template <typename Work>
  auto run(nanobind::handle listener, const Work& work) {
    listener_ = listener;
    interruption_ = nullptr;
    try {
      const nanobind::gil_scoped_release released;
      return work();
    } catch (const Cancelled&) {
      if (interruption_) std::rethrow_exception(std::exchange(interruption_, nullptr));
      throw;
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// Taking the GIL may wait for another thread, so it is taken only so often.
  static bool is_due(Clock::time_point& last);
  bool is_interrupted();
  void tell(const char* method, std::string_view text) const;

  nanobind::handle listener_;
  std::exception_ptr interruption_;
  Clock::time_point polled_;
  Clock::time_point reported_;
};

}  // namespace forelink::python
