#include "ingest/ingest.h"

#include <fmt/format.h>

#include "base/hash.h"
#include "base/shard_roll.h"
#include "base/text.h"
#include "forelink/error.h"
#include "ingest/file_scan.h"
#include "ingest/term_sources.h"
#include "study/record_writer.h"
#include "study/tags.h"

namespace forelink {
namespace {

/// Stores one file, and adds to the summary only if the whole file goes in.
class FileIngest : public FileConsumer {
 public:
  FileIngest(const Context& context, const Store& store, SpellingWriter& spellings, IngestSummary& summary)
      : context_(&context), writer_(store, spellings), committed_(&summary), summary_(summary) {}

  void paper(const Paper& paper) override {
    const auto outcome = writer_.put(paper);
    RecordWriter::count(outcome, summary_);
    if (outcome == RecordWriter::Outcome::kUpdatedWithOtherTitle && retitled_++ == 0)
      first_retitled_ = paper.line;

    const LeftOut reason = left_out(paper);
    if (reason != LeftOut::kNo) ++summary_.left_out[std::string(describe(reason))];
  }

  void deletion(const std::string& pmid, int version) override {
    summary_.deleted += writer_.remove(pmid, version);
  }

  void finish(const FileReport& report) override {
    if (report.undated > 0 && report.undated == report.records) {
      throw Error(
          fmt::format("{}: no record has a usable year ({}). Write years with four digits, or name the right "
                      "column with --year-column.",
                      report.name, report.first_undated));
    }
    writer_.add_file(report.name, report.records, report.years_estimated);
    writer_.commit();
    ++summary_.files;
    summary_.broken += report.broken;
    *committed_ = summary_;
    if (retitled_ > 0) {
      context_->warn(
          fmt::format("{}: {} replaced one with the same id and another title, the first on line {}. If the "
                      "ids are only row numbers, start a new study with --id-column none.",
                      report.name, counted(retitled_, "record"), first_retitled_));
    }
  }

 private:
  const Context* context_;
  RecordWriter writer_;
  IngestSummary* committed_;
  IngestSummary summary_;

  std::size_t retitled_ = 0;
  std::size_t first_retitled_ = 0;
};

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

}  // namespace

IngestSummary ingest_files(const Context& context, const Store& store, const IngestOptions& options) {
  check_options(options);
  auto not_papers = TermSources::paths(options);
  not_papers.insert(not_papers.end(), {store.path(), store.path().string() + "-journal"});
  auto files = list_inputs(options.inputs, not_papers);
  const TermSources sources(context, options);
  auto mark = options.shard ? std::optional(begin_shard(store, *options.shard, files)) : std::nullopt;

  IngestSummary summary;
  summary.vocabulary_entries = sources.entries();
  StoredVocabulary vocabulary(store);
  SpellingWriter spellings(store, vocabulary);
  // The vocabulary and the settings wait for the papers, so that a call whose first file fails changes
  // nothing.
  try {
    summary.files_skipped = scan_files(
        context, files, options.read,
        [&] { return std::make_unique<FileIngest>(context, store, spellings, summary); }, mark.has_value());
  } catch (const Error&) {
    if (summary.files == 0) throw;
    sources.add_to(store, vocabulary);
    context.warn(
        fmt::format("{} keeps the {} read before the failure. Mend that and repeat the command: no paper "
                    "counts twice.",
                    store.name(), counted(summary.files, "file")));
    throw;
  }
  sources.add_to(store, vocabulary);
  // A dictionary that is learned from the papers needs those of every shard.
  if (!mark || vocabulary_size(store) > 0) update_tags(context, store, vocabulary);
  if (mark) {
    mark->is_finished = true;
    store.save(*mark);
  }
  return summary;
}

}  // namespace forelink
