#pragma once

#include <vector>

#include "forecast/forecaster.h"
#include "forelink/survey.h"

namespace forelink {

/// Lays out the model's term vectors in a plane. As in UMAP (McInnes, Healy and Melville 2018), each term is
/// drawn toward its nearest neighbors and pushed away from terms picked at random. The time grows with the
/// number of terms, and not with its square.
std::vector<MapPoint> map_of(const Context& context, const Forecaster& forecaster,
                             const std::vector<std::string>& within);

}  // namespace forelink
