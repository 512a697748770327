#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "screen/features.h"

namespace forelink {

/// The papers' texts as numbered stems. A word's stem is its first six letters, which joins "randomized" with
/// "randomised" and needs no rules for a language. A word with a digit, such as a gene's symbol, stays whole.
class Stems {
 public:
  Stems(const Context& context, std::span<const PaperRecord> papers, bool with_terms);

  /// TF-IDF, with a column for each stem. The title and the terms count twice.
  [[nodiscard]] Features words() const;
  /// The same for the titles alone. It keeps the stems that are in `least_papers` titles or more.
  [[nodiscard]] Features titles(std::size_t least_papers) const;
  /// The same for pairs of neighboring stems, which have no names.
  [[nodiscard]] Features pairs() const;
  /// Returns the columns of this text's stems, each once.
  [[nodiscard]] std::vector<std::uint32_t> columns_of(std::string_view text) const;

 private:
  /// Indices into `spellings_`.
  struct Text {
    std::vector<std::uint32_t> title;
    std::vector<std::uint32_t> abstract;
    std::vector<std::uint32_t> terms;
  };
  using Part = std::vector<std::uint32_t> Text::*;

  [[nodiscard]] Features count_parts(std::initializer_list<Part> parts, std::size_t least_papers) const;

  std::vector<Text> texts_;
  std::vector<std::string> spellings_;
  std::vector<std::uint32_t> stem_of_;
  std::unordered_map<std::string, std::uint32_t> stems_;
};

/// The features of a review: stems, their pairs, the title's stems, and the leading topics of the pile by
/// latent semantic analysis. The topics let a decision reach papers that use other words for the same thing.
Features review_features(const Context& context, const Stems& stems);

}  // namespace forelink
