#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "terms/tagging/dictionary.h"
#include "terms/tagging/mention.h"
#include "terms/tagging/sense_model.h"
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

/// An acronym that the text explains.
struct AcronymDefinition {
  std::uint64_t key = 0;
  std::size_t tokens = 0;
  std::size_t capitals = 0;
  /// The term that the long form names, if any.
  std::uint32_t term = kNoMeaning;
  /// Where the acronym is defined, in bytes.
  std::uint32_t begin = 0;
  /// The long form's first token, and the one after its last.
  std::size_t long_first = 0;
  std::size_t long_end = 0;
};

/// What is known of a paper when its ambiguous mentions are judged.
struct TaggedPaper {
  std::string_view text;
  std::span<const Token> tokens;
  /// The ambiguous ones among these are `kEveryday`, so that they do not support each other.
  std::span<const Mention> mentions;
  std::span<const std::string_view> headings;
  std::span<const AcronymDefinition> definitions;
};

/// Decides from their context whether ambiguous mentions mean their terms.
/// Each thread needs its own.
class SenseJudge {
 public:
  SenseJudge(const Dictionary& dictionary, const SenseModel& model)
      : dictionary_(&dictionary), model_(&model) {}

  /// Lowers the certainty of the mentions that lack support.
  void judge(const TaggedPaper& paper, std::span<AmbiguousMention> ambiguous);

 private:
  enum class Relation : std::uint8_t { kNone, kSameBranch, kSameLineOrClass, kSame };

  /// What has been found out about one term in the current paper.
  struct Finding {
    std::uint32_t term = 0;
    SenseId sense = kUnambiguous;
    bool is_supported = false;
    /// The closest relation to another term of the text and to a heading, once they have been needed.
    std::optional<std::pair<Relation, Relation>> closest = {};
  };

  Certainty certainty_of(const AmbiguousMention& mention, Finding& finding);
  [[nodiscard]] int doubt_of(const AmbiguousMention& mention) const;
  [[nodiscard]] bool is_in_compound(const AmbiguousMention& mention, const WordSet& partners) const;
  [[nodiscard]] Relation relation_to(const AmbiguousMention& mention, std::uint32_t other_term) const;
  [[nodiscard]] Relation closest_in_text(const AmbiguousMention& mention) const;
  Relation closest_heading(const AmbiguousMention& mention);
  void describe_words(const AmbiguousMention& mention);
  void describe_terms(const AmbiguousMention& mention, Relation in_text, Relation in_headings);
  void add(std::string_view name, int value) {
    features_.emplace_back("word", name, static_cast<float>(value));
  }

  const Dictionary* dictionary_;
  const SenseModel* model_;
  Tokenizer tokenizer_;
  TaggedPaper paper_;
  std::vector<Finding> findings_;
  std::vector<SenseFeature> features_;
};

}  // namespace forelink
