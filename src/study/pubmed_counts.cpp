#include "study/pubmed_counts.h"

#include <fmt/format.h>

#include <sstream>

#include "base/text.h"

namespace forelink {

// A row's key is the word "count", the server, the cut-off and the search, with spaces between them.

std::vector<std::pair<std::string, PubmedCount>> read_pubmed_counts(const Store& store) {
  std::vector<std::pair<std::string, PubmedCount>> counts;
  Statement query(store.database(),
                  "SELECT search, papers, asked / 86400 FROM pubmed_counts WHERE search GLOB 'count *'");
  while (query.next()) {
    std::istringstream key{std::string(query.text(0))};
    std::string word;
    std::string server;
    std::string cutoff;
    std::string search;
    std::getline(key >> word >> server >> cutoff >> std::ws, search);
    counts.emplace_back(
        search, PubmedCount{server, parse_cutoff(cutoff), query.count(1), static_cast<int>(query.number(2))});
  }
  return counts;
}

bool keep_pubmed_count(const Store& store, const std::string& search, const PubmedCount& count) {
  const std::string key = join({"count", count.server, format_cutoff(count.until), search}, " ");
  return store.database().try_writing([&] {
    Statement(store.database(), "REPLACE INTO pubmed_counts VALUES (?, ?, unixepoch())")
        .run(key, count.papers);
  });
}

std::string pubmed_counts_version(const Store& store) {
  return std::to_string(store.database().number("SELECT sum(asked) FROM pubmed_counts"));
}

}  // namespace forelink
