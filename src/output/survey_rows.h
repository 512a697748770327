#pragma once

#include <ostream>

#include "forelink/survey.h"
#include "output/rows.h"

// Profiles, trends and maps, as all fronts give them. docs/following.md lists the keys.

namespace forelink {

Fields partner_fields(const Partner& partner);
Fields similar_term_fields(const SimilarTerm& term);
Fields profile_fields(const Profile& profile, Wording wording = nullptr);
Rows trend_rows(const Trends& trends);
/// Has the rows under `trends`, with the `track_record` and a `summary`.
Fields trends_fields(const Trends& trends);
Fields map_point_fields(const MapPoint& point);

/// TSV and CSV have a row for each entry of each list, with the list's name under `section`.
void write_profile(std::ostream& out, Format format, const Profile& profile);
/// A table ends with the track record.
void write_trends(std::ostream& out, Format format, const Trends& trends);
void write_trend_record(std::ostream& out, Format format, const Trends& trends);

}  // namespace forelink
