#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "screen/screen_input.h"
#include "screen/stems.h"

namespace forelink {

/// A few numbers for each paper that tell whether it has a label, on a scale that all labels share. They take
/// no fitting, and each leaves out the paper's own label.
class LabelClues {
 public:
  enum Clue : std::uint8_t {
    kConstant,
    kLabelShare,
    kStandardLikeness,
    kMeanLikeness,
    kTopicLikeness,
    kBestWord,
    kAllWords,
    kNameInTitle,
    kNameInText,
    kNameWeight,
    kClueCount
  };

  LabelClues(const Context& context, const ScreenInput& input);

  /// Returns a row for each paper. `members` are the label's known papers, of which there are two or more.
  [[nodiscard]] Matrix of(const std::string& name, std::span<const std::size_t> members) const;
  /// A weight for each column of `features()`, by which to choose the words that are shown.
  [[nodiscard]] std::vector<float> telling_words(std::span<const std::size_t> members) const;
  [[nodiscard]] const Features& features() const { return features_; }

 private:
  void add_likeness(std::span<const std::size_t> members, Matrix& clues) const;
  void add_words(std::span<const std::size_t> members, Matrix& clues) const;
  void add_name(const std::string& name, Matrix& clues) const;
  [[nodiscard]] std::vector<float> members_with_each_word(std::span<const std::size_t> members) const;
  /// The log of how much likelier the label is for a paper with this word, which `having` of the members
  /// have.
  [[nodiscard]] float word_lift(std::size_t column, float having, std::size_t members) const;

  std::optional<Stems> stems_;
  Features features_;
  /// These two have a row for each word, and a column for each paper.
  SparseMatrix by_word_;
  SparsityPattern titles_by_word_;
  /// The papers along the leading singular vectors, scaled so that the products of these rows are what
  /// whitening takes from the papers' products.
  Matrix common_;
  /// The same papers around their mean, at length 1.
  Matrix topics_;
};

}  // namespace forelink
