#include "study/pubmed_files.h"

#include <algorithm>

#include "base/gaps.h"
#include "base/text.h"
#include "study/notes.h"

namespace forelink {

std::string pubmed_address(const Store& store) {
  return read_note(store, "pubmed_address");
}

void follow_pubmed(const Store& store, const std::string& address) {
  save_note(store, "pubmed_address", address);
}

std::optional<int> day_of_pubmed(const Store& store) {
  return parse_whole(read_note(store, "pubmed_day"));
}

void set_day_of_pubmed(const Store& store, int day) {
  save_note(store, "pubmed_day", std::to_string(day));
}

std::set<std::string> read_pubmed_files(const Store& store) {
  std::set<std::string> names;
  for (Statement query(store.database(), "SELECT name FROM pubmed_files"); query.next();)
    names.emplace(query.text(0));
  return names;
}

void add_pubmed_file(const Store& store, const std::string& name, std::vector<std::uint32_t> pmids) {
  std::ranges::sort(pmids);
  std::vector<std::byte> gaps;
  append_gaps(pmids, gaps);
  Statement(store.database(), "REPLACE INTO pubmed_files VALUES (?, ?, ?)")
      .run_sealed(name, std::span<const std::byte>(gaps));
}

std::vector<std::uint32_t> retire_pubmed_files(const Store& store, const std::string& first_kept) {
  std::vector<bool> is_only_old;
  Statement query(store.database(), "SELECT * FROM pubmed_files ORDER BY name");
  while (query.next() && (query.text(0) < first_kept || !is_only_old.empty())) {
    query.verify(2);
    const bool is_old = query.text(0) < first_kept;
    visit_gaps(query.blob(1), [&](std::uint32_t pmid) {
      if (pmid >= is_only_old.size()) is_only_old.resize(pmid + std::size_t{1});
      is_only_old[pmid] = is_old;
    });
  }
  query.reset();
  Statement(store.database(), "DELETE FROM pubmed_files WHERE name < ?").run(first_kept);
  std::vector<std::uint32_t> pmids;
  for (std::uint32_t pmid = 0; pmid < is_only_old.size(); ++pmid) {
    if (is_only_old[pmid]) pmids.push_back(pmid);
  }
  return pmids;
}

}  // namespace forelink
