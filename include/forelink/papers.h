#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "forelink/context.h"

namespace forelink {

/// A paper with more terms than this is kept, but makes no links.
inline constexpr std::size_t kDefaultMaxTerms = 200;

enum class TermsFrom : std::uint8_t {
  /// The record's own terms, each exactly as spelled.
  kGiven,
  /// Terms found in the title and abstract. This version has no tagger, and refuses it.
  kText,
  /// Every source of terms, with synonyms and letter case resolved.
  kBoth,
};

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
};

struct IngestOptions {
  /// Files and folders; "-" is standard input.
  std::vector<std::filesystem::path> inputs;
  std::vector<std::filesystem::path> vocabularies;
  /// These two hold for the whole study, which remembers them.
  std::optional<TermsFrom> terms_from;
  std::optional<std::size_t> max_terms;
  ReadOptions read;
};

/// What one ingest did with the records of its files.
struct IngestSummary {
  std::size_t files = 0;
  /// Files in a folder that hold no papers.
  std::size_t files_skipped = 0;
  std::size_t vocabulary_entries = 0;
  /// The sum of `added`, `updated` and `unchanged`.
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
  /// One for each term; empty where no id is known.
  std::vector<std::string> term_ids;
  /// Why ingest would not use the record; empty if it would.
  std::string left_out;
};

/// Calls `visit` for every record of the inputs, in order and before any merging. Stores nothing.
void read_papers(const Context& context, const IngestOptions& options,
                 const std::function<void(const PaperRecord&)>& visit);

}  // namespace forelink
