#include "study/record_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "read/values.h"

namespace forelink {
namespace {

constexpr std::string_view kRecordValues =
    "INTO records (id, key, scheme, version, pmid, doi_hash, title_hash, month, month_known, retracted, "
    "spellings) "
    "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";

void sort_unique(std::vector<std::uint32_t>& values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
}

}  // namespace

RecordWriter::RecordWriter(const Store& store, StoredVocabulary& vocabulary)
    : store_(&store),
      database_(&store.database()),
      transaction_(*database_, Transaction::Mode::kWrite),
      spellings_(store, vocabulary),
      add_record_(*database_, fmt::format("INSERT OR IGNORE {}", kRecordValues)),
      replace_record_(*database_, fmt::format("REPLACE {}", kRecordValues)),
      write_text_(*database_, "REPLACE INTO texts VALUES (?, ?, ?, ?, ?, ?)"),
      find_record_(
          *database_,
          "SELECT id, version, pmid, month, month_known, retracted, spellings, doi, title, abstract, "
          "publication_types, qualified_terms FROM records LEFT JOIN texts ON record = id WHERE key = ?"),
      remove_tags_(*database_, "DELETE FROM tags WHERE record = (SELECT id FROM records WHERE key = ?)"),
      remove_text_(
          *database_,
          "DELETE FROM texts WHERE record = (SELECT id FROM records WHERE key = ? AND version <= ?)"),
      remove_record_(*database_, "DELETE FROM records WHERE key = ? AND version <= ?") {}

RecordWriter::Row RecordWriter::row_of(const Paper& paper) {
  const LeftOut reason = left_out(paper);
  Row row{.version = paper.version,
          .pmid = parse_whole(paper.pmid).value_or(0),
          .month = std::nullopt,
          .retracted = reason == LeftOut::kRetracted || reason == LeftOut::kRetractionNotice,
          .spellings = {},
          .doi = paper.doi,
          .title = paper.title,
          .abstract = paper.abstract,
          .publication_types = join(paper.publication_types, "\n"),
          .qualified_terms = join(paper.qualified_terms, "\n")};
  if (paper.date && reason != LeftOut::kFutureDate) {
    row.month = paper.date->last_month();
    row.month_known = paper.date->month != 0;
  }
  if (paper.terms) {
    for (const auto& term : *paper.terms) row.spellings.push_back(spellings_.id_of(term.name, term.id));
  }
  sort_unique(row.spellings);
  return row;
}

/// A record without an id is known by its content, so that reading its file again adds nothing. Without a
/// title either, equal records in one file are different papers, and are numbered.
std::string RecordWriter::key_of(const Paper& paper, IdScheme scheme, const Row& row) {
  if (scheme == IdScheme::kPmid) return paper.pmid;
  if (scheme == IdScheme::kDoi) return clean_doi(paper.id);
  if (scheme != IdScheme::kNone) return paper.id;
  if (!paper.pmid.empty() || !paper.doi.empty())
    return fmt::format("#{}-{}", paper.source, paper.pmid.empty() ? paper.doi : paper.pmid);
  std::uint64_t content =
      hash_text(fmt::format("{}\n{}\n{}", row.month.value_or(0), row.title, row.abstract));
  if (paper.terms) {
    for (const auto& term : *paper.terms) content += hash_text(term.name);
  }
  return fmt::format("#{:016x}-{}", content, title_hash(row.title, 0) != 0 ? 0 : repeats_[content]++);
}

bool RecordWriter::write(const std::string& key, IdScheme scheme, const Row& row,
                         std::optional<std::int64_t> replaced) {
  const std::uint64_t title = row.month ? title_hash(row.title, year_of(*row.month)) : 0;
  (replaced ? replace_record_ : add_record_)
      .run(replaced, key, static_cast<int>(scheme), row.version, row.pmid,
           row.doi.empty() ? 0 : hash_text(row.doi), title, row.month, row.month_known, row.retracted,
           std::as_bytes(std::span(row.spellings)));
  if (database_->changes() == 0) return false;
  if (!row.doi.empty() || !row.title.empty() || !row.abstract.empty() || !row.publication_types.empty() ||
      !row.qualified_terms.empty() || replaced) {
    write_text_.run(database_->last_row_id(), row.doi, row.title, row.abstract, row.publication_types,
                    row.qualified_terms);
  }
  return true;
}

std::pair<std::int64_t, RecordWriter::Row> RecordWriter::read(const std::string& key) {
  Statement& found = find_record_.with(key);
  if (!found.next()) database_->fail_damaged("a record is in the index but not in the table");
  const auto text = [&](int column) { return std::string(found.text(column)); };
  Row row{.version = static_cast<int>(found.number(1)),
          .pmid = found.number(2),
          .month = found.is_null(3) ? std::nullopt : std::optional(static_cast<Month>(found.number(3))),
          .month_known = found.number(4) != 0,
          .retracted = found.number(5) != 0,
          .spellings = {},
          .doi = text(7),
          .title = text(8),
          .abstract = text(9),
          .publication_types = text(10),
          .qualified_terms = text(11)};
  found.append_blob(6, row.spellings);
  const std::int64_t id = found.number(0);
  found.reset();
  return {id, std::move(row)};
}

void RecordWriter::keep_what_is_lacking(const Row& old, const Paper& paper, Row& row) {
  if (!row.month || (old.month && !row.month_known && year_of(*old.month) == year_of(*row.month))) {
    row.month = old.month;
    row.month_known = old.month_known;
  }
  if (!paper.terms) {
    row.spellings = old.spellings;
    row.qualified_terms = old.qualified_terms;
  }
  if (row.pmid == 0) row.pmid = old.pmid;
  if (row.publication_types.empty()) row.retracted = row.retracted || old.retracted;
  for (const auto field : {&Row::doi, &Row::title, &Row::abstract, &Row::publication_types}) {
    if ((row.*field).empty()) row.*field = old.*field;
  }
}

RecordWriter::Outcome RecordWriter::put(const Paper& paper) {
  Row row = row_of(paper);
  IdScheme scheme = paper.source.empty() ? scheme_of(paper.id) : IdScheme::kNone;
  std::string key = key_of(paper, scheme, row);
  while (true) {
    const bool continues = paper.terms_partial && !begun_.insert(hash_text(key)).second;
    if (write(key, scheme, row, std::nullopt)) return Outcome::kAdded;
    const auto [id, old] = read(key);
    // One id with two PMIDs or two DOIs is a row number that two files happen to share. PubMed itself,
    // though, does correct a record's DOI.
    const bool other_pmid = row.pmid != 0 && old.pmid != 0 && row.pmid != old.pmid;
    const bool other_doi = !row.doi.empty() && !old.doi.empty() && row.doi != old.doi;
    if (other_pmid || (other_doi && !paper.pmid_is_certain)) {
      key += fmt::format(" {} {}", row.pmid, row.doi);
      scheme = IdScheme::kOther;
      continue;
    }
    if (row.version < old.version) return Outcome::kUnchanged;
    if (continues) {
      row.spellings.insert(row.spellings.end(), old.spellings.begin(), old.spellings.end());
      sort_unique(row.spellings);
    }
    keep_what_is_lacking(old, paper, row);
    if (row == old) return Outcome::kUnchanged;
    remove_tags_.run(key);
    write(key, scheme, row, id);
    const bool same_title = old.title.empty() || words_of(old.title) == words_of(row.title);
    return same_title || paper.pmid_is_certain ? Outcome::kUpdated : Outcome::kUpdatedWithOtherTitle;
  }
}

std::size_t RecordWriter::remove(const std::string& pmid, int version) {
  remove_tags_.run(pmid);
  remove_text_.run(pmid, version);
  remove_record_.run(pmid, version);
  return database_->changes();
}

void RecordWriter::commit(const std::string& file, std::size_t records, bool years_estimated) {
  Statement(*database_, "INSERT INTO files (name, records, years_estimated) VALUES (?, ?, ?)")
      .run(file, records, years_estimated);
  store_->set_tags_current(false);
  transaction_.commit();
}

}  // namespace forelink
