#pragma once

#include <cstddef>
#include <span>

namespace forelink {

/// The stopping test of Callaghan and Müller-Hansen (2020): the p-value of the hypothesis that recall is
/// still below `recall`. Each run of the latest decisions is taken for a random sample of what was left when
/// it began, and the least hypergeometric tail counts. Screening the likeliest first only makes that
/// cautious.
///
/// `included` has the decisions in order, `known` counts the positives found before them, and `left` the
/// undecided.
double stopping_p_value(std::span<const unsigned char> included, std::size_t known, std::size_t left,
                        double recall);

}  // namespace forelink
