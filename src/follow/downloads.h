#pragma once

#include <filesystem>
#include <vector>

#include "forelink/follow.h"
#include "study/store.h"

namespace forelink {

/// The papers that an update fetches. They wait in a folder beside the study until it has succeeded, so that
/// an update that failed need not fetch them again. The study's lock must be held.
class Downloads {
 public:
  explicit Downloads(const Store& store);
  ~Downloads();
  Downloads(const Downloads&) = delete;
  Downloads& operator=(const Downloads&) = delete;

  /// Fetches the query's papers that the study lacks or that PubMed has revised, and has the study follow it.
  std::vector<FetchedQuery> fetch(const Context& context, FollowedQuery query, const PubmedOptions& pubmed);
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }
  void remove();

 private:
  const Store* store_;
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> files_;
  bool is_used_ = false;
};

}  // namespace forelink
