#pragma once

#include <string>
#include <utility>
#include <vector>

#include "study/store.h"

namespace forelink {

/// One answer of PubMed's, as the study keeps it.
struct PubmedCount {
  /// The address of the service that gave it.
  std::string server;
  /// It counts the papers up to this month.
  Month until = 0;
  std::size_t papers = 0;
  /// When it was given, in days since 1970.
  int day = 0;
};

/// Returns every answer with its search.
std::vector<std::pair<std::string, PubmedCount>> read_pubmed_counts(const Store& store);
/// Returns false if the study cannot be written to now.
bool keep_pubmed_count(const Store& store, const std::string& search, const PubmedCount& count);
/// Changes with each answer that is kept.
std::string pubmed_counts_version(const Store& store);

}  // namespace forelink
