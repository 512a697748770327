#pragma once

#include <vector>

#include "forelink/screen.h"
#include "read/paper.h"

namespace forelink {

/// All of a record's fields that have a value, with their common names and their tags in RIS. A record that
/// came as RIS keeps its tags and their order, and so begins with TY.
std::vector<RecordField> named_fields(const Paper& paper);

/// Returns the record's type as RIS names it, such as JOUR or CHAP.
std::string ris_type_of(const Paper& paper);

}  // namespace forelink
