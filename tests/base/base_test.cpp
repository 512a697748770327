#include <atomic>
#include <fstream>

#include "base/parallel.h"
#include "base/safe_file.h"
#include "base/text.h"
#include "support.h"

namespace forelink::test {
namespace {

using testing::ElementsAre;

TEST(Dates, CutoffsAndSpansReadBackAsWritten) {
  EXPECT_EQ(parse_cutoff("2007"), month_of(2007, 12));
  EXPECT_EQ(parse_cutoff("2020-06"), month_of(2020, 6));
  EXPECT_EQ(parse_span("5").months, 60);
  EXPECT_EQ(parse_span("24m"), parse_span("2y"));
  for (const auto* text : {"2007", "2020-06"}) EXPECT_EQ(format_cutoff(parse_cutoff(text)), text);
  for (const auto* text : {"5", "18m"}) EXPECT_EQ(format_span(parse_span(text)), text);
}

TEST(Dates, NonsenseIsAWrongCall) {
  for (const auto* text : {"", "07", "2020-13", "2020-", "2020-06-01", "soon"})
    EXPECT_THROW(parse_cutoff(text), UsageError);
  for (const auto* text : {"", "0", "-1", "m", "1.5", "3d"}) EXPECT_THROW(parse_span(text), UsageError);
}

TEST(Dates, AWindowBeginsAfterItsCutoff) {
  EXPECT_EQ(describe_window(month_of(2007), {60}), "2008-2012");
  EXPECT_EQ(describe_window(month_of(2007), {12}), "2008");
  EXPECT_EQ(describe_window(month_of(2020, 6), {6}), "2020-07 to 2020-12");
  EXPECT_EQ(describe_window(month_of(2020, 6), {1}), "2020-07");
}

TEST(Text, ReplacesEachMatchOnce) {
  EXPECT_EQ(replace_all("it's 'so'", "'", "''"), "it''s ''so''");
  EXPECT_EQ(replace_all("as it was", "", "x"), "as it was");
}

TEST(Text, TakesEmptyFieldsToo) {
  std::string_view text = "a,,b";
  for (const auto* field : {"a", "", "b", ""}) EXPECT_EQ(take_field(text, ','), field);
}

TEST(Text, WordsIgnoreCaseAndPunctuationInAnyScript) {
  EXPECT_THAT(words_of("TNF-Α and Sjögren’s, IL‑6"),
              ElementsAre("tnf", "α", "and", "sjögren", "s", "il", "6"));
  EXPECT_EQ(fold_case("Sjo\xCC\x88gren"), fold_case("SJÖGREN"));
  EXPECT_EQ(display_width("β-アミ"), 6U);
}

TEST(Text, NumbersReadWell) {
  EXPECT_EQ(counted(1, "paper"), "1 paper");
  EXPECT_EQ(counted(1002003, "paper"), "1,002,003 papers");
  EXPECT_EQ(percent(0.000768), "0.077%");
  EXPECT_EQ(percent(0.624), "62%");
  EXPECT_EQ(percent(0), "0%");
}

TEST(Parallel, RunsEachItemOnce) {
  std::vector<std::atomic<int>> runs(1001);
  parallel_blocks({.threads = 3}, runs.size(), 64, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (auto k = begin; k < end; ++k) ++runs[k];
  });
  EXPECT_TRUE(std::ranges::all_of(runs, [](const auto& count) { return count == 1; }));
}

TEST(Parallel, PassesOnFailuresAndCancellation) {
  const auto fail_once = [](std::size_t task, std::size_t) {
    if (task == 17) throw Error("task 17");
  };
  EXPECT_THAT([&] { parallel_for({.threads = 2}, 100, fail_once); }, fails_with("task 17"));
  EXPECT_THROW(parallel_for({.threads = 1, .cancelled = [] { return true; }}, 5, fail_once), Cancelled);
}

TEST(SafeFile, KeepsTheOldFileUntilItCommits) {
  const Folder folder;
  const auto path = folder.write("out.txt", "old");
  const auto content = [&] {
    return std::string(std::istreambuf_iterator<char>(std::ifstream(path).rdbuf()), {});
  };
  SafeFile(path).stream() << "abandoned";
  EXPECT_EQ(content(), "old");
  SafeFile file(path);
  file.stream() << "new";
  file.commit();
  EXPECT_EQ(content(), "new");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path.parent_path()), {}), 1);
}

}  // namespace
}  // namespace forelink::test
