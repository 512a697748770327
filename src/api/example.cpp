#include <fmt/format.h>

#include <fstream>
#include <iterator>

#include "base/embedded.h"
#include "base/environment.h"
#include "base/safe_file.h"
#include "forelink/study.h"

namespace forelink {

ExampleFiles write_example(const std::filesystem::path& folder) {
  for (const auto& [name, content] : example_files()) {
    const auto path = folder / name;
    std::ifstream old(path, std::ios::binary);
    if (old && std::string(std::istreambuf_iterator<char>(old), {}) != content)
      throw Error(fmt::format("{} exists, and is not the example's. Name another folder.", path.string()));
  }
  make_folder(folder);
  for (const auto& [name, content] : example_files()) {
    SafeFile file(folder / name);
    file.stream() << content;
    file.commit();
  }
  return {folder / "papers.tsv.gz", folder / "genes.tsv.gz"};
}

}  // namespace forelink
