// libFuzzer's entry points. FORELINK_FUZZ names the target, whose seeds go into the folder of that name;
// without it the program lists the targets.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "base/environment.h"
#include "forelink/error.h"
#include "fuzz/targets.h"

namespace {

const forelink::test::FuzzTarget* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const auto& targets = forelink::test::fuzz_targets();
  const std::string name = forelink::setting("", "FORELINK_FUZZ");
  const auto found = std::ranges::find(targets, name, &forelink::test::FuzzTarget::name);
  if (found == targets.end()) {
    for (const auto& target : targets) std::cout << target.name << '\n';
    std::exit(name.empty() ? 0 : 2);
  }
  chosen = &*found;
  forelink::make_folder(name);
  for (std::size_t k = 0; k < chosen->seeds.size(); ++k)
    std::ofstream(std::filesystem::path(name) / std::to_string(k)) << chosen->seeds[k];
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    chosen->run({reinterpret_cast<const char*>(bytes), size});
  } catch (const forelink::Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
