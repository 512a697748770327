#include "cli/terminal.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <iostream>
#include <utility>

#include "base/text.h"

namespace forelink::cli {
namespace {

std::atomic<bool> interrupted = false;

/// A second signal ends the program at once; the study's journal makes that safe too.
void note_interrupt(int number) {
  interrupted = true;
  (void)std::signal(number, SIG_DFL);
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Terminal::Terminal(bool quiet) : quiet_(quiet), draws_bar_(!quiet && isatty(STDERR_FILENO) == 1) {}

Terminal::~Terminal() {
  clear();
}

Context Terminal::reporting(Context context) {
  for (const int number : {SIGINT, SIGTERM}) (void)std::signal(number, note_interrupt);
  context.on_progress = [this](std::string_view step, double done) { show_progress(step, done); };
  context.on_note = [this](std::string_view text) { note(text); };
  context.on_warning = [this](std::string_view text) {
    // Training and the query that follows it may have the same doubt.
    if (warned_.emplace(text).second) say(fmt::format("warning: {}", text));
  };
  context.cancelled = [] { return interrupted.load(); };
  return context;
}

void Terminal::note(std::string_view text) {
  if (!quiet_) say(text);
}

void Terminal::say(std::string_view text) {
  clear();
  std::cerr << printable(text) << '\n';
}

void Terminal::clear() {
  if (std::exchange(bar_visible_, false)) std::cerr << "\r\033[K";
}

void Terminal::show_progress(std::string_view step, double done) {
  constexpr std::size_t kBarWidth = 20;
  if (!draws_bar_) return;
  const auto now = Clock::now();
  if (step != step_ || done == 0) {
    step_ = step;
    started_ = now;
  } else if (now - drawn_ < std::chrono::milliseconds(100)) {
    return;
  }
  drawn_ = now;
  const double seconds = std::chrono::duration<double>(now - started_).count();
  const std::string bar(static_cast<std::size_t>(done * kBarWidth), '#');
  std::string line = fmt::format("{} [{:{}}] {:3.0f}%", step, bar, kBarWidth, 100 * done);
  if (seconds > 0.5 && done > 0) {
    const double left = std::ceil(seconds * (1 - done) / done);
    line += left < 120 ? fmt::format(", {:.0f} s left", left) : fmt::format(", {:.0f} min left", left / 60);
  }
  std::cerr << '\r' << line.substr(0, terminal_width() - 1) << "\033[K";
  bar_visible_ = true;
}

}  // namespace forelink::cli
