#pragma once

#include <array>
#include <cstdint>

#include "forelink/context.h"
#include "pu/linear.h"

namespace forelink {

// These estimate alpha, the share of positives among the unlabeled rows, and need both labeled and unlabeled
// rows. They look for the largest share of the labeled distribution that fits inside the unlabeled one, so
// they overshoot where the classes overlap.

/// These convert between alpha and the label frequency c, the share of all positives that are labeled.
double share_from_frequency(double frequency, Labels labels);
double frequency_from_share(double share, Labels labels);

// These read the held-out scores of a classifier of labeled against unlabeled rows.

/// Returns the scores of the rows with this label, in ascending order.
std::vector<float> sorted_scores(std::uint8_t label, std::span<const float> scores, Labels labels);

/// Returns Elkan and Noto's three estimates of c. With g the calibrated scores, e1 is the mean of g over the
/// labeled rows, e2 is sum(g over the labeled rows) / sum(g over all rows), and e3 is max(g).
std::array<double, 3> elkan_noto_frequencies(const Platt& calibrated, std::span<const float> scores,
                                             Labels labels);
double bbe_share(std::span<const float> scores, Labels labels);
double dedpul_share(std::span<const float> scores, Labels labels);

// These read the rows themselves, or such scores as one column.

double tice_share(const Context& context, const Rows& rows, Labels labels, std::uint64_t seed);
/// Returns the estimates KM1 and KM2.
std::array<double, 2> km_shares(const Context& context, const Rows& rows, Labels labels, std::uint64_t seed);
double penl1_share(const Context& context, const Rows& rows, Labels labels, std::uint64_t seed);

}  // namespace forelink
