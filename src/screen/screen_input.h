#pragma once

#include "forelink/screen.h"
#include "screen/label_screen.h"

namespace forelink {

/// The papers of a screening, each once, in an order that does not depend on the files'.
struct ScreenInput {
  /// Throws if a set cannot be read, if papers are mixed with svmlight rows, or if nothing is left of the
  /// pile.
  ScreenInput(const Context& context, const ScreenOptions& options);

  /// An svmlight row's labels are its terms.
  std::vector<PaperRecord> papers;
  std::vector<Standing> standings;
  Features features;
  std::map<std::string, std::size_t> left_out;
};

/// Names the files of a set in a message.
std::string name_files(const std::vector<std::filesystem::path>& paths);

}  // namespace forelink
