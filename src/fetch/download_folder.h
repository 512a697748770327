#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <span>
#include <unordered_set>

#include "fetch/pubmed.h"
#include "read/paper.h"

namespace forelink {

/// A folder of fetched records. Each file appears whole, and the files are all the state that there is.
class DownloadFolder {
 public:
  /// Reads what is there. A damaged file is set aside, so that its records are fetched again. The `known`
  /// papers count as if they were there.
  DownloadFolder(const Context& context, std::filesystem::path path, std::unordered_set<Pmid> known = {});

  /// Fetches those of the ids that it lacks, and adds to the row's counts.
  void fetch(Pubmed& pubmed, std::span<const Pmid> ids, FetchedQuery& row);
  /// Fetches the records again, into files that are read after the others. Returns how many came.
  std::size_t fetch_revised(Pubmed& pubmed, std::span<const Pmid> ids);
  void visit_papers(const std::function<void(const Paper&)>& visit) const;

 private:
  std::vector<Pmid> fetch_batch(Pubmed& pubmed, std::span<const Pmid> ids);

  const Context* context_;
  std::filesystem::path path_;
  std::unordered_set<Pmid> present_;
  std::string prefix_ = "pubmed";
};

/// Whether the file is named as those of a `DownloadFolder` are.
bool is_fetched_batch(const std::filesystem::path& file);
std::set<std::filesystem::path> fetched_batches(const std::filesystem::path& folder);
/// Whether the PMID lies in the range that such a file's name gives.
bool may_hold(const std::filesystem::path& batch, Pmid pmid);
void read_batch(const std::filesystem::path& file, const std::function<void(const Paper&)>& visit);

/// The file appears whole or not at all.
void write_gzip(const std::filesystem::path& path, std::string_view text);

}  // namespace forelink
