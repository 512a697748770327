#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "study/abstracts.h"
#include "study/store.h"
#include "study/stored_record.h"

namespace forelink {

/// A paper's details, gathered from all its records.
struct Citation {
  std::string pmid;
  std::string doi;
  std::string title;
  std::string abstract;
  /// Headings with a qualifier, such as "Magnesium/therapeutic use".
  std::vector<std::string> qualified_terms;
  std::vector<std::string> publication_types;
  /// A trial's number, or the source that a table of statements gave.
  std::string source = {};
  /// The terms that came with its records, as they spell them.
  std::vector<std::string> headings = {};
};

/// The paper's address at PubMed, doi.org or ClinicalTrials.gov, or an empty text.
std::string url_of(const Citation& citation);

class CitationReader {
 public:
  explicit CitationReader(const Store& store);
  /// Whether any record of the study has a title or an abstract.
  [[nodiscard]] bool has_texts() const;
  Citation read(std::span<const std::uint32_t> records);

 private:
  const Database* database_;
  Transaction snapshot_;
  Statement query_;
  Statement spelling_;
  std::unordered_map<std::uint32_t, std::string> spellings_;
  TextReader texts_;
  bool is_lean_;
  Abstracts abstracts_;
};

}  // namespace forelink
