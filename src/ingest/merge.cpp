#include "ingest/ingest.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/privacy.h"
#include "base/progress.h"
#include "base/shard_roll.h"
#include "base/text.h"
#include "study/copy_study.h"
#include "study/long_write.h"
#include "study/tags.h"

namespace forelink {
namespace {

namespace fs = std::filesystem;

struct Part {
  fs::path path;
  std::optional<ShardMark> mark;
  StudySettings settings;
};

void check_shards(std::span<const Part> parts) {
  const auto first = std::ranges::find_if(parts, [](const Part& part) { return part.mark.has_value(); });
  if (first == parts.end()) return;
  ShardRoll roll;
  for (const auto& [path, mark, settings] : parts) {
    if (!mark || mark->job != first->mark->job) {
      throw Error(fmt::format(
          "{} is no shard of the same files as {}. Give every shard the same inputs, and merge other studies "
          "apart.",
          path.string(), first->path.string()));
    }
    if (!mark->is_finished) {
      throw Error(message("{} is unfinished. Run its ingest with <shard {}/{}> again.", path.string(),
                          mark->shard.number, mark->shard.count));
    }
    roll.call(path.string(), mark->shard);
  }
  roll.require_all();
}

[[noreturn]] void fail_settings(const std::string& study, const Part& other) {
  throw Error(message("{} and {} differ in <terms-from>, <max-terms> or <lean>. Ingest both with the same.",
                      study, other.path.string()));
}

/// Returns the studies in the order in which to copy them. The whole set is checked before any is copied.
std::vector<Part> list_parts(const fs::path& target, const std::vector<fs::path>& paths) {
  if (paths.empty()) throw UsageError("merge needs a study and then the studies to add to it.");
  std::vector<Part> parts;
  for (const auto& path : paths) {
    if (std::error_code ignored; path.empty() || fs::equivalent(path, target, ignored))
      throw UsageError(
          fmt::format("'{}' cannot be merged into itself. Name it once, and first.", path.string()));
    const Store store(path, Store::Mode::kOpen);
    parts.push_back({path, store.shard_mark(), store.settings()});
  }
  check_shards(parts);
  for (const Part& part : parts) {
    if (part.settings != parts[0].settings) fail_settings(parts[0].path.string(), part);
  }
  std::ranges::stable_sort(parts, {},
                           [](const Part& part) { return part.mark ? part.mark->shard.number : 0; });
  return parts;
}

}  // namespace

IngestSummary merge_studies(const Context& context, const Store& store, const std::vector<fs::path>& paths) {
  const auto parts = list_parts(store.path(), paths);
  if (store.shard_mark()) {
    throw UsageError(fmt::format(
        "{} is itself a shard. The study to merge into comes first, and the shards after it.", store.name()));
  }
  // Shards are an ingest into this study, and may change its settings as any other.
  if (!parts[0].mark && store.has_files() && store.settings() != parts[0].settings)
    fail_settings(store.name(), parts[0]);
  // A new study is about to hold the parts' notes.
  for (const Part& part : parts) {
    if (!store.has_files()) keep_as_private_as(part.path, store.path());
  }
  std::uint64_t bytes = store.bytes();
  for (const Part& part : parts) bytes += fs::file_size(part.path);
  const LongWrite writing(store.database(), bytes);
  IngestSummary summary;
  StudyCopier copier(store, summary);
  constexpr std::uint64_t kSteps = 1000;
  Progress progress(context, "Merging", parts.size() * kSteps);
  for (std::size_t k = 0; k < parts.size(); ++k) {
    copier.copy(Store(parts[k].path, Store::Mode::kOpen, context), [&](double done) {
      progress.reach((k * kSteps) + static_cast<std::uint64_t>(done * kSteps));
    });
  }
  StoredVocabulary vocabulary(store);
  update_tags(context, store, vocabulary);
  return summary;
}

}  // namespace forelink
