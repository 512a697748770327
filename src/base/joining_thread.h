#pragma once

#include <thread>
#include <utility>

namespace forelink {

/// A thread that is joined when it is destroyed or replaced. Apple's standard library lacks `std::jthread`.
class JoiningThread {
 public:
  JoiningThread() = default;
  template <typename Work>
  explicit JoiningThread(Work work) : thread_(std::move(work)) {}
  /// `other` takes the old thread away, and joins it.
  JoiningThread& operator=(JoiningThread&& other) noexcept {
    thread_.swap(other.thread_);
    return *this;
  }
  ~JoiningThread() {
    if (thread_.joinable()) thread_.join();
  }

 private:
  std::thread thread_;
};

}  // namespace forelink
