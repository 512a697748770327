#include <fmt/format.h>

#include <fstream>
#include <iterator>
#include <string_view>

#include "base/environment.h"
#include "base/safe_file.h"
#include "forelink/study.h"

// The assembler reads megabytes at once, where a compiler would take minutes over them.
#define FORELINK_EMBED(symbol, file)                                                                   \
  asm(".pushsection .rodata\n.globl " #symbol ", " #symbol "_end\n.hidden " #symbol ", " #symbol       \
      "_end\n" #symbol ":\n.incbin \"" FORELINK_EXAMPLE "/" file "\"\n" #symbol "_end:\n.popsection"); \
  extern "C" const char symbol[], symbol##_end[] /* NOLINT(bugprone-macro-parentheses) */

FORELINK_EMBED(forelink_example_papers, "papers.tsv.gz");
FORELINK_EMBED(forelink_example_genes, "genes.tsv.gz");
FORELINK_EMBED(forelink_example_readme, "README.md");
FORELINK_EMBED(forelink_example_license, "LICENSE");

namespace forelink {

ExampleFiles write_example(const std::filesystem::path& folder) {
  const ExampleFiles files{folder / "papers.tsv.gz", folder / "genes.tsv.gz"};
  const std::vector<std::pair<std::filesystem::path, std::string_view>> contents{
      {files.papers, {forelink_example_papers, forelink_example_papers_end}},
      {files.vocabulary, {forelink_example_genes, forelink_example_genes_end}},
      {folder / "README.md", {forelink_example_readme, forelink_example_readme_end}},
      {folder / "LICENSE", {forelink_example_license, forelink_example_license_end}}};
  for (const auto& [path, content] : contents) {
    std::ifstream old(path, std::ios::binary);
    if (old && std::string(std::istreambuf_iterator<char>(old), {}) != content)
      throw Error(fmt::format("{} exists, and is not the example's. Name another folder.", path.string()));
  }
  make_folder(folder);
  for (const auto& [path, content] : contents) {
    SafeFile file(path);
    file.stream() << content;
    file.commit();
  }
  return files;
}

}  // namespace forelink
