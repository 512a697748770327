#pragma once

#include "forelink/study.h"
#include "study/store.h"

namespace forelink {

/// Counts the papers, terms and links that ingest has stored, without holding them in memory.
StudyInfo study_info(const Context& context, const Store& store);

}  // namespace forelink
