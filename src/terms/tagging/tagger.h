#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "terms/tagging/dictionary.h"
#include "terms/tagging/gene_judge.h"
#include "terms/tagging/mention.h"
#include "terms/tagging/sense_judge.h"

namespace forelink {

/// What is tagged of a paper, and what a mention's position refers to.
inline std::string paper_text(std::string_view title, std::string_view abstract) {
  return std::string(title).append("\n").append(abstract);
}

/// Finds a dictionary's terms in text; docs/tagging.md has the rules. Each thread needs its own.
class Tagger {
 public:
  explicit Tagger(const Dictionary& dictionary, const SenseModel& model = SenseModel::built_in())
      : dictionary_(&dictionary), judge_(dictionary, model), gene_judge_(dictionary, model) {}

  /// Returns the mentions in order, without overlap. They last until the next call. The paper's own
  /// `headings` may support an ambiguous mention. One without support is returned too, with a lower
  /// certainty.
  const std::vector<Mention>& tag(std::string_view text, std::span<const std::string_view> headings = {});

 private:
  struct Match {
    /// The token after it; zero if nothing matched.
    std::size_t end = 0;
    std::uint32_t term = kNoMeaning;
    Certainty certainty = Certainty::kSure;
    SenseId sense = kUnambiguous;
    /// Whether the stop list has the words.
    bool is_stopped = false;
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
  void read_long_form_in_brackets(std::size_t first);
  void find_starts();
  [[nodiscard]] bool follows(std::string_view prefix, std::size_t token) const;
  [[nodiscard]] bool names_its_receptor(const Match& match) const;
  void add_next_number(std::size_t first, std::size_t end);
  void add_coordinated(std::size_t first, std::size_t end);
  /// Returns the term that the acronym from `first` to `end` means, given the tokens of its long form.
  [[nodiscard]] std::uint32_t meaning(std::size_t long_first, std::size_t long_end, std::size_t first,
                                      std::size_t end) const;
  Mention mention_of(const Match& match, std::size_t first);
  void judge_senses(std::span<const std::string_view> headings);
  void add_genes(std::span<const std::string_view> headings);

  const Dictionary* dictionary_;
  SenseJudge judge_;
  GeneJudge gene_judge_;
  Tokenizer tokenizer_;
  std::string_view text_;
  std::span<Token> tokens_;
  std::vector<AcronymDefinition> definitions_;
  /// The tokens at which a mention may begin.
  std::vector<std::uint32_t> starts_;
  std::vector<Mention> mentions_;
  /// The words of the stop list, in which no gene is tagged either.
  std::vector<Mention> stopped_;
  std::vector<AmbiguousMention> ambiguous_;
};

}  // namespace forelink
