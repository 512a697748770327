#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "read/text_stream.h"
#include "terms/term.h"

namespace forelink {

/// Returns the lines that are not blank and do not begin with "#".
std::vector<std::string> read_lines(TextStream& text);
std::vector<std::string> read_stop_lists(const std::vector<std::filesystem::path>& paths);

/// The terms that a user never wants. The tagger also passes over each line as a phrase.
class StopList {
 public:
  explicit StopList(std::span<const std::string> lines);
  /// Whether a line is the term's name or id, in any letter case.
  [[nodiscard]] bool names(const Term& term) const;

 private:
  std::unordered_set<std::string> lines_;
};

}  // namespace forelink
