#pragma once

#include <string>

#include "forelink/screen.h"

namespace forelink {

/// Draws the flow diagram of PRISMA 2020 (Page et al., BMJ 2021) as SVG, which stands alone or in a page. The
/// counts of the full-text stage, which Forelink does not see, are left blank.
std::string prisma_diagram(const PrismaCounts& counts);

}  // namespace forelink
