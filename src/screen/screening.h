#pragma once

#include "screen/tally.h"

namespace forelink {

// The parts of `screen` that a review in the page shares.

/// Checks the options, reads the sets, and warns of the records that are left out.
ScreenInput read_screen_input(const Context& context, const ScreenOptions& options);

/// Fills in all but the labels, the rows and the stopping test. Rows that are there name papers of the input,
/// and are made to name those of the pile.
void record_screening(const ScreenInput& input, const Tally& tally, const ScreenOptions& options,
                      Screening& screening);

}  // namespace forelink
