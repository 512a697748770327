#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <variant>

#include "forelink/fetch.h"
#include "forelink/screen.h"
#include "forelink/study.h"
#include "output/rows.h"
#include "server/server.h"

namespace forelink::cli {

enum class Command : std::uint8_t {
  kDiscover,
  kIngest,
  kTrain,
  kPredict,
  kBacktest,
  kInfo,
  kPapers,
  kScreen,
  kFetch,
  kExplain,
  kServe,
  kMerge,
  kExample,
  kCompletion
};

struct Arguments {
  Command command = Command::kInfo;
  std::optional<std::filesystem::path> study;
  IngestOptions ingest;
  /// The studies to merge, or the scored shards to predict from.
  std::vector<std::filesystem::path> parts;
  std::optional<Shard> shard;
  std::filesystem::path example_folder = "forelink-example";
  std::string shell;
  TrainOptions train;
  PredictOptions predict;
  std::optional<std::filesystem::path> pairs;
  std::optional<std::filesystem::path> candidates;
  TermPair pair;
  ExplainOptions explain;
  bool check_pubmed = false;
  /// Whether predict trains a model for its track record.
  bool backtests = false;
  server::ServeOptions serve;
  std::vector<std::string> descriptions;
  PaperBacktestOptions backtest;
  bool groups = false;
  bool paper_protocol = false;
  std::optional<std::filesystem::path> report;
  ScreenOptions screen;
  std::size_t screen_top = SIZE_MAX;
  std::optional<std::filesystem::path> summary;
  bool track_record = true;
  FetchOptions fetch;
  bool fetch_mesh = false;

  /// Absent if neither --format nor the ending of --out gives one.
  std::optional<Format> format;
  std::optional<std::filesystem::path> out;
  int threads = 0;
  std::size_t memory = 0;
  bool quiet = false;
};

/// Nothing if the call only asked for help, the version or a completion script, which are then printed.
/// Throws `UsageError`.
std::optional<Arguments> parse_arguments(int argc, char** argv);

}  // namespace forelink::cli
