#include "base/memory.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>

#if defined(__GLIBC__)
#include <malloc.h>
#elif defined(__APPLE__)
#include <mach/mach.h>
#endif

#include "base/message.h"
#include "base/parallel.h"
#include "base/text.h"

namespace forelink {
namespace {

constexpr std::size_t kMebi = std::size_t{1} << 20U;
constexpr std::size_t kLeastMemory = 64 * kMebi;

struct Usage {
  std::size_t resident = 0;
  /// The private, writable memory, touched or not. It is zero where the system cannot limit it.
  std::size_t data = 0;
};

Usage usage() {
#ifdef __APPLE__
  mach_task_basic_info info{};
  mach_msg_type_number_t count = MACH_TASK_BASIC_INFO_COUNT;
  task_info(mach_task_self(), MACH_TASK_BASIC_INFO, reinterpret_cast<task_info_t>(&info), &count);
  return {info.resident_size, 0};
#else
  std::ifstream file("/proc/self/statm");
  std::array<std::size_t, 6> pages{};
  for (auto& count : pages) file >> count;
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return {pages[1] * page, pages[5] * page};
#endif
}

}  // namespace

std::size_t parse_memory(std::string_view text) {
  const std::string folded = fold_case(trim(text));
  std::string_view rest = folded;
  for (const char ending : {'b', 'i'}) {
    if (rest.ends_with(ending)) rest.remove_suffix(1);
  }
  const auto unit = rest.empty() ? std::string_view::npos : std::string_view("kmgt").find(rest.back());
  const auto number =
      unit == std::string_view::npos ? std::nullopt : parse_number(trim(rest.substr(0, rest.size() - 1)));
  const double bytes = number ? std::ldexp(*number, 10 * static_cast<int>(unit + 1)) : 0;
  if (bytes < kLeastMemory || bytes > 0x1p60)
    throw UsageError(message("<memory> takes a size of 64M or more, such as 500M or 8G, not '{}'.", text));
  return static_cast<std::size_t>(bytes);
}

std::string format_memory(std::size_t bytes) {
  const std::size_t mebibytes = blocks_in(bytes, kMebi);
  if (mebibytes < 1024) return fmt::format("{}M", mebibytes);
  return fmt::format("{:g}G", static_cast<double>(blocks_in(10 * mebibytes, 1024)) / 10);
}

void fail_memory(const Context& context, std::string_view step, std::size_t total) {
  throw Error(
      message("{} needs at least {} of memory, and <memory> allows {}. Allow more, or use fewer papers or a "
              "lower <max-terms>.",
              step, format_memory(total), format_memory(context.memory)));
}

void require_memory(const Context& context, std::string_view step, std::size_t more) {
  if (context.memory == 0 || usage().resident + more <= context.memory) return;
#ifdef __GLIBC__
  malloc_trim(0);
#endif
  if (const auto total = usage().resident + more; total > context.memory) fail_memory(context, step, total);
}

void limit_process_memory(const Context& context) {
  if (context.memory == 0) return;
#ifdef __GLIBC__
  // Freed arrays then go back to the system, rather than leave holes that count against the limit.
  mallopt(M_MMAP_THRESHOLD, kMebi / 4);
#endif
  // The threads' stacks are large and hardly touched, so they are made before the limit is drawn.
  parallel_for(context, 2, [](std::size_t, std::size_t) {});
  // The limit does not count code, of which this much has yet to be read.
  constexpr std::size_t kCode = 12 * kMebi;
  const auto [resident, data] = usage();
  rlimit limit{};
  if (data == 0 || getrlimit(RLIMIT_DATA, &limit) != 0) return;
  const std::size_t spare = context.memory - std::min(context.memory, resident + kCode);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, data + spare);
  setrlimit(RLIMIT_DATA, &limit);
}

}  // namespace forelink
