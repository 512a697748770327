#pragma once

#include <cstddef>
#include <span>

namespace forelink {

/// The stopping test of Callaghan and Müller-Hansen (2020) returns the p-value of the hypothesis that recall
/// is still below `recall`. For each k, it treats the last k decisions as a random sample of the papers then
/// left, and takes the smallest hypergeometric tail. Screening the likeliest first makes it conservative.
///
/// `included` has the decisions in order, `known` counts the positives found before them, and `left` the
/// undecided. `doubtful` of the includes may yet be overturned, so they count as draws but not as finds.
double stopping_p_value(std::span<const unsigned char> included, std::size_t known, std::size_t left,
                        double recall, std::size_t doubtful = 0);

}  // namespace forelink
