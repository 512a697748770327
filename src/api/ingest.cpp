#include <fmt/format.h>

#include "api/file_scan.h"
#include "api/term_sources.h"
#include "base/text.h"
#include "forelink/study.h"
#include "study/record_writer.h"
#include "study/tags.h"

namespace forelink {
namespace {

/// Stores one file, and adds to the summary only if the whole file goes in.
class FileIngest : public FileConsumer {
 public:
  FileIngest(const Context& context, const Store& store, StoredVocabulary& vocabulary, IngestSummary& summary)
      : context_(&context), writer_(store, vocabulary), committed_(&summary), summary_(summary) {}

  void paper(const Paper& paper) override {
    const auto outcome = writer_.put(paper);
    ++summary_.records;
    summary_.added += outcome == RecordWriter::Outcome::kAdded ? 1 : 0;
    summary_.unchanged += outcome == RecordWriter::Outcome::kUnchanged ? 1 : 0;
    summary_.updated = summary_.records - summary_.added - summary_.unchanged;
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
    writer_.commit(report.name, report.records, report.years_estimated);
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

}  // namespace

IngestSummary Study::ingest(const IngestOptions& options) {
  check_options(options);
  auto not_papers = TermSources::paths(options);
  not_papers.insert(not_papers.end(), {store_->path(), store_->path().string() + "-journal"});
  const auto files = list_inputs(options.inputs, not_papers);
  const TermSources sources(context_, options);

  IngestSummary summary;
  summary.vocabulary_entries = sources.entries();
  StoredVocabulary vocabulary(*store_);
  // The vocabulary and the settings wait for the papers, so that a call whose first file fails changes
  // nothing.
  try {
    summary.files_skipped = scan_files(context_, files, options.read, [&] {
      return std::make_unique<FileIngest>(context_, *store_, vocabulary, summary);
    });
  } catch (const Error&) {
    if (summary.files == 0) throw;
    sources.add_to(*store_, vocabulary);
    context_.warn(
        fmt::format("{} keeps the {} read before the failure. Mend that and repeat the command: no paper "
                    "counts twice.",
                    store_->name(), counted(summary.files, "file")));
    throw;
  }
  sources.add_to(*store_, vocabulary);
  update_tags(context_, *store_, vocabulary);
  return summary;
}

}  // namespace forelink
