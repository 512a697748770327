#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace forelink {

using Pmid = std::uint64_t;

/// A reply of ESearch.
struct SearchReply {
  /// The number of matches, which may be more than are listed.
  std::size_t count = 0;
  std::vector<Pmid> ids;
  /// Parts of the query that PubMed does not know, and ignored.
  std::vector<std::string> not_found;
};

// Both throw `Error` for an <ERROR>, a web page or a truncated reply. Its text is a clause of a message.

SearchReply read_search_reply(std::string_view body);
/// The records in a reply of EFetch.
std::vector<Pmid> read_fetch_reply(std::string_view body);

}  // namespace forelink
