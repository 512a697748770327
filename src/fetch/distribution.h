#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "fetch/http.h"

namespace forelink {

/// One of the files in which the National Library of Medicine distributes PubMed.
struct PubmedFile {
  /// Such as "pubmed26n0001.xml.gz". The year and the number make names sort in the order of reading.
  std::string name;
  bool is_baseline = false;
  /// This is as rough as the listing gives it, and zero if that has none.
  std::uint64_t bytes = 0;

  /// The beginning that the names of one year share.
  [[nodiscard]] std::string year() const { return name.substr(0, name.find('n')); }
};

/// Returns the files that a folder's listing names, in order.
std::vector<PubmedFile> files_in_listing(std::string_view listing, bool is_baseline);

/// The server of those files. It has a yearly baseline of all records in `baseline/`, and daily files of new,
/// revised and deleted ones in `updatefiles/`.
class Distribution {
 public:
  Distribution(const Context& context, std::string address, int retries)
      : http_(context, std::move(address), 0, retries) {}

  /// Lists the newest baseline, and then the daily files of its year.
  std::vector<PubmedFile> list();
  /// The file appears only if it has the MD5 that the server gives for it.
  void download(const PubmedFile& file, const std::filesystem::path& path);

 private:
  /// Returns nothing if the server has no such page.
  std::optional<std::string> read_page(const std::string& page);

  Http http_;
};

}  // namespace forelink
