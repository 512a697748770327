#include "python/caller.h"

#include "options/wording.h"

namespace forelink::python {

namespace nb = nanobind;

bool Caller::is_due(Clock::time_point& last) {
  const auto now = Clock::now();
  if (now - last < std::chrono::milliseconds(50)) return false;
  last = now;
  return true;
}

bool Caller::is_interrupted() {
  if (interruption_ || !is_due(polled_)) return interruption_ != nullptr;
  const nb::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) interruption_ = std::make_exception_ptr(nb::python_error());
  return interruption_ != nullptr;
}

void Caller::tell(const char* method, std::string_view text) const {
  const nb::gil_scoped_acquire held;
  // A message may quote a file's name, which need not be UTF-8.
  if (!listener_.is_none())
    listener_.attr(method)(nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace"));
}

Context Caller::reporting(Context context) {
  context.on_progress = [this](std::string_view step, double done) {
    if (done > 0 && !is_due(reported_)) return;
    const nb::gil_scoped_acquire held;
    if (!listener_.is_none()) listener_.attr("progress")(nb::str(step.data(), step.size()), done);
  };
  context.on_note = [this](std::string_view text) { tell("note", text); };
  context.on_warning = [this](std::string_view text) { tell("warn", text); };
  context.cancelled = [this] { return is_interrupted(); };
  context.wording = as_keyword;
  return context;
}

}  // namespace forelink::python
