#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "read/paper.h"

namespace forelink {

/// Calls `visit` for each record of the files, as its reader gives it.
void visit_papers(const std::vector<std::filesystem::path>& files,
                  const std::function<void(const Paper&)>& visit);

}  // namespace forelink
