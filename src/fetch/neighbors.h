#pragma once

#include <span>
#include <string>
#include <vector>

#include "fetch/download_folder.h"

namespace forelink {

/// The queries in the folder's list of neighbors. If there is no list, one is first drawn from the terms of
/// the topic's papers, whose ids ascend.
std::vector<std::string> neighbor_queries(const Context& context, Pubmed& pubmed,
                                          const DownloadFolder& folder, std::span<const Pmid> topic,
                                          const FetchOptions& options);

}  // namespace forelink
