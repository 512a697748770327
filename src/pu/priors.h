#pragma once

#include <array>
#include <cstdint>

#include "forelink/context.h"
#include "pu/rows.h"

namespace forelink {

// Estimators of alpha, the share of positives among the unlabeled rows, which exclude the labeled ones. Each
// needs rows of both kinds. They look for the largest share of the labeled distribution that fits inside the
// unlabeled one, so they overshoot where the classes overlap. docs/pu.md has their sources.

/// Between alpha and c, the share of all positives that are labeled.
double share_from_frequency(double frequency, Labels labels);
double frequency_from_share(double share, Labels labels);

// These read scores that a classifier of labeled against unlabeled rows gave to rows that it did not see.

/// Elkan and Noto's three estimates of c, from those scores calibrated by Platt's scaling: the mean over the
/// labeled rows, the sum over them by the sum over all, and the maximum.
std::array<double, 3> elkan_noto_frequencies(std::span<const float> scores, Labels labels);
double bbe_share(std::span<const float> scores, Labels labels);
double dedpul_share(std::span<const float> scores, Labels labels);

// These read the rows themselves, or such scores as one column.

double tice_share(const Context& context, const Rows& rows, Labels labels, std::uint64_t seed);
/// KM1 and KM2.
std::array<double, 2> km_shares(const Context& context, const Rows& rows, Labels labels, std::uint64_t seed);
double penl1_share(const Context& context, const Rows& rows, Labels labels, std::uint64_t seed);

}  // namespace forelink
