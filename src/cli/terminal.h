#pragma once

#include <chrono>
#include <set>
#include <string>
#include <string_view>

#include "forelink/context.h"

namespace forelink::cli {

/// Standard error: notes, warnings, and a progress bar if it is a terminal.
class Terminal {
 public:
  explicit Terminal(bool quiet);
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  /// The same context, but it reports here, and cancels at the first Ctrl-C or termination signal.
  Context reporting(Context context);

  void note(std::string_view text);
  /// Printed even with --quiet.
  void say(std::string_view text);
  /// Erases the bar, before something else is printed.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  void show_progress(std::string_view step, double done);

  bool quiet_;
  bool draws_bar_;
  bool bar_visible_ = false;
  std::set<std::string> warned_;
  std::string step_;
  Clock::time_point started_;
  Clock::time_point drawn_;
};

}  // namespace forelink::cli
