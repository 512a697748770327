#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "forelink/explain.h"

namespace forelink {

/// A paper that has been read, with what makes it worth citing if it has no finding.
struct ReadPaper {
  CitedPaper paper;
  /// What `Quoter::quote` returned.
  int strength = 0;
  /// A paper with fewer terms is more about these two.
  std::size_t terms = 0;
};

/// Finds the link's direction, and counts the papers for it, against it, and with no effect.
void count_votes(std::span<const ReadPaper> papers, Evidence& evidence);

/// Returns the papers to cite, as `Evidence::cited` orders them. The earliest paper is the first of `papers`.
std::vector<CitedPaper> best_papers(std::vector<ReadPaper> papers, const Evidence& evidence,
                                    std::size_t most);

}  // namespace forelink
