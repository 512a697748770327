#include "study/index/segment.h"

#include <fmt/format.h>

#include <mutex>
#include <numeric>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "study/record_joins.h"
#include "study/retracted.h"
#include "study/stored_statements.h"
#include "study/stretches.h"
#include "study/study_cache.h"
#include "terms/corpus.h"
#include "terms/tagging/word_usage.h"

namespace forelink {
namespace {

constexpr std::int64_t kMostSegmentRecords = 2'000'000;

/// Gathers papers, and inverts them.
class SegmentBuilder {
 public:
  SegmentBuilder(const Database& database, StudySettings settings)
      : database_(&database), settings_(settings) {}

  /// Adds a record to the paper that `end_paper` closes.
  void add(const StoredRecord& record, bool is_retracted) {
    own_records_.push_back(static_cast<std::uint32_t>(record.id));
    month_ = std::min(month_, record.month.value_or(kEndOfTime));
    has_month_ = has_month_ || (record.flags & StoredRecord::kMonthKnown) != 0;
    is_retracted_ = is_retracted_ || is_retracted;
    tie_breaker_ += hash_text(record.key);
    record.append_spellings(given_);
    if (settings_.terms_from != TermsFrom::kGiven) record.append_tags(tags_);
  }

  void end_paper() {
    if (month_ == kEndOfTime || is_retracted_) {
      segment_.left_out += own_records_.size();
    } else {
      keep_paper();
    }
    own_records_.clear();
    given_.clear();
    tags_.clear();
    std::tie(month_, has_month_, is_retracted_, tie_breaker_) = std::tuple(kEndOfTime, false, false, 0);
  }

  IndexSegment finish() && {
    std::ranges::sort(rows_, {}, [](const Row& row) { return std::tuple(row.month, row.flags, row.number); });
    SparsityPattern sorted;
    sorted.columns.reserve(keys_.columns.size());
    for (const Row& row : rows_) {
      auto& runs = segment_.runs;
      const auto paper = static_cast<std::uint32_t>(segment_.records.size());
      if (runs.empty() || runs.back().month != row.month || runs.back().flags != row.flags)
        runs.push_back({row.month, row.flags, 0});
      runs.back().end = paper + 1;
      const auto records = records_.row(row.number);
      segment_.records.push_back(records[0]);
      for (const auto record : records.subspan(1)) segment_.more_records.push_back({paper, record});
      segment_.tie_breakers.push_back(row.tie_breaker);
      sorted.columns.insert(sorted.columns.end(), keys_.row(row.number).begin(), keys_.row(row.number).end());
      sorted.end_row();
    }
    keys_ = {};
    const SparsityPattern papers =
        transpose(sorted, sorted.columns.empty() ? 0 : std::ranges::max(sorted.columns) + std::size_t{1});
    segment_.starts.push_back(0);
    for (std::uint32_t key = 0; key < papers.rows(); ++key) {
      if (papers.row(key).empty()) continue;
      append_gaps(papers.row(key), segment_.gaps);
      segment_.keys.push_back(key);
      segment_.starts.push_back(static_cast<std::uint32_t>(segment_.gaps.size()));
    }
    segment_.gaps.shrink_to_fit();
    return std::move(segment_);
  }

 private:
  struct Row {
    Month month = 0;
    std::uint32_t flags = 0;
    std::uint32_t number = 0;
    std::uint32_t tie_breaker = 0;
  };

  void keep_paper() {
    if (own_records_.size() > 1) {
      std::ranges::sort(given_);
      given_.erase(std::ranges::unique(given_).begin(), given_.end());
      keep_surest(tags_);
    }
    std::size_t spellings = settings_.terms_from != TermsFrom::kText ? given_.size() : 0;
    for (const auto packed : tags_) {
      const auto [spelling, certainty] = Tag::unpack(packed);
      const bool is_counted =
          settings_.terms_from != TermsFrom::kText && std::ranges::binary_search(given_, spelling);
      spellings += certainty <= Certainty::kOneWord && !is_counted ? 1 : 0;
    }
    if (spellings > settings_.max_terms) return keep_statements_alone();
    for (const auto spelling : given_) keys_.columns.push_back(IndexKey{spelling, {}}.packed());
    for (const auto packed : tags_)
      keys_.columns.push_back(IndexKey{Tag::unpack(packed).term, Tag::unpack(packed).certainty}.packed());
    end_row((given_.empty() ? 0U : IndexSegment::kHasOwnTerms) | (spellings > 1 ? IndexSegment::kLinks : 0U) |
                (spellings == 0 ? IndexSegment::kHasNoTerms : 0U),
            own_records_);
  }

  /// A paper with too many terms makes no links, but each of its statements still links its own two.
  void keep_statements_alone() {
    end_row(IndexSegment::kIsOverfull, own_records_);
    StatementRows statements(*database_);
    for (const std::uint32_t& record : own_records_) {
      for (const auto& [relation, pair] : statements.read(record)) {
        if (pair.a == pair.b) continue;
        keys_.columns.insert(keys_.columns.end(),
                             {IndexKey{pair.a, {}}.packed(), IndexKey{pair.b, {}}.packed()});
        end_row(IndexSegment::kIsPart | IndexSegment::kLinks, std::span(&record, 1));
      }
    }
  }

  void end_row(std::uint32_t flags, std::span<const std::uint32_t> records) {
    rows_.push_back({month_, flags | (has_month_ ? IndexSegment::kHasMonth : 0U),
                     static_cast<std::uint32_t>(rows_.size()), static_cast<std::uint32_t>(tie_breaker_)});
    keys_.end_row();
    records_.columns.insert(records_.columns.end(), records.begin(), records.end());
    records_.end_row();
  }

  const Database* database_;
  StudySettings settings_;
  IndexSegment segment_;
  std::vector<Row> rows_;
  SparsityPattern keys_;
  SparsityPattern records_;
  // The paper that is being added.
  std::vector<std::uint32_t> own_records_;
  std::vector<std::uint32_t> given_;
  std::vector<std::uint32_t> tags_;
  Month month_ = kEndOfTime;
  bool has_month_ = false;
  bool is_retracted_ = false;
  std::uint64_t tie_breaker_ = 0;
};

/// Returns the records whose paper depends on another record: duplicates, and those that another retracts.
std::vector<std::uint32_t> find_entangled(const Store& store) {
  std::vector<std::uint32_t> records;
  for (const StoredJoin& join : find_joins(store))
    records.insert(records.end(),
                   {static_cast<std::uint32_t>(join.record), static_cast<std::uint32_t>(join.same_as)});
  RetractedPapers retracted(store.database());
  for (RecordCursor cursor(store.database()); cursor.next();) {
    if (!cursor.record().retracted && retracted.has(cursor.record()))
      records.push_back(static_cast<std::uint32_t>(cursor.record().id));
  }
  std::ranges::sort(records);
  records.erase(std::ranges::unique(records).begin(), records.end());
  return records;
}

IndexSegment index_entangled(const Store& store, std::span<const std::uint32_t> records, Month until) {
  const Database& database = store.database();
  Statement find(database, "SELECT * FROM records WHERE id = ?");
  const auto read = [&](std::int64_t id) {
    if (!find.with(id).next()) database.fail_damaged("a record is missing");
    return StoredRecord::from(find, database);
  };
  DuplicateRecords duplicates(database);
  for (const auto id : records) {
    if (const StoredRecord record = read(id); record.month.value_or(0) <= until)
      duplicates.add(id, DuplicateRecords::identity_of(record));
  }
  const auto roots = duplicates.group().roots;
  std::vector<std::uint32_t> order(roots.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t k) { return roots[k]; });
  SegmentBuilder builder(database, store.settings());
  RetractedPapers retracted(database);
  for (std::size_t k = 0; k < order.size(); ++k) {
    const StoredRecord record = read(duplicates.record_at(order[k]));
    builder.add(record, retracted.has(record));
    if (k + 1 == order.size() || roots[order[k + 1]] != roots[order[k]]) builder.end_paper();
  }
  return std::move(builder).finish();
}

}  // namespace

std::vector<IndexSegment> load_segments(const Context& context, const Store& store, Month until) {
  const Database& database = store.database();
  const Cache of_state = cache_of(Store(store, std::nullopt));
  const Cache lasting = lasting_cache_of(store);
  const Transaction snapshot(database, Transaction::Mode::kRead);
  const StudySettings settings = store.settings();
  const auto entangled = has_loose_records(database)
                             ? of_state.get("entangled", [&] { return find_entangled(store); })
                             : std::vector<std::uint32_t>();
  const std::int64_t size = std::min(2 * most_whole_records(), kMostSegmentRecords);
  const auto count = static_cast<std::size_t>((database.number("SELECT max(id) FROM records") / size) + 1);
  std::vector<IndexSegment> segments(count);
  Progress progress(context, "Indexing the papers", count);
  // One thread at a time reads the study, while the others invert what they have read.
  std::mutex reading;
  parallel_for(context, count, [&](std::size_t number, std::size_t) {
    const std::int64_t first = static_cast<std::int64_t>(number) * size;
    const std::span skipped(std::ranges::lower_bound(entangled, first),
                            std::ranges::lower_bound(entangled, first + size));
    const auto read = [&] {
      const std::scoped_lock lock(reading);
      SegmentBuilder builder(database, settings);
      Statement query(database, "SELECT * FROM records WHERE id BETWEEN ? AND ?");
      for (query.with(first, first + size - 1); query.next();) {
        const StoredRecord record = StoredRecord::from(query, database);
        if (std::ranges::binary_search(skipped, record.id)) continue;
        builder.add(record, record.retracted);
        builder.end_paper();
      }
      return builder;
    };
    const std::string key = [&] {
      const std::scoped_lock lock(reading);
      return fmt::format("{} {} {} {}", size, stamp_of_records(database, first, first + size - 1),
                         settings.max_terms, name_of(settings.terms_from));
    }();
    segments[number] =
        lasting.within(std::to_string(number), hash_values(skipped, hash_text(key))).get("segment", [&] {
          return read().finish();
        });
    progress.advance();
  });
  if (!entangled.empty()) {
    segments.push_back(of_state.within(std::to_string(until)).get("joined", [&] {
      return index_entangled(store, entangled, until);
    }));
  }
  return segments;
}

}  // namespace forelink
