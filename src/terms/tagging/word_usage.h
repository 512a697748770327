#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "terms/tagging/dictionary.h"

namespace forelink {

/// A term that a paper's text mentions, with the certainty of its surest mention.
struct Tag {
  std::uint32_t term = 0;
  Certainty certainty = Certainty::kSure;

  /// Returns the tag as a study stores it.
  [[nodiscard]] std::uint32_t packed() const { return (term << 2U) | static_cast<std::uint32_t>(certainty); }
  static Tag unpack(std::uint32_t value) { return {value >> 2U, static_cast<Certainty>(value & 3U)}; }
};

/// Sorts packed tags, and keeps one for each term.
void keep_surest(std::vector<std::uint32_t>& tags);

/// Learns from papers that have both text and terms of their own whether a word is used as the term that it
/// names. One that is often mentioned and almost never indexed is not.
class WordUsage {
 public:
  /// The papers whose texts name a term, and how many of those have it as their own term.
  struct Counts {
    std::uint64_t mentioned = 0;
    std::uint64_t indexed = 0;
  };

  /// A term is compared with those whose ids begin alike, since indexers may use one vocabulary and not
  /// another. `are_learned` says that the dictionary holds the papers' own keywords, and no vocabulary.
  explicit WordUsage(std::span<const Term> terms, bool are_learned = false);

  /// `given` ascends, and `tags`, which are packed, name each term once.
  void count(std::span<const std::uint32_t> given, std::span<const std::uint32_t> tags);
  /// The same for many papers at once.
  void add(Tag tag, Counts more);
  /// The least certain kind of mention that counts for the term.
  [[nodiscard]] Certainty accepted(std::uint32_t term) const;

 private:
  [[nodiscard]] bool is_stray_keyword(std::uint32_t term) const;

  std::span<const Term> terms_;
  bool are_learned_;
  /// Each term has counts for its one-word mentions and for its everyday mentions.
  std::vector<std::pair<Counts, Counts>> counts_;
  std::vector<std::size_t> vocabulary_of_;
  /// Each vocabulary has counts for all its mentions but everyday words. They give the usual rate.
  std::vector<Counts> usual_;
};

}  // namespace forelink
