#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "ingest/file_scan.h"
#include "ingest/lean_tagger.h"
#include "study/record_writer.h"

namespace forelink {

/// Lets small files share a commit, which waits for the disk. Each still goes in whole or not at all.
class FileBatch {
 public:
  FileBatch(const Database& database, IngestSummary& committed)
      : database_(&database), committed_(&committed), summary_(committed) {}

  /// This counts the files that wait for the commit too.
  [[nodiscard]] const IngestSummary& summary() const { return summary_; }

  /// Takes a file that has been written whole. The first file's transaction is the batch's, and those of the
  /// others lie inside it.
  void add(std::unique_ptr<Transaction> transaction, const IngestSummary& summary) {
    constexpr std::size_t kMostRecords = 10'000;
    if (open_) {
      transaction->commit();
    } else {
      open_ = std::move(transaction);
      started_ = std::chrono::steady_clock::now();
    }
    summary_ = summary;
    if (summary_.records - committed_->records >= kMostRecords ||
        std::chrono::steady_clock::now() - started_ >= std::chrono::seconds(1))
      commit();
  }

  void commit() {
    // A full disk may have rolled the batch back.
    const auto transaction = std::move(open_);
    if (!transaction || !database_->is_in_transaction()) return;
    transaction->commit();
    *committed_ = summary_;
  }

 private:
  const Database* database_;
  IngestSummary* committed_;
  IngestSummary summary_;
  std::unique_ptr<Transaction> open_;
  std::chrono::steady_clock::time_point started_;
};

/// What the files of one ingest share. Make it once the study's settings and vocabulary are as they will be
/// for a lean study's tags.
struct PaperWriters {
  PaperWriters(const Context& context, const Store& store, StoredVocabulary& vocabulary);

  SpellingWriter spellings;
  /// Only a lean study that looks for terms in text has one.
  std::optional<LeanTagger> tagger;
};

/// Stores one file, and adds to the batch only if the whole file goes in.
class FileIngest : public FileConsumer {
 public:
  FileIngest(const Context& context, const Store& store, PaperWriters& writers, FileBatch& batch);

  void paper(const Paper& paper) override;
  void deletion(const std::string& pmid, int version) override;
  void finish(const FileReport& report) override;

 private:
  void put(const Paper& paper, std::vector<std::uint32_t> tags);

  const Context* context_;
  std::unique_ptr<Transaction> transaction_;
  RecordWriter writer_;
  LeanTagger* tagger_;
  FileBatch* batch_;
  IngestSummary summary_;
  std::size_t retitled_ = 0;
  std::size_t first_retitled_ = 0;
};

}  // namespace forelink
