#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "forelink/context.h"
#include "forelink/shard.h"

namespace forelink {

/// A paper with more terms than this is kept, but makes no links.
inline constexpr std::size_t kDefaultMaxTerms = 200;

enum class TermsFrom : std::uint8_t {
  /// The record's own terms, each exactly as spelled.
  kGiven,
  /// Terms found in the title and abstract.
  kText,
  /// Every source of terms, with synonyms and letter case resolved.
  kBoth,
};

constexpr std::string_view name_of(TermsFrom source) {
  if (source == TermsFrom::kBoth) return "both";
  return source == TermsFrom::kGiven ? "given" : "text";
}

/// How paper files are read. Every field may stay empty.
struct ReadOptions {
  /// Columns of a table, or keys of JSON records, where the usual names do not find them.
  std::string id_column;
  std::string year_column;
  std::string title_column;
  std::string abstract_column;
  std::vector<std::string> terms_columns;
  /// What stands between the terms in one cell.
  std::optional<char> term_separator;
  /// Makes a broken record an error; otherwise it is skipped and counted.
  bool strict = false;
  /// False accepts files that have only text, as screening does.
  bool needs_dates = true;
  /// The encoding of the paper files, such as "GBK". By default it is told from their bytes.
  std::string encoding = {};
};

struct IngestOptions {
  /// Files and folders; "-" is standard input.
  std::vector<std::filesystem::path> inputs;
  std::vector<std::filesystem::path> vocabularies;
  /// Vocabularies whose terms are always tagged, and which leave the corpus's own dictionary in use.
  std::vector<std::filesystem::path> extra_terms;
  /// Files of terms and phrases to leave out, one on each line. They replace the study's stop list.
  std::vector<std::filesystem::path> stop_lists;
  /// These two hold for the whole study, which remembers them.
  std::optional<TermsFrom> terms_from;
  std::optional<std::size_t> max_terms;
  ReadOptions read;
  /// Reads only this part of the files, into a study of its own, for `Study::merge`.
  std::optional<Shard> shard = {};
  /// Fills in `IngestSummary::joins`, or `PaperRecord::join`.
  bool shows_joins = false;
  /// A caller that trains a model next needs no advice to do so.
  bool trains_next = false;
  /// Makes a new study lean: it keeps no abstracts, and so its tags stay as they were made. It needs a
  /// vocabulary.
  bool is_lean = false;
};

/// Two stored records that count as one paper.
struct JoinedRecords {
  /// A record is named by its own id, or else by its kind of file and its PMID or DOI.
  std::string record;
  std::string title;
  std::string same_as;
  std::string same_as_title;
  /// What they share: "PMID", "DOI", "trial number" or "title and year".
  std::string joined_by;
};

/// What one ingest did with the records of its files.
struct IngestSummary {
  std::size_t files = 0;
  /// Files in a folder that hold no papers.
  std::size_t files_skipped = 0;
  std::size_t vocabulary_entries = 0;
  /// records = added + updated + unchanged.
  std::size_t records = 0;
  std::size_t added = 0;
  std::size_t updated = 0;
  std::size_t unchanged = 0;
  /// Records that an update file removed.
  std::size_t deleted = 0;
  /// Records that could not be read, and are not among `records`.
  std::size_t broken = 0;
  /// Records that are stored but not used, by reason.
  std::map<std::string, std::size_t> left_out;
  /// Terms such as "N/A", which were dropped.
  std::size_t placeholders = 0;
  /// The stored models that no longer fit the papers up to their cut-offs.
  std::vector<std::string> stale_models = {};
  /// Every join in the study, if they were asked for.
  std::optional<std::vector<JoinedRecords>> joins = {};
  /// The statements that the records hold, whether new or not.
  std::size_t statements = 0;
  /// The keywords that a lean study dropped, since its vocabulary lacks them.
  std::size_t keywords_dropped = 0;
};

/// A place where a title or an abstract names a term.
struct TermMention {
  /// This is an index into the record's `terms`.
  std::size_t term = 0;
  bool in_title = false;
  /// The range [start, end) counts code points of the title or abstract, from 0.
  std::size_t start = 0;
  std::size_t end = 0;
  std::string text;
};

/// How a record belongs to the same paper as another record of the inputs.
struct RecordJoin {
  /// The other record's place among the inputs, from 1. It is zero for a paper's first record.
  std::size_t same_as = 0;
  /// What they share: "id", "content", "PMID", "DOI" or "title and year".
  std::string joined_by;
};

/// A statement, with its terms as the record spells them.
struct RecordStatement {
  std::string subject;
  std::string relation;
  std::string object;
};

/// One record as ingest would read it.
struct PaperRecord {
  std::string id;
  std::string pmid;
  std::string doi;
  std::optional<int> year;
  std::optional<int> month;
  std::string title;
  std::string abstract;
  std::vector<std::string> terms;
  /// These match `terms`, and are empty where no id is known.
  std::vector<std::string> term_ids;
  std::vector<TermMention> mentions;
  /// Why ingest would not use the record; empty if it would.
  std::string left_out;
  /// Every record has this if joins were asked for.
  std::optional<RecordJoin> join = {};
  std::vector<RecordStatement> statements = {};
};

/// Calls `visit` for every record of the inputs, in order and before any merging. Stores nothing.
void read_papers(const Context& context, const IngestOptions& options,
                 const std::function<void(const PaperRecord&)>& visit);

}  // namespace forelink
