#pragma once

#include <cstdint>

#include "findings/passage.h"
#include "forelink/explain.h"
#include "terms/tagging/tagger.h"

namespace forelink {

inline constexpr int kBothInOneSentence = 3;

/// Quotes what a paper says of two terms of a dictionary. Each thread needs its own.
class Quoter {
 public:
  explicit Quoter(const Dictionary& dictionary) : dictionary_(&dictionary), tagger_(dictionary) {}

  /// Fills in the paper's sentence with its marks, and what it found. Without a finding, the sentence is one
  /// that names both terms, or else one for each. Returns `kBothInOneSentence` if it names both, and
  /// otherwise how many of them the text names.
  int quote(const Passage& passage, std::uint32_t a, std::uint32_t b, CitedPaper& paper);

 private:
  const Dictionary* dictionary_;
  Tagger tagger_;
};

}  // namespace forelink
