#include "forelink/study.h"
#include "ingest/file_scan.h"
#include "messages.h"
#include "support.h"

namespace forelink::test {
namespace {

/// Logs each paper's id, and then its file's counts.
class LoggingConsumer : public FileConsumer {
 public:
  explicit LoggingConsumer(std::string& log) : log_(&log) {}

  void paper(const Paper& paper) override { *log_ += paper.id + " "; }
  void deletion(const std::string& /*pmid*/, int /*version*/) override {}
  void finish(const FileReport& report) override {
    *log_ +=
        "(" + std::to_string(report.broken) + " broken, " + std::to_string(report.undated) + " undated) ";
  }

 private:
  std::string* log_;
};

class IngestFiles : public testing::Test {
 protected:
  static std::string record(const std::string& id, const std::string& partner = "B") {
    return R"({"id": ")" + id + R"(", "year": 2000, "terms": ["A", ")" + partner + "\"]}\n";
  }

  std::size_t scan(const std::filesystem::path& path, const ReadOptions& options = {}) {
    return scan_files(context, list_inputs({path}, {}), options,
                      [&] { return std::make_unique<LoggingConsumer>(log); });
  }

  std::filesystem::path study_of(const std::string& name, const std::string& records,
                                 TermsFrom source = TermsFrom::kGiven) {
    Study::open_or_create(folder.path(name), context)
        .ingest({.inputs = {folder.write(name + ".jsonl", records)}, .terms_from = source});
    return folder.path(name);
  }

  std::string log;
  std::string warnings;
  Context context = collecting(warnings);
  Folder folder;
};

TEST_F(IngestFiles, AFolderIsReadInOrderAndWhatIsSkippedIsCounted) {
  (void)folder.write("b.jsonl", record("r3") + "{\"id\": \"r4\", \"terms\": [\"A\"]}\n");
  (void)folder.write("a.jsonl", record("r1") + "{broken\n" + record("r2"));
  (void)folder.write("notes.txt", "Remember to ask the librarian.\n");
  EXPECT_EQ(scan(folder.path("")), 1U);
  EXPECT_EQ(log, "r1 r2 (1 broken, 0 undated) r3 r4 (0 broken, 1 undated) ");
  EXPECT_TRUE(has_text(warnings, "a.jsonl, line 2"));
  EXPECT_TRUE(has_text(warnings, "notes.txt"));
}

TEST_F(IngestFiles, AFileThatFailsIsNeverFinished) {
  const auto one_broken = folder.write("one.jsonl", record("r1") + "{broken\n" + record("r2"));
  EXPECT_TRUE(has_text(error_of([&] { scan(one_broken, {.strict = true}); }), "leave out --strict"));
  const auto mostly_broken =
      folder.write("most.jsonl", record("r3") + "{broken\n{broken\n{broken\n" + record("r4"));
  EXPECT_TRUE(has_text(error_of([&] { scan(mostly_broken); }), "3 of 5 records cannot be read"));
  EXPECT_EQ(log, "r1 r3 r4 ");
}

TEST_F(IngestFiles, MergingCountsASharedPaperOnce) {
  Study study = Study::temporary(context);
  const IngestSummary summary = study.merge({study_of("first", record("r1") + record("r2", "C")),
                                             study_of("second", record("r2", "C") + record("r3", "D"))});
  EXPECT_EQ(summary.added, 3U);
  EXPECT_EQ(summary.unchanged, 1U);
  EXPECT_EQ(study.info().papers, 3U);
  EXPECT_EQ(study.info().links, 3U);
}

TEST_F(IngestFiles, MergingChecksEveryStudyBeforeItCopiesAny) {
  const auto given = study_of("given", record("r1"));
  const auto both = study_of("both", record("r2"), TermsFrom::kBoth);
  Study study = Study::temporary(context);
  EXPECT_TRUE(has_text(error_of([&] { study.merge({given, both}); }), "differ in --terms-from"));
  EXPECT_EQ(study.info().papers, 0U);
  EXPECT_TRUE(has_text(error_of([&] { Study::open(given).merge({given}); }), "merged into itself"));
}

}  // namespace
}  // namespace forelink::test
