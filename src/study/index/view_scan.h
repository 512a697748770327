#pragma once

#include <functional>

#include "study/paper_scan.h"

namespace forelink {

/// Does what `scan_papers` does for the store's view. The corpus has only the view's terms, as they were
/// chosen at `learned_by`, but every paper that has one of them. So two of its terms are linked exactly if
/// they are in the study.
Corpus scan_view(const Context& context, const Store& store, const ScanOptions& options,
                 const std::function<void(ScannedPaper&)>& visit);

}  // namespace forelink
