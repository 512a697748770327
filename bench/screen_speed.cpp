// Prints the seconds that screening two files takes once they are read: five fits, and all that is estimated
// from them.

#include <fmt/format.h>

#include <chrono>

#include "forelink/screen.h"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a failure should end the benchmark.
  if (argc != 3) return 2;
  auto started = std::chrono::steady_clock::now();
  forelink::Context context;
  context.on_progress = [&](std::string_view /*step*/, double done) {
    if (done == 0) started = std::chrono::steady_clock::now();
  };
  forelink::ScreenOptions options;
  options.positives = {argv[1]};
  options.unlabeled = {argv[2]};
  forelink::screen(context, options);
  fmt::print("{}\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count());
}
