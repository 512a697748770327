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
  explicit Caller(nanobind::handle listener = nanobind::none()) : listener_(listener) {}
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;

  /// The same context, but it reports to the listener. It must not outlive the caller.
  Context reporting(Context context);

  /// `listener` is None, or has the methods `progress`, `note` and `warn`. It must outlive the calls.
  void report_to(nanobind::handle listener) { listener_ = listener; }

  template <typename Work>
  auto run(const Work& work) {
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
