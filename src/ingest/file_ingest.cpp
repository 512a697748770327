#include "ingest/file_ingest.h"

#include <functional>

#include "base/message.h"
#include "base/text.h"
#include "forelink/error.h"

namespace forelink {

PaperWriters::PaperWriters(const Context& context, const Store& store, StoredVocabulary& vocabulary)
    : spellings(store, vocabulary) {
  const StudySettings settings = store.settings();
  if (settings.is_lean && settings.terms_from != TermsFrom::kGiven)
    tagger.emplace(context, store, vocabulary, spellings);
}

FileIngest::FileIngest(const Context& context, const Store& store, PaperWriters& writers, FileBatch& batch)
    : context_(&context),
      transaction_(std::make_unique<Transaction>(store.database(), Transaction::Mode::kWrite)),
      writer_(store, writers.spellings),
      tagger_(writers.tagger ? &*writers.tagger : nullptr),
      batch_(&batch),
      summary_(batch.summary()) {
  if (tagger_ != nullptr) tagger_->begin(std::bind_front(&FileIngest::put, this));
}

void FileIngest::put(const Paper& paper, std::vector<std::uint32_t> tags) {
  const auto outcome = writer_.put(paper, std::move(tags));
  RecordWriter::count(outcome, summary_);
  if (outcome == RecordWriter::Outcome::kUpdatedWithOtherTitle && retitled_++ == 0)
    first_retitled_ = paper.line;
  const LeftOut reason = left_out(paper);
  if (reason != LeftOut::kNo) ++summary_.left_out[std::string(describe(reason))];
}

void FileIngest::paper(const Paper& paper) {
  tagger_ != nullptr ? tagger_->add(paper) : put(paper, {});
}

void FileIngest::deletion(const std::string& pmid, int version) {
  if (tagger_ != nullptr) tagger_->drain();
  summary_.deleted += writer_.remove(pmid, version);
}

void FileIngest::finish(const FileReport& report) {
  if (report.undated > 0 && report.undated == report.records) {
    throw Error(
        message("{}: no record has a usable year ({}). Write years with four digits, or name the right "
                "column with <year-column>.",
                report.name, report.first_undated));
  }
  if (tagger_ != nullptr) tagger_->drain();
  writer_.add_file(report.name, report.records, report.years_estimated);
  writer_.finish();
  ++summary_.files;
  summary_.statements += writer_.statements_met();
  summary_.keywords_dropped += writer_.keywords_dropped();
  summary_.broken += report.broken;
  summary_.placeholders += report.placeholders;
  batch_->add(std::move(transaction_), summary_);
  if (retitled_ > 0) {
    context_->warn(
        message("{}: {} replaced one with the same id and another title, the first on line {}. If the ids "
                "are only row numbers, start a new study with <id-column none>.",
                report.name, counted(retitled_, "record"), first_retitled_));
  }
}

}  // namespace forelink
