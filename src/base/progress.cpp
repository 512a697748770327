#include "base/progress.h"

#include <algorithm>
#include <utility>

#include "forelink/error.h"

namespace forelink {

void throw_if_cancelled(const Context& context) {
  if (context.cancelled && context.cancelled()) throw Cancelled();
}

Progress::Progress(const Context& context, std::string step, std::uint64_t total)
    : context_(&context), step_(std::move(step)), total_(total) {
  report(0);
}

void Progress::report(std::uint64_t done) const {
  if (std::this_thread::get_id() != owner_) return;
  throw_if_cancelled(*context_);
  if (context_->on_progress && total_ > 0) {
    context_->on_progress(step_, std::min(1.0, static_cast<double>(done) / static_cast<double>(total_)));
  }
}

}  // namespace forelink
