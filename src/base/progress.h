#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <thread>

#include "forelink/context.h"

namespace forelink {

void throw_if_cancelled(const Context& context);

/// Returns a context for work on the side, such as an earlier model, whose notes and warnings would mislead.
inline Context without_remarks(Context context) {
  context.on_note = nullptr;
  context.on_warning = nullptr;
  return context;
}

/// One long step. Any thread may advance it; only the one that made it calls back.
class Progress {
 public:
  Progress(const Context& context, std::string step, std::uint64_t total);

  void advance(std::uint64_t amount = 1) { report(done_ += amount); }
  void reach(std::uint64_t done) { report(done_ = done); }

 private:
  void report(std::uint64_t done) const;

  const Context* context_;
  std::string step_;
  std::uint64_t total_;
  std::atomic<std::uint64_t> done_ = 0;
  std::thread::id owner_ = std::this_thread::get_id();
};

}  // namespace forelink
