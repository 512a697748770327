#pragma once

#include <ostream>

#include "forelink/follow.h"
#include "output/rows.h"

// Updates, changes and marks, as all fronts give them. docs/following.md lists the keys.

namespace forelink {

Rows change_rows(const Changes& changes);
/// Has the rows under `changes`, with the `columns` of their table, a `summary` and both models.
Fields changes_fields(const Changes& changes, Wording wording = nullptr);
Json update_fields(const Update& update);
Fields mark_fields(const MarkedPair& pair, bool with_link);
Fields query_fields(const FollowedQuery& followed);

void write_changes(std::ostream& out, Format format, const Changes& changes);

}  // namespace forelink
