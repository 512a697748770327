#pragma once

#include <string>
#include <unordered_map>

#include "read/paper.h"

namespace forelink {

/// Gathers one document of PubTator or BioC. An annotation's text is a term, so its offsets are never needed.
class AnnotatedPaper {
 public:
  /// BioC's key-value pairs.
  using Infons = std::unordered_map<std::string, std::string>;

  void start(std::string_view id, std::size_t line);
  /// Of a full text, only the title and the abstract are used. Returns whether this passage is one of those.
  bool add_passage(Infons infons, std::string_view text);
  void add_annotation(Infons infons, std::string_view text);
  /// The document's own, or its first passage's.
  void add_facts(Infons infons);

  [[nodiscard]] const Paper& paper() const { return paper_; }

 private:
  Paper paper_;
};

}  // namespace forelink
