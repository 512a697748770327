#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace forelink {

/// The class of a word. Those from `kUp` to `kFiller` are listed in data/words/cues.tsv, in this order.
enum class Cue : std::uint8_t {
  kNone,
  kUp,
  kDown,
  kSooner,
  kLater,
  kBetter,
  kWorse,
  kSame,
  kChange,
  kNegation,
  kSignificant,
  kLargeP,
  kContrast,
  kThan,
  kControl,
  kTreated,
  kBoth,
  kLoss,
  kAim,
  kHarm,
  kPeople,
  kFiller,
  kFunction,
  kPunctuation,
  kNumber,
  /// The name of a trial's arm: "group B".
  kArm,
  kSmallP,
  /// Confidence intervals. That of a ratio is compared with 1, and any other with 0.
  kSpansNull,
  kRatioAbove,
  kRatioBelow,
  kIntervalAbove,
  kIntervalBelow,
};

constexpr bool is_direction(Cue cue) {
  return cue >= Cue::kUp && cue <= Cue::kWorse;
}
constexpr bool is_statistic(Cue cue) {
  return cue == Cue::kLargeP || cue >= Cue::kSmallP;
}

/// An interval around the null value says what a large p-value does, and a ratio's beyond it what a small one
/// does.
constexpr Cue as_test(Cue cue) {
  if (cue == Cue::kSpansNull) return Cue::kLargeP;
  return cue == Cue::kRatioAbove || cue == Cue::kRatioBelow ? Cue::kSmallP : cue;
}

/// A word, a sign, or a whole statistic such as "P < 0.05".
struct Word {
  /// Hashes of the word in lower case, and of its first six letters without an ending.
  std::uint64_t form = 0;
  std::uint64_t stem = 0;
  /// Positions are in bytes.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// A number's value, and whether a percent sign or an error follows it.
  float value = 0;
  bool is_measure = false;
  Cue cue = Cue::kNone;
  bool is_in_brackets = false;
  /// Whether it has two capitals, as "BMI" does.
  bool is_symbol = false;
  char initial = 0;
};

/// The words from `first` up to `end`.
struct WordRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

struct Sentence : WordRange {
  /// The stem of the abstract's heading above it, such as "RESULTS:", which is no part of the sentence.
  std::uint64_t heading = 0;
  bool is_title = false;
};

std::vector<Word> words_in(std::string_view text);

/// A `paper_text`, cut into sentences and words. The text must outlive it.
struct Passage {
  explicit Passage(std::string_view paper);

  [[nodiscard]] std::span<const Word> in(WordRange range) const {
    return std::span(words).subspan(range.first, range.end - range.first);
  }
  [[nodiscard]] std::string_view text_of(WordRange range) const {
    return text.substr(words[range.first].begin, words[range.end - 1].end - words[range.first].begin);
  }

  std::string_view text;
  std::vector<Word> words;
  std::vector<Sentence> sentences;
  /// Whether the paper is written as a trial is. Its words then count differently.
  bool compares_groups = false;
};

}  // namespace forelink
