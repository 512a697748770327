#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "terms/tagging/dictionary.h"

namespace forelink {

struct Mention {
  /// The term's index in the dictionary.
  std::uint32_t term = 0;
  /// Positions are in bytes.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  Certainty certainty = Certainty::kSure;
};

/// What is tagged of a paper, and what a mention's position refers to.
inline std::string paper_text(std::string_view title, std::string_view abstract) {
  return std::string(title).append("\n").append(abstract);
}

/// Finds a dictionary's terms in text; docs/tagging.md has the rules. Each thread needs its own.
class Tagger {
 public:
  explicit Tagger(const Dictionary& dictionary) : dictionary_(&dictionary) {}

  /// Returns the mentions in order, without overlap. They last until the next call.
  const std::vector<Mention>& tag(std::string_view text);

 private:
  struct Match {
    /// The token after it; zero if nothing matched.
    std::size_t end = 0;
    std::uint32_t term = kNoMeaning;
    Certainty certainty = Certainty::kSure;
  };
  /// An acronym that the text explains.
  struct Definition {
    std::uint64_t key = 0;
    std::size_t capitals = 0;
    std::uint32_t term = kNoMeaning;
    std::uint32_t begin = 0;
  };

  [[nodiscard]] Match longest(std::size_t first, std::size_t limit) const;
  [[nodiscard]] Match choose(const Dictionary::Entry& entry, std::size_t first, std::size_t end) const;
  [[nodiscard]] Match defined(std::size_t first) const;
  [[nodiscard]] bool is_shouted(std::size_t token) const;
  void read_definitions();
  void find_starts();
  [[nodiscard]] bool follows(std::string_view prefix, std::size_t token) const;
  void add_next_number(std::size_t first, std::size_t end);
  void add_coordinated(std::size_t first, std::size_t end);
  [[nodiscard]] std::uint32_t meaning(std::size_t long_form, std::size_t first, std::size_t end) const;

  const Dictionary* dictionary_;
  Tokenizer tokenizer_;
  std::string_view text_;
  std::span<Token> tokens_;
  std::vector<Definition> definitions_;
  /// The tokens at which a mention may begin.
  std::vector<std::uint32_t> starts_;
  std::vector<Mention> mentions_;
};

}  // namespace forelink
