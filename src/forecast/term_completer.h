#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "forelink/explain.h"
#include "terms/term.h"

namespace forelink {

/// Finds the terms with a name, synonym or id that has a word beginning as the user has typed.
class TermCompleter {
 public:
  struct Entry {
    const Term* term = nullptr;
    std::size_t papers = 0;
  };

  /// Of two terms that fit equally well, the earlier one is offered first. The terms must outlive it.
  explicit TermCompleter(std::vector<Entry> entries);

  [[nodiscard]] std::vector<Completion> complete(std::string_view text, std::size_t most) const;

 private:
  std::vector<Entry> entries_;
  /// Each term's name, id and synonyms, folded.
  std::vector<std::vector<std::string>> labels_;
};

}  // namespace forelink
