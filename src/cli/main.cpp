#include <csignal>
#include <iostream>
#include <new>

#include "cli/commands.h"

namespace {

constexpr int kFailed = 1;
constexpr int kWrongCall = 2;

int fail(const char* message, int status) {
  std::cerr << "forelink: " << message << '\n';
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  // A limit on file size then fails the write, which is reported, rather than ending the program.
  (void)std::signal(SIGXFSZ, SIG_IGN);
  try {
    if (const auto call = forelink::cli::parse_call(argc, argv)) forelink::cli::run(*call);
    return 0;
  } catch (const forelink::UsageError& error) {
    return fail(error.what(), kWrongCall);
  } catch (const std::bad_alloc&) {
    return fail("out of memory. Use fewer --threads, a smaller --top or fewer papers.", kFailed);
  } catch (const std::exception& error) {
    return fail(error.what(), kFailed);
  }
}
