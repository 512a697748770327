#pragma once

#include <string>

#include "forelink/explain.h"

namespace forelink {

/// "Aspirin lowers Pain", for a paper with an effect.
std::string describe_finding(const CitedPaper& paper);

/// The best of the cited papers that report the link's direction, or null.
const CitedPaper* supporting_paper(const Evidence& evidence);

}  // namespace forelink
