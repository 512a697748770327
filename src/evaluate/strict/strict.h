#pragma once

#include <cstdint>
#include <string>

#include "evaluate/strict/precision.h"
#include "forecast/target_scores.h"

namespace forelink {

enum class ScoreKind : std::uint8_t { kLogit, kArbitrary };

/// The strict protocol: ranks every candidate of the target, and measures that against what came true.
/// All figures are exact, and no score is kept but those of the new links. With a `field`, only its pairs
/// count, and the outcome must have no others.
Trial evaluate_strictly(const Context& context, const std::string& name, const TargetScores& scores,
                        ScoreKind kind, const Outcome& outcome, std::uint64_t seed,
                        const TopicField* field = nullptr);

}  // namespace forelink
