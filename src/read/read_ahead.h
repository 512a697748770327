#pragma once

#include <functional>

#include "read/paper.h"

namespace forelink {

/// Runs `read` on a second thread, and passes all that it finds to `sink` on this one, in order. A few
/// batches lie between the two, so memory stays bounded. An exception from either side stops both, and is
/// thrown here.
void read_ahead(const std::function<void(PaperSink&)>& read, PaperSink& sink);

}  // namespace forelink
