#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "study/store.h"
#include "study/stored_record.h"

namespace forelink {

/// Has a lean study remember where its papers' abstracts are: other studies, or folders that `fetch` wrote.
void save_abstract_sources(const Store& store, const std::vector<std::filesystem::path>& sources);
/// Changes with those sources and with the study's background, which serves as one more.
std::string abstracts_version(const Store& store);

/// Finds a lean study's abstracts by PMID. A source that is gone is passed over.
class Abstracts {
 public:
  explicit Abstracts(const Store& store);

  /// Returns an empty text if no source has it.
  std::string find(const std::string& pmid);

 private:
  std::vector<std::unique_ptr<Store>> studies_;
  std::vector<std::filesystem::path> unread_batches_;
  std::map<std::string, std::string> downloaded_;
};

}  // namespace forelink
