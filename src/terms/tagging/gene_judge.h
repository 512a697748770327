#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <vector>

#include "terms/tagging/gene_spotter.h"
#include "terms/tagging/sense_judge.h"

namespace forelink {

/// Decides which of the words that are spelled as genes mean one, and which one. A spelling has one meaning
/// in a paper, so all its uses are judged together. Each thread needs its own.
class GeneJudge {
 public:
  GeneJudge(const Dictionary& dictionary, const SenseModel& model)
      : dictionary_(&dictionary), model_(&model) {}

  /// Returns the mentions of genes in order, without those that are very unlikely. They last until the next
  /// call.
  const std::vector<Mention>& judge(const TaggedPaper& paper);

 private:
  using Spelling = GeneIndex::Spelling;
  using Spots = std::span<const GeneSpot>;

  void add_defined_acronyms();
  void read_topic();
  [[nodiscard]] const AcronymDefinition* definition_of(const GeneSpot& spot) const;
  [[nodiscard]] const Spelling* other_spelling_of(const Spelling& spelling) const;
  [[nodiscard]] bool is_settled(const GeneSpot& use) const;
  void judge_spelling(Spots uses);
  void describe_paper();
  void describe_uses(Spots uses);
  void describe_gene(const Spelling& spelling, const GeneSpot& spot, const AcronymDefinition* definition);
  void add(const SenseFeature& feature) { features_.push_back(feature); }
  void add_count(std::string_view name, std::size_t count);

  const Dictionary* dictionary_;
  const SenseModel* model_;
  TaggedPaper paper_;
  std::vector<GeneSpot> spots_;
  /// Every spelling of a gene that some spot may be.
  std::vector<const Spelling*> spellings_;
  bool has_topic_ = false;
  /// The paper's words by their hashes, give or take a collision.
  std::bitset<8192> words_;
  /// The places of the words of genetics, and the numbers of different cues of three kinds.
  std::vector<std::size_t> cue_places_;
  std::vector<std::uint64_t> cues_seen_;
  std::size_t genetic_cues_ = 0;
  std::size_t medical_cues_ = 0;
  std::size_t foreign_cues_ = 0;
  std::vector<SenseFeature> features_;
  std::vector<Mention> mentions_;
};

}  // namespace forelink
