#include "ingest/ingest.h"

#include <fmt/format.h>

#include <chrono>

#include "base/hash.h"
#include "base/joining_thread.h"
#include "base/message.h"
#include "base/parallel.h"
#include "base/shard_roll.h"
#include "base/text.h"
#include "ingest/file_ingest.h"
#include "ingest/file_scan.h"
#include "ingest/term_sources.h"
#include "study/long_write.h"
#include "study/record_joins.h"
#include "study/record_writer.h"
#include "study/tags.h"
#include "terms/tagging/gene_index.h"
#include "terms/tagging/sense_model.h"

namespace forelink {
namespace {

/// Keeps only this shard's files, and marks the study as that shard, unfinished. A shard gets consecutive
/// files with about its share of the bytes, so that merging the shards keeps the files in order.
ShardMark begin_shard(const Store& store, Shard shard, std::vector<InputFile>& files) {
  check_shard(shard);
  ShardMark mark{shard};
  double total = 0;
  for (const InputFile& file : files) {
    if (file.path == "-")
      throw UsageError("standard input cannot be divided into shards. Name files or a folder.");
    mark.job = hash_text(file.path.filename().string(), mark.job + file.bytes);
    total += static_cast<double>(file.bytes) + 1;
  }
  const auto old = store.shard_mark();
  if (old ? old->job != mark.job || old->shard.number != shard.number || old->shard.count != shard.count
          : store.has_files()) {
    throw Error(
        fmt::format("{} holds other papers than those of shard {}/{}. Give each shard a new file of its own.",
                    store.name(), shard.number, shard.count));
  }
  std::vector<InputFile> own;
  double before = 0;
  for (InputFile& file : files) {
    const double size = static_cast<double>(file.bytes) + 1;
    const auto place =
        static_cast<std::size_t>((before + (size / 2)) / total * static_cast<double>(shard.count));
    if (place + 1 == shard.number) own.push_back(std::move(file));
    before += size;
  }
  files = std::move(own);
  store.save(mark);
  return mark;
}

/// A guess on the high side, since a file may be compressed and tagging may rewrite much of the study.
std::uint64_t bytes_to_write(const Store& store, const std::vector<InputFile>& files, std::size_t entries) {
  std::uint64_t bytes = store.bytes() + (1000 * entries);
  for (const InputFile& file : files) {
    std::error_code ignored;
    if (file.path == "-" || (file.bytes == 0 && !std::filesystem::is_regular_file(file.path, ignored)))
      return UINT64_MAX;
    bytes += 8 * file.bytes;
  }
  return bytes;
}

/// Reading leaves a core idle, which meanwhile indexes the bundled genes for the tagger.
JoiningThread prepare_genes(const Context& context, TermsFrom source) {
  if (source == TermsFrom::kGiven || worker_count(context) < 2) return {};
  return JoiningThread([] {
    try {
      GeneIndex::bundled();
      GeneNames::bundled().prepare();
      SenseModel::built_in();
    } catch (const std::bad_alloc&) {
      // The tagger tries again, and reports it.
      return;
    }
  });
}

}  // namespace

void prepare_lean(const Store& store, const TermSources& sources, StoredVocabulary& vocabulary) {
  store.migrate();
  Transaction transaction(store.database(), Transaction::Mode::kWrite);
  sources.add_to(store, vocabulary);
  if (vocabulary_size(store) == 0) {
    throw UsageError(
        message("a lean study needs a vocabulary, since it cannot read its abstracts again to learn one. "
                "Name one with <vocab>; [forelink fetch <mesh>] downloads MeSH."));
  }
  transaction.commit();
}

IngestSummary ingest_files(const Context& context, const Store& store, const IngestOptions& options) {
  check_options(options);
  auto not_papers = TermSources::paths(options);
  for (const auto* ending : {"", "-journal", "-wal", "-shm"})
    not_papers.emplace_back(store.path().string() + ending);
  auto files = list_inputs(options.inputs, not_papers);
  const TermSources sources(context, options);
  auto mark = options.shard ? std::optional(begin_shard(store, *options.shard, files)) : std::nullopt;

  // Nobody reads a shard meanwhile, and it often lies on a network disk. A new study has nothing to read at
  // first, and is written faster without the log.
  const std::uint64_t bytes = mark ? 0 : bytes_to_write(store, files, sources.entries());
  const auto log_from = std::chrono::steady_clock::now() +
                        std::chrono::seconds(store.has_files() || bytes == UINT64_MAX ? 0 : 3);
  std::optional<LongWrite> writing;
  const auto let_readers_in = [&] {
    if (!writing && !store.database().is_in_transaction() && std::chrono::steady_clock::now() >= log_from)
      writing.emplace(store.database(), bytes);
  };
  let_readers_in();
  const JoiningThread preparing =
      prepare_genes(context, options.terms_from.value_or(store.settings().terms_from));
  IngestSummary summary;
  summary.vocabulary_entries = sources.entries();
  StoredVocabulary vocabulary(store);
  const bool is_lean = options.is_lean || store.settings().is_lean;
  if (is_lean) prepare_lean(store, sources, vocabulary);
  const auto add_sources = [&] {
    if (!is_lean) sources.add_to(store, vocabulary);
  };
  PaperWriters writers(context, store, vocabulary);
  FileBatch batch(store.database(), summary);
  // Unless the study is lean, the vocabulary and the settings wait for the papers, so that a call whose first
  // file fails changes nothing.
  try {
    const std::size_t skipped = scan_files(
        context, files, options.read,
        [&] {
          let_readers_in();
          return std::make_unique<FileIngest>(context, store, writers, batch);
        },
        mark.has_value());
    batch.commit();
    summary.files_skipped = skipped;
  } catch (const Error&) {
    batch.commit();
    // The transaction of an update takes those files out again.
    if (summary.files == 0 || store.database().is_in_transaction()) throw;
    add_sources();
    context.warn(
        fmt::format("{} keeps the {} read before the failure. Mend that and repeat the command: no paper "
                    "counts twice.",
                    store.name(), counted(summary.files, "file")));
    throw;
  }
  add_sources();
  // A dictionary that is learned from the papers needs those of every shard.
  const bool may_wait = !options.trains_next && !files.empty() && TermSources::paths(options).empty();
  if (!mark || vocabulary_size(store) > 0)
    update_tags(context, store, vocabulary, may_wait ? Retagging::kMayWait : Retagging::kNow);
  if (options.shows_joins) summary.joins = list_joins(store);
  if (mark) {
    mark->is_finished = true;
    store.save(*mark);
  }
  return summary;
}

}  // namespace forelink
