#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "forelink/screen.h"
#include "forelink/study.h"

namespace forelink {

enum class Format : std::uint8_t { kTable, kTsv, kCsv, kJson, kRis, kGraphml };

/// Which papers of a screening are written.
enum class ScreenList : std::uint8_t { kUndecided, kScreened, kIncluded, kExcluded, kConflicts, kDuplicates };

/// Everything that an option can set. Each row of the table in table.cpp names one member.
struct Arguments {
  Context context;
  IngestOptions ingest;
  TrainOptions train;
  PredictOptions predict;
  ExplainOptions explain;
  PaperBacktestOptions backtest;
  ScreenOptions screen;
  FetchOptions fetch;
  ConceptOptions concepts;
  TrendOptions trends;
  /// `read_arguments` fills in its options of reading, fetching and the query, from the structs above.
  UpdateOptions update;

  // `read_arguments` copies these into the structs above.
  std::optional<std::vector<std::string>> terms;
  std::vector<std::string> new_terms;
  std::vector<std::string> descriptions;
  std::vector<std::string> related_terms;

  // The rest steer a front, and never reach the library.
  std::optional<std::string> study;
  /// The studies to merge, or the scored shards to predict from.
  std::vector<std::filesystem::path> parts;
  std::optional<std::filesystem::path> pairs_file;
  std::optional<std::filesystem::path> candidates_file;
  TermPair pair;
  std::vector<std::string> terms_to_merge;
  std::optional<std::string> spelling_to_split;
  std::optional<std::int64_t> decision_to_undo;
  bool lists_decisions = false;
  std::optional<Mark> mark;
  std::string note;
  bool takes_mark_back = false;
  bool lists_queries = false;
  std::optional<std::string> query_to_unfollow;
  std::optional<Shard> shard;
  std::filesystem::path example_folder = "forelink-example";
  std::string shell;
  bool paper_protocol = false;
  bool shows_groups = false;
  bool shows_trend_record = false;
  bool checks_pubmed = false;
  bool is_offline = false;
  bool fetches_mesh = false;
  bool fetches_pubmed = false;
  std::vector<std::filesystem::path> abstracts;
  std::optional<std::string> trials_query;
  /// Whether a model is trained on the window before, for the track record.
  bool predict_backtests = false;
  bool discover_backtests = true;
  std::size_t screen_top = SIZE_MAX;
  ScreenList screen_list = ScreenList::kUndecided;
  bool serves_screening = false;
  int port = 8741;
  std::uint64_t max_upload_mebibytes = 4096;
  /// Absent if neither --format nor the ending of --out gives one.
  std::optional<Format> format;
  std::optional<std::filesystem::path> out;
  std::optional<std::filesystem::path> report;
  std::optional<std::filesystem::path> feed;
  std::optional<std::filesystem::path> summary;
  std::optional<std::filesystem::path> prisma;
  bool quiet = false;
};

}  // namespace forelink
