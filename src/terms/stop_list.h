#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "terms/term.h"

namespace forelink {

/// The lines of the files, without blank ones and those that begin with "#".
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
