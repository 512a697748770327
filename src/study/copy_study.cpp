#include "study/copy_study.h"

#include <algorithm>
#include <utility>

#include "study/followed_queries.h"
#include "study/notes.h"
#include "study/record_writer.h"
#include "study/stored_record.h"
#include "study/term_decisions.h"
#include "terms/tagging/word_usage.h"

namespace forelink {
namespace {

/// The target's ids for the spellings of the source.
class SpellingMap {
 public:
  SpellingMap(const Store& source, SpellingWriter& target)
      : source_(&source), target_(&target), spellings_(read_spellings(source)), ids_(spellings_.size()) {}

  std::uint32_t operator()(std::uint32_t id) {
    if (id == 0 || id >= ids_.size())
      source_->database().fail_damaged("a record names a term that is not there");
    if (ids_[id] == 0) ids_[id] = target_->id_of(spellings_[id].name, spellings_[id].source_id);
    return ids_[id];
  }

 private:
  const Store* source_;
  SpellingWriter* target_;
  std::vector<StoredSpelling> spellings_;
  std::vector<std::uint32_t> ids_;
};

}  // namespace

void StudyCopier::copy_terms(const Store& source) {
  const auto sum = source.database().number("SELECT sum(checksum) FROM vocabulary");
  if (std::exchange(vocabulary_sum_, sum) != sum) {
    StoredVocabulary theirs(source);
    for (const Role role : {Role::kVocabulary, Role::kExtra}) {
      const auto entries = theirs.entries(role);
      if (!entries.empty()) vocabulary_.add({entries.begin(), entries.end()}, role);
      summary_->vocabulary_entries += entries.size();
    }
  }
  if (auto lines = stop_list(source); !lines.empty()) {
    // A shard's stop list replaces the study's, as that of any ingest does.
    for (auto& line : source.shard_mark() ? std::vector<std::string>() : stop_list(*target_)) {
      if (std::ranges::count(lines, line) == 0) lines.push_back(std::move(line));
    }
    replace_stop_list(*target_, lines);
  }
  auto decisions = read_decisions_on_terms(source);
  add_decisions_on_terms(*target_, decisions);
  if (source.has_own_settings()) target_->save(source.settings());
}

bool StudyCopier::adopt_dictionary(const Store& source) const {
  if (!source.tags_are_current()) return false;
  if (target_->database().number("SELECT 1 FROM tags LIMIT 1") == 0)
    target_->set_dictionary(source.dictionary());
  return target_->dictionary() == source.dictionary();
}

void StudyCopier::copy(const Store& source, const std::function<void(double)>& report) {
  const Database& from = source.database();
  const Transaction snapshot(from, Transaction::Mode::kRead);
  copy_terms(source);

  Transaction transaction(target_->database(), Transaction::Mode::kWrite);
  RecordWriter writer(*target_, spellings_);
  SpellingMap spelling_of(source, spellings_);
  const bool with_tags = adopt_dictionary(source);
  IngestSummary& summary = *summary_;
  for (Statement query(from, "SELECT key, version, checksum FROM deletions"); query.next();) {
    query.verify(2);
    summary.deleted += writer.remove(std::string(query.text(0)), static_cast<int>(query.number(1)));
  }

  TextReader texts(from);
  StatementRows statements(from);
  Statement tags_of(from, "SELECT record, spellings, checksum FROM tags WHERE record = ?");
  std::vector<std::uint32_t> tags;
  std::size_t done = 0;
  for (RecordCursor cursor(from); cursor.next();) {
    if (++done % 1024 == 0) report(static_cast<double>(done) / static_cast<double>(cursor.count()));
    const StoredRecord& stored = cursor.record();
    RecordWriter::Row row = RecordWriter::row_of(stored, texts, statements);
    std::ranges::transform(row.spellings, row.spellings.begin(), std::ref(spelling_of));
    std::ranges::sort(row.spellings);
    for (auto& packed : row.tags)
      packed = Tag{spelling_of(Tag::unpack(packed).term), Tag::unpack(packed).certainty}.packed();
    std::ranges::sort(row.tags);
    for (auto& [relation, pair] : row.statements) pair = {spelling_of(pair.a), spelling_of(pair.b)};
    tags.clear();
    const bool is_tagged = with_tags && tags_of.with(stored.id).next();
    if (is_tagged) {
      tags_of.verify(2);
      tags_of.append_blob(1, tags);
      for (auto& packed : tags)
        packed = Tag{spelling_of(Tag::unpack(packed).term), Tag::unpack(packed).certainty}.packed();
    }
    RecordWriter::count(writer.put(stored, std::move(row), is_tagged ? &tags : nullptr), summary);
  }

  for (Statement query(from, "SELECT name, records, years_estimated FROM files ORDER BY id"); query.next();) {
    writer.add_file(std::string(query.text(0)), query.count(1), query.number(2) != 0);
    ++summary.files;
  }
  copy_pair_lists(source, *target_);
  copy_queries(source, *target_);
  summary.statements += writer.statements_met();
  writer.finish();
  transaction.commit();
}

}  // namespace forelink
