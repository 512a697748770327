#include "ingest/file_scan.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "base/message.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/text.h"
#include "read/documents.h"
#include "read/formats.h"
#include "read/read_ahead.h"
#include "read/statements.h"

namespace forelink {
namespace {

constexpr std::string_view kUndated = "no usable year, which no forecast uses";
constexpr std::string_view kDatedElsewhere =
    "no date, which are used only if another input dates the same PMIDs";
constexpr std::size_t kProblemsShown = 5;
constexpr std::size_t kRecordsPerReport = 256;
constexpr std::size_t kLeastBytesToReadAhead = 32'768;

class FileScan : public PaperSink {
 public:
  FileScan(const Context& context, const Document& document, const ReadOptions& options,
           FileConsumer& consumer, std::function<void(std::uint64_t)> report_position,
           std::set<std::string, std::less<>>& notes)
      : context_(&context),
        options_(&options),
        consumer_(&consumer),
        report_position_(std::move(report_position)),
        notes_(&notes),
        is_small_(document.bytes > 0 && document.bytes < kLeastBytesToReadAhead),
        text_(document.open(), document.is_sheet ? "UTF-8" : options.encoding) {
    report_.name = text_.name();
  }

  void run() {
    if (consumer_->read_other_format(text_)) return;
    const auto read = [this](PaperSink& sink) { read_any_format(text_, *options_, sink); };
    worker_count(*context_) > 1 && !is_small_ ? read_ahead(read, *this) : read(*this);
    if (report_.broken > report_.records) {
      throw Error(fmt::format(
          "{}: {} of {} cannot be read, the first on {}. Mend the file, or export it again.", report_.name,
          grouped(report_.broken), counted(report_.broken + report_.records, "record"), problems_[0]));
    }
    if (report_.records + report_.deletions == 0) {
      throw WrongFormat(
          fmt::format("{} holds no records. Check the search or export that made it.", report_.name));
    }
    consumer_->finish(report_);
    warn_of_repairs();
  }

  void paper(const Paper& paper) override {
    if (++report_.records % kRecordsPerReport == 0) report_position_(text_.position());
    for (const auto& [doubt, value] : paper.doubts) note_doubt(doubt, paper.line, value);
    report_.placeholders += paper.placeholders;
    const LeftOut reason = left_out(paper);
    if (options_->needs_dates && paper.may_lack_date && reason == LeftOut::kNoDate) {
      note_doubt(kDatedElsewhere, paper.line, "");
    } else if (options_->needs_dates && (reason == LeftOut::kNoDate || reason == LeftOut::kUnreadableDate ||
                                         reason == LeftOut::kFutureDate)) {
      ++report_.undated;
      note_doubt(kUndated, paper.line, paper.date ? std::to_string(paper.date->year) : paper.unreadable_date);
      report_.first_undated = doubts_[kUndated].first;
    }
    consumer_->paper(paper);
  }

  void deletion(const std::string& pmid, int version) override {
    ++report_.deletions;
    consumer_->deletion(pmid, version);
  }

  void broken(std::size_t line, std::string_view problem) override {
    if (options_->strict)
      text_.fail(line, message("{}. Mend it, or leave out <strict> to skip it.", problem));
    if (++report_.broken <= kProblemsShown) problems_.push_back(fmt::format("line {}: {}", line, problem));
  }

  void warning(const Message& text) override { context_->warn(message("{} {}", report_.name, text)); }
  /// Files that are alike get one note between them.
  void note(std::string_view text) override {
    if (notes_->emplace(text).second) context_->note(fmt::format("{}: {}", report_.name, text));
  }
  void years_are_estimates() override { report_.years_estimated = true; }

 private:
  struct Doubts {
    std::size_t count = 0;
    std::string first;
  };

  void note_doubt(std::string_view doubt, std::size_t line, const std::string& value) {
    Doubts& doubts = doubts_[doubt];
    if (doubts.count++ == 0)
      doubts.first = fmt::format("line {} has {}", line, value.empty() ? "none" : "'" + value + "'");
  }

  void warn_of_repairs() {
    for (const auto& [doubt, doubts] : doubts_) {
      warning(fmt::format("has {} with {} ({}).", counted(doubts.count, "record"), doubt, doubts.first));
    }
    for (const auto& problem : problems_)
      context_->warn(fmt::format("{}, {}. Skipped.", report_.name, problem));
    if (report_.broken > problems_.size())
      warning(fmt::format("has {} in all.", counted(report_.broken, "broken record")));
    if (const auto controls = text_.decoder().controls(); controls > 0) {
      warning(fmt::format("has {}, read as spaces.", counted(controls, "control character")));
    }
    if (report_.placeholders > 0) {
      context_->note(fmt::format("{}: dropped {}, such as N/A, from the terms.", report_.name,
                                 counted(report_.placeholders, "placeholder")));
    }
    const std::string& encoding = text_.decoder().other_encoding();
    if (!encoding.empty()) {
      context_->note(
          message("{} is not UTF-8: read as {}.{}", report_.name, encoding,
                  options_->encoding.empty() ? message(" If that is wrong, name its <encoding>.") : ""));
    }
    if (const auto count = text_.decoder().undecodable(); count > 0) {
      warning(
          message("has {} that {} does not have, read as \uFFFD. If it is in another encoding, name that "
                  "with <encoding>.",
                  counted(count, "character"), encoding.empty() ? "UTF-8" : encoding));
    }
  }

  const Context* context_;
  const ReadOptions* options_;
  FileConsumer* consumer_;
  std::function<void(std::uint64_t)> report_position_;
  std::set<std::string, std::less<>>* notes_;
  bool is_small_;
  TextStream text_;
  FileReport report_;
  std::vector<std::string> problems_;
  std::map<std::string_view, Doubts> doubts_;
};

[[noreturn]] void fail_without_papers(const std::filesystem::path& path) {
  throw Error(fmt::format("no file in {} holds papers. Give one of: {}.", path.string(),
                          join(readable_formats(), ", ")));
}

}  // namespace

PaperRecord record_of(const Paper& paper) {
  PaperRecord record;
  record.id = paper.id;
  record.pmid = paper.pmid;
  record.doi = paper.doi;
  if (paper.date) record.year = paper.date->year;
  if (paper.date && paper.date->month != 0) record.month = paper.date->month;
  record.title = paper.title;
  record.abstract = paper.abstract;
  record.left_out = describe(left_out(paper));
  record.statements = statements_of_qualifiers(paper.qualified_terms);
  for (std::size_t k = 0; paper.terms && k < paper.statements.size(); ++k) {
    const auto& [subject, relation, object] = paper.statements[k];
    record.statements.push_back({(*paper.terms)[subject].name, relation, (*paper.terms)[object].name});
  }
  return record;
}

void check_options(const IngestOptions& options) {
  if (options.max_terms && *options.max_terms < 2) {
    throw UsageError(message("<max-terms> must be 2 or more, since a link takes two terms."));
  }
}

std::size_t scan_files(const Context& context, const std::vector<InputFile>& files,
                       const ReadOptions& options,
                       const std::function<std::unique_ptr<FileConsumer>()>& make_consumer,
                       bool may_find_none) {
  std::uint64_t total = 0;
  for (const auto& file : files) total += file.bytes;
  Progress progress(context, "Reading papers", total);
  std::uint64_t done = 0;
  std::size_t skipped = 0;
  std::size_t read = 0;
  std::set<std::string, std::less<>> notes;
  const auto skip_if_no_papers = [&](bool may_skip, const std::function<void()>& scan) {
    try {
      scan();
    } catch (const WrongFormat& error) {
      if (!may_skip) throw;
      context.warn(message("skipped: {}", error.message()));
      ++skipped;
    }
  };
  for (const auto& file : files) {
    const std::size_t read_before = read;
    std::vector<Document> documents;
    skip_if_no_papers(file.in_folder, [&] { documents = documents_in(file.path); });
    double unpacked = 1;
    for (const Document& document : documents) unpacked += static_cast<double>(document.bytes);
    std::uint64_t passed = 0;
    const auto report = [&](std::uint64_t position) {
      const double share = std::min(1.0, static_cast<double>(passed + position) / unpacked);
      progress.reach(done + static_cast<std::uint64_t>(share * static_cast<double>(file.bytes)));
    };
    for (const Document& document : documents) {
      skip_if_no_papers(file.in_folder || documents.size() > 1, [&] {
        const auto consumer = make_consumer();
        FileScan(context, document, options, *consumer, report, notes).run();
        ++read;
      });
      passed += document.bytes;
    }
    if (read == read_before && !file.in_folder) fail_without_papers(file.path);
    progress.reach(done += file.bytes);
  }
  if (skipped > 0 && read == 0 && !may_find_none) fail_without_papers(files[0].path.parent_path());
  return skipped;
}

}  // namespace forelink
