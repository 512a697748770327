#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

#include "forelink/message.h"

namespace forelink {

/// Where a model trains and scores.
enum class Device : std::uint8_t { kCpu, kCuda };

/// How a call runs and reports. Every callback is optional, and runs on the calling thread.
struct Context {
  /// Zero means every core. Results do not depend on it.
  int threads = 0;
  /// The bytes that the whole process may hold; zero means no limit. Training scales down to it, and a step
  /// that cannot is refused with the size that it needs.
  std::size_t memory = 0;
  /// A long step's name and the share of it that is done, from 0 to 1.
  std::function<void(std::string_view step, double done)> on_progress;
  /// What was done or chosen, such as a default.
  std::function<void(std::string_view)> on_note;
  /// Something that may make the result other than the user expects.
  std::function<void(std::string_view)> on_warning;
  /// Polled during long steps; true makes the call throw `Cancelled`.
  std::function<bool()> cancelled;
  /// A device that this build has no engine for is an error, never a reason to use another.
  Device device = Device::kCpu;
  /// How notes and warnings name an option. By default they name its flag.
  Wording wording = nullptr;

  void note(const Message& message) const {
    if (on_note) on_note(message.text(wording));
  }
  void warn(const Message& message) const {
    if (on_warning) on_warning(message.text(wording));
  }
};

/// Reads "500M" or "8G", in powers of 1,024. Throws `UsageError`.
std::size_t parse_memory(std::string_view text);

}  // namespace forelink
