#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "terms/tagging/dictionary.h"
#include "terms/tagging/mention.h"
#include "terms/tagging/senses.h"

namespace forelink {

/// A mention whose spelling has other senses too.
struct AmbiguousMention {
  std::uint32_t term = 0;
  /// The mention's first token, and the one after its last.
  std::size_t first = 0;
  std::size_t end = 0;
  SenseId sense = kUnambiguous;
  /// What the spelling's certainty would be if it had one sense.
  Certainty certainty = Certainty::kSure;
};

/// What is known of a paper when its ambiguous mentions are judged.
struct TaggedPaper {
  std::string_view text;
  std::span<const Token> tokens;
  /// The ambiguous ones among these are `kEveryday`, so that they do not support each other.
  std::span<const Mention> mentions;
  std::span<const std::string_view> headings;
};

/// Decides from their context whether ambiguous mentions mean their terms.
/// It remembers the terms that it has met, so each thread needs its own.
class SenseJudge {
 public:
  explicit SenseJudge(const Dictionary& dictionary) : dictionary_(&dictionary) {}

  /// Lowers the certainty of the mentions that lack support.
  void judge(const TaggedPaper& paper, std::span<AmbiguousMention> ambiguous);

 private:
  /// What has been found out about one term in the current paper.
  struct Finding {
    std::uint32_t term = 0;
    SenseId sense = kUnambiguous;
    bool is_supported = false;
    /// The points from the whole text and the headings, once they have been needed.
    std::optional<int> paper_points = {};
  };

  Certainty certainty_of(const AmbiguousMention& mention, Finding& finding);
  [[nodiscard]] int points_needed(const AmbiguousMention& mention) const;
  [[nodiscard]] bool is_in_compound(const AmbiguousMention& mention, const WordSet& partners) const;
  int nearby_points(const AmbiguousMention& mention);
  int text_points(const AmbiguousMention& mention);
  int heading_points(const AmbiguousMention& mention);
  /// The words of a term's name, synonyms and description, and of its ancestors' and classes' names.
  const WordSet& own_words(const AmbiguousMention& mention);

  const Dictionary* dictionary_;
  Tokenizer tokenizer_;
  TaggedPaper paper_;
  std::vector<Finding> findings_;
  std::unordered_map<std::uint32_t, WordSet> own_words_;
  /// The names of the tree's upper branches by their numbers, and of the drug classes by their ids.
  std::optional<std::unordered_map<std::string_view, std::string_view>> group_names_;
};

}  // namespace forelink
