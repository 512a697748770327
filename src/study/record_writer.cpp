#include "study/record_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "base/text.h"
#include "read/statements.h"
#include "read/values.h"

namespace forelink {
namespace {

constexpr std::string_view kRecordValues = "INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";

/// Returns the suffix that makes a record's key unique when another paper has the same id.
std::string key_ending(const RecordWriter::Row& row) {
  return fmt::format(" {} {}", row.pmid, row.text.doi);
}

/// The same for papers that share a DOI, as the abstracts of one supplement do.
std::string title_ending(const RecordWriter::Row& row) {
  return fmt::format(" {:016x}", title_hash(row.text.title, 0));
}

std::uint64_t hash_without_terms(const RecordWriter::Row& row) {
  auto hash = static_cast<std::uint64_t>(row.pmid + (row.month.value_or(0) * (std::int64_t{1} << 40U)));
  for (const auto* text : {&row.text.doi, &row.text.title, &row.text.abstract, &row.text.publication_types})
    hash = hash_text(*text, hash);
  return hash;
}

void sort_unique(std::vector<std::uint32_t>& values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
}

/// A trial's number joins its records as a DOI would.
std::uint64_t document_hash(std::string_view key, const StoredText& text) {
  const std::string_view id = text.doi.empty() ? trial_number(key) : text.doi;
  return id.empty() ? 0 : hash_text(id);
}

/// A row without a document is known by all that it says.
std::uint64_t stated_content(const Paper& paper, const RecordWriter::Row& row) {
  auto content = static_cast<std::uint64_t>(row.month.value_or(0));
  if (is_one_document(paper) || !paper.terms) return content;
  for (const auto& term : *paper.terms) content = hash_text(term.name, hash_text(term.id, content));
  for (const auto& statement : paper.statements) content = hash_text(statement.relation, content);
  if (!paper.title.empty() || !paper.abstract.empty())
    content = hash_text(paper.title + paper.abstract, content);
  return content;
}

std::uint64_t hash_statement(const StoredStatement& statement) {
  return hash_text(statement.relation, (std::uint64_t{statement.spellings.a} << 32U) + statement.spellings.b);
}

const Database& current_database(const Store& store) {
  store.migrate();
  return store.database();
}

}  // namespace

RecordWriter::RecordWriter(const Store& store, SpellingWriter& spellings)
    : store_(&store),
      database_(&current_database(store)),
      spellings_(&spellings),
      settings_(store.settings()),
      texts_(*database_),
      statements_(*database_),
      next_id_(database_->number("SELECT max(id) FROM records") + 1),
      add_record_(*database_, fmt::format("INSERT OR IGNORE {}", kRecordValues)),
      replace_record_(*database_, fmt::format("REPLACE {}", kRecordValues)),
      write_text_(*database_, "REPLACE INTO texts VALUES (?, ?, ?, ?, ?, ?, ?)"),
      write_tags_(*database_, "REPLACE INTO tags VALUES (?, ?, ?)"),
      find_record_(*database_, "SELECT * FROM records WHERE key = ?"),
      remove_tags_(*database_, "DELETE FROM tags WHERE record = (SELECT id FROM records WHERE key = ?)"),
      remove_text_(
          *database_,
          "DELETE FROM texts WHERE record = (SELECT id FROM records WHERE key = ? AND version <= ?)"),
      remove_record_(*database_, "DELETE FROM records WHERE key = ? AND version <= ?"),
      add_deletion_(*database_, "REPLACE INTO deletions VALUES (?, ?, ?)") {
  spellings.begin();
}

RecordWriter::Row RecordWriter::row_of(const StoredRecord& record, TextReader& texts,
                                       StatementRows& statements) {
  Row row{record.version,   record.pmid, record.month,       (record.flags & StoredRecord::kMonthKnown) != 0,
          record.retracted, {},          texts.read(record), statements.read(record.id)};
  record.append_spellings(row.spellings);
  record.append_tags(row.tags);
  return row;
}

void RecordWriter::count(Outcome outcome, IngestSummary& summary) {
  ++summary.records;
  summary.added += outcome == Outcome::kAdded ? 1 : 0;
  summary.unchanged += outcome == Outcome::kUnchanged ? 1 : 0;
  summary.updated = summary.records - summary.added - summary.unchanged;
}

RecordWriter::Row RecordWriter::row_of(const Paper& paper) {
  const LeftOut reason = left_out(paper);
  Row row{.version = paper.version,
          .pmid = parse_whole(paper.pmid).value_or(0),
          .month = std::nullopt,
          .retracted = reason == LeftOut::kRetracted || reason == LeftOut::kRetractionNotice,
          .spellings = {},
          .text = {paper.doi, paper.title, paper.abstract, join(paper.publication_types, "\n"),
                   join(paper.qualified_terms, "\n")}};
  if (paper.date && reason != LeftOut::kFutureDate) {
    row.month = paper.date->last_month();
    row.month_known = paper.date->month != 0;
  }
  // PubMed's authors have chosen millions of different keywords.
  const bool drops_keywords =
      settings_.is_lean && settings_.terms_from != TermsFrom::kGiven && paper.statements.empty();
  for (std::size_t k = 0; paper.terms && k < paper.terms->size(); ++k) {
    const GivenTerm& term = (*paper.terms)[k];
    const auto id = drops_keywords && term.id.empty() ? spellings_->id_in_vocabulary(term.name)
                                                      : spellings_->id_of(term.name, term.id);
    id != 0 ? row.spellings.push_back(id) : void(++keywords_dropped_);
  }
  for (const auto& [subject, relation, object] : paper.statements)
    row.statements.push_back({relation, {row.spellings[subject], row.spellings[object]}});
  sort_unique(row.spellings);
  return row;
}

/// A record without an id is known by its content, so that reading its file again adds nothing. Without a
/// title either, equal records in one file are different papers, and are numbered.
std::string RecordWriter::key_of(const Paper& paper, IdScheme scheme, const Row& row) {
  if (paper.stated_in) return stated_key(stated_content(paper, row), *paper.stated_in);
  if (scheme == IdScheme::kPmid) return paper.pmid;
  if (scheme == IdScheme::kDoi) return clean_doi(paper.id);
  if (scheme != IdScheme::kNone) return paper.id;
  if (!paper.pmid.empty() || !paper.doi.empty())
    return fmt::format("#{}-{}", paper.source, paper.pmid.empty() ? paper.doi : paper.pmid);
  std::uint64_t content =
      hash_text(fmt::format("{}\n{}\n{}", row.month.value_or(0), row.text.title, row.text.abstract));
  if (paper.terms) {
    for (const auto& term : *paper.terms) content += hash_text(term.name);
  }
  return fmt::format("#{:016x}-{}", content, title_hash(row.text.title, 0) != 0 ? 0 : repeats_[content]++);
}

bool RecordWriter::write(const Arrival& arrival, bool replaces) {
  const Row& row = arrival.row;
  const StoredText& text = row.text;
  const bool has_text = replaces || text != StoredText();
  const auto lean =
      settings_.is_lean ? StoredRecord::pack_lean(row.spellings, row.tags) : std::vector<std::byte>();
  const StoredRecord record{
      .id = arrival.id,
      .key = arrival.key,
      .scheme = arrival.scheme,
      .version = row.version,
      .pmid = row.pmid,
      .doi_hash = document_hash(arrival.key, text),
      .title_hash = row.month ? title_hash(text.title, year_of(*row.month)) : 0,
      .month = row.month,
      .retracted = row.retracted,
      .flags = (row.month_known ? StoredRecord::kMonthKnown : 0) |
               (arrival.has_terms ? StoredRecord::kHasTerms : 0) |
               (arrival.pmid_is_certain ? StoredRecord::kPmidIsCertain : 0) |
               (has_text ? StoredRecord::kHasText : 0) | (settings_.is_lean ? StoredRecord::kIsLean : 0),
      .spellings = settings_.is_lean ? std::span(lean) : std::as_bytes(std::span(row.spellings))};
  record.write(replaces ? replace_record_ : add_record_);
  if (database_->changes() == 0) return false;
  stretches_.add(record);
  if (has_text && settings_.is_lean) {
    texts_.blocks().write(arrival.id, text);
  } else if (has_text) {
    write_text_.run_sealed(arrival.id, text.doi, text.title, text.abstract, text.publication_types,
                           text.qualified_terms);
  }
  statements_.write(arrival.id, row.statements, replaces);
  return true;
}

void RecordWriter::add_to_stored(const Row& old, Row& row) {
  row.spellings.insert(row.spellings.end(), old.spellings.begin(), old.spellings.end());
  sort_unique(row.spellings);
  row.statements.insert(row.statements.end(), old.statements.begin(), old.statements.end());
  statements_.complete(row.statements, "", {});
}

void RecordWriter::keep_what_is_lacking(const Row& old, bool has_terms, Row& row) {
  if (!row.month || (old.month && !row.month_known && year_of(*old.month) == year_of(*row.month))) {
    row.month = old.month;
    row.month_known = old.month_known;
  }
  if (!has_terms) {
    row.spellings = old.spellings;
    row.text.qualified_terms = old.text.qualified_terms;
    row.statements = old.statements;
  }
  if (row.pmid == 0) row.pmid = old.pmid;
  if (row.text.publication_types.empty()) row.retracted = row.retracted || old.retracted;
  for (const auto field :
       {&StoredText::doi, &StoredText::title, &StoredText::abstract, &StoredText::publication_types}) {
    if ((row.text.*field).empty()) row.text.*field = old.text.*field;
  }
}

bool RecordWriter::set_apart(Arrival& arrival, const StoredRecord& stored, const Row& old) {
  Row& row = arrival.row;
  // One id with two PMIDs or two DOIs is a row number that two files happen to share. PubMed itself,
  // though, does correct a record's DOI.
  const bool other_pmid = row.pmid != 0 && old.pmid != 0 && row.pmid != old.pmid;
  const bool other_doi = !row.text.doi.empty() && !old.text.doi.empty() && row.text.doi != old.text.doi;
  if (other_pmid || (other_doi && !arrival.pmid_is_certain)) {
    arrival.key += key_ending(row);
    arrival.scheme = IdScheme::kOther;
    return true;
  }
  const bool is_keyed_by_doi = !row.text.doi.empty() && arrival.key.ends_with(row.text.doi) &&
                               (arrival.scheme == IdScheme::kDoi || arrival.scheme == IdScheme::kNone);
  // A vendor's own number may happen to be some other paper's PMID.
  const bool is_certain = (stored.flags & StoredRecord::kPmidIsCertain) != 0;
  const bool meets_guess = arrival.scheme == IdScheme::kPmid && arrival.pmid_is_certain != is_certain;
  if (!(is_keyed_by_doi || meets_guess) || !titles_differ(row.text.title, old.text.title)) return false;
  if (is_keyed_by_doi) {
    arrival.key += title_ending(row);
  } else if (is_certain) {
    row.pmid = 0;
    arrival.key += title_ending(row);
    arrival.scheme = IdScheme::kOther;
  } else {
    Arrival moved{arrival.key + title_ending(old),
                  IdScheme::kOther,
                  (stored.flags & StoredRecord::kHasTerms) != 0,
                  false,
                  false,
                  old,
                  stored.id};
    moved.row.pmid = 0;
    if (find_record_.with(moved.key).next()) moved.key += std::to_string(stored.id);
    find_record_.reset();
    write(moved, true);
  }
  return true;
}

RecordWriter::Outcome RecordWriter::hold_terms(Row& row, LaterTerms& held) {
  const auto is_stored = [&](const StoredStatement& each) {
    return std::ranges::binary_search(held.stated, hash_statement(each));
  };
  if (!row.statements.empty() && std::ranges::all_of(row.statements, is_stored)) return Outcome::kUnchanged;
  held_bytes_ += (row.spellings.size() * sizeof(row.spellings[0])) + row.text.qualified_terms.size() +
                 (row.statements.size() * sizeof(StoredStatement));
  held.spellings.insert(held.spellings.end(), row.spellings.begin(), row.spellings.end());
  held.statements.insert(held.statements.end(), row.statements.begin(), row.statements.end());
  if (!row.text.qualified_terms.empty()) held.qualified_terms.append("\n").append(row.text.qualified_terms);
  return Outcome::kUpdated;
}

void RecordWriter::add_later_terms() {
  std::vector<LaterTerms*> waiting;
  for (auto& [key, held] : begun_) {
    if (!held.spellings.empty()) waiting.push_back(&held);
  }
  std::ranges::sort(waiting, {}, &LaterTerms::record);
  Statement find(*database_, "SELECT * FROM records WHERE id = ?");
  for (LaterTerms* held : waiting) {
    const auto spellings = std::exchange(held->spellings, {});
    auto statements = std::exchange(held->statements, {});
    if (!find.with(held->record).next()) continue;
    const StoredRecord stored = StoredRecord::from(find, *database_);
    Arrival whole{std::string(stored.key),
                  stored.scheme,
                  true,
                  false,
                  (stored.flags & StoredRecord::kPmidIsCertain) != 0,
                  row_of(stored, texts_, statements_),
                  stored.id};
    find.reset();
    whole.row.spellings.insert(whole.row.spellings.end(), spellings.begin(), spellings.end());
    sort_unique(whole.row.spellings);
    std::string& qualified = whole.row.text.qualified_terms;
    qualified += std::exchange(held->qualified_terms, {});
    if (qualified.starts_with('\n')) qualified.erase(0, 1);
    std::ranges::move(statements, std::back_inserter(whole.row.statements));
    statements_.complete(whole.row.statements, qualified, whole.row.spellings);
    remove_tags_.run(whole.key);
    write(whole, true);
  }
  held_bytes_ = 0;
}

RecordWriter::Outcome RecordWriter::put(Arrival& arrival) {
  constexpr std::size_t kMostHeldBytes = std::size_t{16} << 20U;
  if (held_bytes_ > kMostHeldBytes) add_later_terms();
  Row& row = arrival.row;
  statements_.complete(row.statements, row.text.qualified_terms, row.spellings);
  statements_met_ += row.statements.size();
  // Rows of statements and edges have no id by which a later file could mean to correct them.
  const bool only_adds = source_in_key(arrival.key) ||
                         (arrival.key.starts_with('#') && row.text == StoredText() && row.pmid == 0);
  const bool may_continue = arrival.terms_partial || source_in_key(arrival.key);
  const std::uint64_t fields = may_continue ? hash_without_terms(row) : 0;
  while (true) {
    const std::uint64_t key = may_continue ? hash_text(arrival.key) : 0;
    const auto begun = may_continue ? begun_.find(key) : begun_.end();
    if (begun != begun_.end() && begun->second.fields == fields) {
      arrival.id = begun->second.record;
      return hold_terms(row, begun->second);
    }
    arrival.id = next_id_;
    if (write(arrival, false)) {
      ++next_id_;
      if (arrival.terms_partial) begun_[key] = {arrival.id, fields};
      return Outcome::kAdded;
    }
    if (!find_record_.with(arrival.key).next())
      database_->fail_damaged("a record is in the index but not in the table");
    const StoredRecord stored = StoredRecord::from(find_record_, *database_);
    const Row old = row_of(stored, texts_, statements_);
    find_record_.reset();
    arrival.id = stored.id;
    if (set_apart(arrival, stored, old)) continue;
    if (row.version < old.version) {
      row = old;
      return Outcome::kUnchanged;
    }
    Outcome if_same = Outcome::kUnchanged;
    if (begun != begun_.end()) {
      if_same = hold_terms(row, begun->second);
      begun->second.fields = fields;
      arrival.has_terms = false;
    } else if (may_continue) {
      // Most papers' statements lie together, so one is remembered only once it is met again.
      LaterTerms& held = begun_[key] = {arrival.id, fields};
      if (only_adds) std::ranges::transform(old.statements, std::back_inserter(held.stated), hash_statement);
      std::ranges::sort(held.stated);
    }
    const bool keeps_title = row.text.title.empty() || row.text.title == old.text.title;
    if (!arrival.had_abstract && keeps_title && !old.tags.empty()) row.tags = old.tags;
    keep_what_is_lacking(old, arrival.has_terms, row);
    // An export from before the retraction may be read after it.
    row.retracted = row.retracted || (old.retracted && arrival.pmid_is_certain && row.version == old.version);
    if (only_adds && !(old.statements.empty() && row.statements.empty())) add_to_stored(old, row);
    if (row == old) return if_same;

    const bool same_paper = arrival.pmid_is_certain || old.text.title.empty() ||
                            words_of(old.text.title) == words_of(row.text.title);
    arrival.has_terms = arrival.has_terms || (stored.flags & StoredRecord::kHasTerms) != 0;
    arrival.pmid_is_certain = arrival.pmid_is_certain || (stored.flags & StoredRecord::kPmidIsCertain) != 0;
    remove_tags_.run(arrival.key);
    write(arrival, true);
    return same_paper ? Outcome::kUpdated : Outcome::kUpdatedWithOtherTitle;
  }
}

RecordWriter::Outcome RecordWriter::put(const Paper& paper, std::vector<std::uint32_t> tags) {
  Arrival arrival{"",
                  paper.source.empty() ? scheme_of(paper.id) : IdScheme::kNone,
                  paper.terms.has_value(),
                  paper.terms_partial,
                  paper.pmid_is_certain,
                  row_of(paper)};
  // A number that is too long for a PMID is an id like any other.
  if (arrival.scheme == IdScheme::kPmid && paper.pmid.empty()) arrival.scheme = IdScheme::kOther;
  arrival.key = key_of(paper, arrival.scheme, arrival.row);
  if (settings_.is_lean) {
    arrival.had_abstract = !std::exchange(arrival.row.text.abstract, {}).empty();
    arrival.row.tags = std::move(tags);
  }
  const Outcome outcome = put(arrival);
  last_row_ = arrival.id;
  return outcome;
}

RecordWriter::Outcome RecordWriter::put(const StoredRecord& record, Row row,
                                        const std::vector<std::uint32_t>* tags) {
  // The tags hold as long as the text and the headings that support them stay the same.
  const auto tagged_parts = [](const Row& each) {
    return std::pair(hash_text(each.text.title, hash_text(each.text.abstract)), each.spellings);
  };
  const auto before = tags != nullptr ? std::optional(tagged_parts(row)) : std::nullopt;
  Arrival arrival{std::string(record.key),
                  record.scheme,
                  (record.flags & StoredRecord::kHasTerms) != 0,
                  false,
                  (record.flags & StoredRecord::kPmidIsCertain) != 0,
                  std::move(row)};
  arrival.had_abstract = !arrival.row.tags.empty();
  // Its own id may be free here, or be that of the same paper.
  if (const auto ending = record.scheme == IdScheme::kOther ? key_ending(arrival.row) : "";
      !ending.empty() && record.key.ends_with(ending)) {
    arrival.key.resize(arrival.key.size() - ending.size());
    arrival.scheme = arrival.key.starts_with('#') ? IdScheme::kNone : scheme_of(arrival.key);
  }
  if (record.scheme != IdScheme::kOther && record.key.find(' ') != kNotFound &&
      arrival.key.ends_with(title_ending(arrival.row)))
    arrival.key.resize(arrival.key.size() - title_ending(arrival.row).size());
  const Outcome outcome = put(arrival);
  if (before && *before == tagged_parts(arrival.row))
    write_tags_.run_sealed(arrival.id, std::as_bytes(std::span(*tags)));
  return outcome;
}

std::size_t RecordWriter::remove(const std::string& pmid, int version) {
  add_deletion_.run_sealed(pmid, version);
  if (find_record_.with(pmid).next()) stretches_.add(StoredRecord::from(find_record_, *database_));
  find_record_.reset();
  remove_tags_.run(pmid);
  remove_text_.run(pmid, version);
  remove_record_.run(pmid, version);
  return database_->changes();
}

void RecordWriter::add_file(const std::string& name, std::size_t records, bool years_estimated) {
  Statement(*database_, "INSERT INTO files (name, records, years_estimated) VALUES (?, ?, ?)")
      .run(name, records, years_estimated);
}

void RecordWriter::finish() {
  add_later_terms();
  if (settings_.is_lean) texts_.blocks().flush();
  stretches_.save(*database_);
  store_->set_tags_current(false);
  spellings_->committed();
}

}  // namespace forelink
