#pragma once

#include <optional>
#include <string>
#include <vector>

#include "forelink/study.h"

namespace forelink::cli {

// Results in plain words.

std::vector<std::string> describe_ingest(const IngestSummary& summary, const StudyInfo& study);
/// A warning, if the last year has few papers or has not ended.
std::optional<std::string> describe_incomplete_year(const StudyInfo& study);
std::string describe_model(const ModelInfo& model);
/// What a row of the forecast means, and what it does not.
std::vector<std::string> describe_forecast(const ModelInfo& model);

std::string describe_track_record(const TrackRecord& record);

}  // namespace forelink::cli
