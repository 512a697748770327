#include "follow/all_of_pubmed.h"

#include <fmt/format.h>

#include <atomic>
#include <future>

#include "base/environment.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/progress.h"
#include "base/safe_file.h"
#include "base/text.h"
#include "fetch/distribution.h"
#include "fetch/pubmed.h"
#include "ingest/file_ingest.h"
#include "ingest/ingest.h"
#include "study/long_write.h"
#include "study/notes.h"
#include "study/pubmed_files.h"

namespace forelink {
namespace {

namespace fs = std::filesystem;

/// The study takes about so many bytes for each byte of the baseline's files, and its cache so many more.
constexpr double kStudyPerByte = 0.2;
constexpr double kCachePerByte = 0.06;
/// A file whose size the listing does not give is taken to be as large as a usual one.
constexpr std::uint64_t kUsualFileBytes = 35'000'000;

std::uint64_t bytes_of(const PubmedFile& file) {
  return file.bytes > 0 ? file.bytes : kUsualFileBytes;
}

std::string address_for(const Store& store, const PubmedOptions& options) {
  const std::string remembered = pubmed_address(store);
  return setting(options.base_url, "FORELINK_PUBMED_URL",
                 remembered.empty() ? "https://ftp.ncbi.nlm.nih.gov/pubmed/" : remembered);
}

void require_disk(const Store& store, std::span<const PubmedFile> all, std::span<const PubmedFile> pending) {
  double baseline = 0;
  for (const PubmedFile& file : all) baseline += file.is_baseline ? static_cast<double>(bytes_of(file)) : 0;
  // Two files are on the disk at a time, and one's records pass through the study's log.
  const double passing = 4 * static_cast<double>(bytes_of(std::ranges::max(pending, {}, bytes_of)));
  const double missing = std::max(0.0, (kStudyPerByte * baseline) - static_cast<double>(store.bytes()));
  const auto needed = static_cast<std::uint64_t>(
      passing + (pending[0].is_baseline ? missing * (1 + (kCachePerByte / kStudyPerByte)) : 0));
  std::error_code unknown;
  const auto available = fs::space(store.path(), unknown).available;
  if (unknown || needed <= available) return;
  throw Error(fmt::format(
      "{} needs about {} more of its disk, which has {} free. Make room, or put the study on another disk.",
      store.name(), format_memory(needed), format_memory(available)));
}

/// Gives the study the newest MeSH, once for each baseline.
void renew_mesh(const Context& context, const Store& store, const std::string& year, int retries) {
  if (read_note(store, "mesh_for") == year) return;
  IngestOptions options;
  options.vocabularies = {fetch_mesh(context, {"", {}, retries})};
  options.is_lean = true;
  const TermSources sources(context, options);
  StoredVocabulary vocabulary(store);
  Transaction transaction(store.database(), Transaction::Mode::kWrite);
  prepare_lean(store, sources, vocabulary);
  save_note(store, "mesh_for", year);
  transaction.commit();
}

/// Downloads each file while the one before it is read. They lie in a folder beside the study until then.
class FileSupply {
 public:
  FileSupply(const Context& context, const Store& store, const PubmedOptions& options)
      : context_(&context),
        folder_(store.path().string() + ".files"),
        server_(own_context_, address_for(store, options), options.retries) {
    own_context_.cancelled = [this] { return is_stopping_.load(); };
    remove_folder();
    make_folder(folder_);
  }
  FileSupply(const FileSupply&) = delete;
  FileSupply& operator=(const FileSupply&) = delete;
  ~FileSupply() {
    is_stopping_ = true;
    if (next_.valid()) next_.wait();
    remove_folder();
  }

  /// Waits for the first of the files, and starts on the second.
  fs::path take(std::span<const PubmedFile> files) {
    if (!next_.valid()) start(files[0]);
    while (next_.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready)
      throw_if_cancelled(*context_);
    next_.get();
    if (files.size() > 1) start(files[1]);
    return folder_ / files[0].name;
  }

 private:
  void start(const PubmedFile& file) {
    next_ = std::async(std::launch::async, [this, file] { server_.download(file, folder_ / file.name); });
  }
  void remove_folder() const {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  const Context* context_;
  /// The caller's callbacks belong to its own thread.
  Context own_context_;
  fs::path folder_;
  Distribution server_;
  std::atomic<bool> is_stopping_ = false;
  std::future<void> next_;
};

/// Stores a file, with its name and its PMIDs.
class PubmedIngest : public FileIngest {
 public:
  PubmedIngest(const Context& context, const Store& store, PaperWriters& writers, FileBatch& batch)
      : FileIngest(context, store, writers, batch), store_(&store) {}

  void paper(const Paper& paper) override {
    if (const auto pmid = parse_whole(paper.pmid)) pmids_.push_back(static_cast<std::uint32_t>(*pmid));
    FileIngest::paper(paper);
  }
  void finish(const FileReport& report) override {
    FileReport named = report;
    named.name = fs::path(report.name).filename().string();
    add_pubmed_file(*store_, named.name, std::move(pmids_));
    FileIngest::finish(named);
  }

 private:
  const Store* store_;
  std::vector<std::uint32_t> pmids_;
};

/// The last daily files of a year may have gone before the study read their deletions.
std::size_t drop_what_baseline_lacks(const Store& store, const std::string& year, SpellingWriter& spellings) {
  const auto names = read_pubmed_files(store);
  if (names.empty() || *names.begin() >= year) return 0;
  Transaction transaction(store.database(), Transaction::Mode::kWrite);
  RecordWriter writer(store, spellings);
  std::size_t deleted = 0;
  for (const auto pmid : retire_pubmed_files(store, year))
    deleted += writer.remove(std::to_string(pmid), INT32_MAX);
  writer.finish();
  transaction.commit();
  return deleted;
}

}  // namespace

void begin_pubmed(const Store& store, const PubmedOptions& options) {
  if (store.path().empty()) throw UsageError("all of PubMed needs a study with a file. Name one.");
  if (store.has_files() && !store.settings().is_lean)
    throw Error(message("{} is not lean, and so cannot hold all of PubMed. Name a new study.", store.name()));
  follow_pubmed(store, address_for(store, options));
}

IngestSummary catch_up_with_pubmed(const Context& context, const Store& store, const PubmedOptions& options) {
  const auto all = Distribution(context, address_for(store, options), options.retries).list();
  const std::string year = all[0].year();
  const auto done = read_pubmed_files(store);
  if (!done.empty() && PubmedFile{*done.rbegin()}.year() > year) {
    throw Error(
        fmt::format("{} has {} already, which is newer than the baseline at {}. Check the base address.",
                    store.name(), *done.rbegin(), address_for(store, options)));
  }
  // A file may revise any earlier one, so all that follow a missing one are read again.
  std::span pending(
      std::ranges::find_if(all, [&](const PubmedFile& file) { return !done.contains(file.name); }),
      all.end());
  if (!pending.empty()) require_disk(store, all, pending);
  renew_mesh(context, store, year, options.retries);

  std::uint64_t bytes = 0;
  for (const PubmedFile& file : pending) bytes += bytes_of(file);
  if (!pending.empty())
    context.note(fmt::format("PubMed has {} to read, about {}.", counted(pending.size(), "file"),
                             format_memory(bytes)));
  IngestSummary summary;
  if (!pending.empty() || *done.begin() < year) {
    const LongWrite writing(store.database(), UINT64_MAX);
    Context without_steps = context;
    without_steps.on_progress = nullptr;
    StoredVocabulary vocabulary(store);
    PaperWriters writers(without_steps, store, vocabulary);
    FileSupply supply(context, store, options);
    Progress progress(context, "Reading PubMed", bytes);
    const std::size_t files = pending.size();
    for (; !pending.empty(); pending = pending.subspan(1)) {
      if (!pending[0].is_baseline)
        summary.deleted += drop_what_baseline_lacks(store, year, writers.spellings);
      const fs::path path = supply.take(pending);
      FileBatch batch(store.database(), summary);
      scan_files(without_steps, {{path, fs::file_size(path)}}, {},
                 [&] { return std::make_unique<PubmedIngest>(without_steps, store, writers, batch); });
      batch.commit();
      fs::remove(path);
      progress.advance(bytes_of(pending[0]));
      if (summary.files % 100 == 0)
        context.note(fmt::format("Read {} of {}.", summary.files, counted(files, "file")));
    }
    summary.deleted += drop_what_baseline_lacks(store, year, writers.spellings);
  }
  set_day_of_pubmed(store, current_day());
  return summary;
}

}  // namespace forelink
