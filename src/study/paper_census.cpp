#include "study/paper_census.h"

#include <algorithm>
#include <array>

#include "study/duplicate_filter.h"
#include "study/record_joins.h"
#include "study/retracted.h"
#include "study/stored_vocabulary.h"
#include "study/tags.h"
#include "study/term_decisions.h"
#include "terms/corpus.h"

namespace forelink {
namespace {

struct CensusEntry {
  Month month = kEndOfTime;
  bool retracted = false;
  std::size_t records = 0;

  [[nodiscard]] bool is_used() const { return month != kEndOfTime && !retracted; }
};

/// This comes before the saved counts: a hash of all that makes terms, and how many records were ever read or
/// deleted.
std::array<std::uint64_t, 2> census_stamp(const Store& store) {
  const auto read =
      store.database().number("SELECT total(records) + (SELECT count(*) FROM deletions) FROM files");
  return {derive_seed(hash_term_sources(store), term_rules(store)), static_cast<std::uint64_t>(read)};
}

std::size_t record_count(const Store& store) {
  return static_cast<std::size_t>(store.database().number("SELECT count(*) FROM records"));
}

}  // namespace

PaperCensus count_papers(const Store& store) {
  PaperCensus census;
  const auto count = [&](const CensusEntry& paper) {
    paper.is_used() ? void(++census.papers_by_month[paper.month])
                    : void(census.records_left_out += paper.records);
  };
  const DuplicateFilter filter(store.database());
  DuplicateRecords duplicates(store.database());
  RetractedPapers retracted(store.database());
  std::vector<CensusEntry> held;
  for (RecordCursor cursor(store.database()); cursor.next();) {
    const StoredRecord& record = cursor.record();
    const CensusEntry entry{record.month.value_or(kEndOfTime), retracted.has(record), 1};
    if (const Identity identity = DuplicateRecords::identity_of(record);
        filter.may_have_duplicate(identity)) {
      duplicates.add(record.id, identity);
      held.push_back(entry);
    } else {
      count(entry);
    }
  }
  const RecordGroups groups = duplicates.group();
  std::vector<CensusEntry> papers(held.size());
  for (std::size_t k = 0; k < held.size(); ++k) {
    CensusEntry& paper = papers[groups.roots[k]];
    paper = {std::min(paper.month, held[k].month), paper.retracted || held[k].retracted, paper.records + 1};
  }
  std::ranges::for_each(papers, count);
  for (const auto& each : groups.joins) {
    if (papers[groups.roots[each.a]].is_used()) ++census.joins[each.reason];
  }
  return census;
}

void save_term_counts(const Store& store, std::span<const std::uint64_t> counts) {
  if (!are_few(0, record_count(store))) return;
  Transaction transaction(store.database(), Transaction::Mode::kWrite);
  const auto stamp = census_stamp(store);
  std::vector<std::uint64_t> row(stamp.begin(), stamp.end());
  row.insert(row.end(), counts.begin(), counts.end());
  Statement(store.database(), "REPLACE INTO settings VALUES (?, ?, ?)")
      .run_sealed(std::string_view("term_counts"), std::as_bytes(std::span(row)));
  transaction.commit();
}

std::vector<std::uint64_t> recent_term_counts(const Store& store) {
  Statement query(store.database(), "SELECT * FROM settings WHERE name = 'term_counts'");
  if (!query.next()) return {};
  query.verify(2);
  std::vector<std::uint64_t> row;
  query.append_blob(1, row);
  const auto [rules, read] = census_stamp(store);
  if (row.size() < 2 || row[0] != rules || row[1] >= read || !are_few(read - row[1], record_count(store)))
    return {};
  return {row.begin() + 2, row.end()};
}

}  // namespace forelink
