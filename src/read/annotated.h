#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>

#include "read/paper.h"

namespace forelink {

/// Gathers one document of PubTator or BioC. An annotation's text is a term, so its offsets are never needed.
class AnnotatedPaper {
 public:
  /// BioC's key-value pairs.
  using Infons = std::unordered_map<std::string, std::string>;

  void start(std::string_view id, std::size_t line);
  /// Uses the passage, and returns true, only if it belongs to the title or the abstract.
  bool add_passage(Infons infons, std::string_view text);
  void add_annotation(Infons infons, std::string_view text);
  /// Adds one end of a relation as a term, unless an annotation has its id.
  void add_related(const std::string& id);
  /// Takes the year, DOI and PMID from the infons of the document or of a passage.
  void add_facts(Infons infons);

  [[nodiscard]] const Paper& paper() const { return paper_; }

 private:
  Paper paper_;
  /// The ids of the terms, as `vocabulary_id` spells them.
  std::unordered_set<std::string> ids_;
};

}  // namespace forelink
