#include "forelink/study.h"

#include <fmt/format.h>

#include "support.h"

namespace forelink::test {
namespace {

std::string as_table(const Corpus& corpus) {
  std::string text = "year\tterms\n";
  for (std::size_t paper = 0; paper < corpus.months.size(); ++paper) {
    text += fmt::format("{}\t", year_of(corpus.months[paper]));
    for (const auto term : corpus.mentions.row(paper)) text += corpus.terms[term].name + "|";
    text += '\n';
  }
  return text;
}

TEST(Study, TheTrackRecordIsTheEarlierForecastCheckedAgainstTheLaterLinks) {
  const Folder folder;
  Study study = Study::temporary();
  study.ingest({.inputs = {folder.write("papers.tsv", as_table(random_corpus(300, 3000, 1)))}});
  study.train({{.seed = 3}, "walk", month_of(2008), Span{24}});
  std::vector<TermPair> pairs;
  for (const auto& each : study.predict({.top = 50}).hypotheses) pairs.push_back({each.term_a, each.term_b});

  study.train({{.seed = 3}, "walk", month_of(2010), Span{24}});
  const auto later = study.predict_pairs(*study.load({}), pairs).hypotheses;
  const TrackRecord record = study.track_record({.top = 50});
  EXPECT_EQ(record.until, month_of(2008));
  EXPECT_EQ(record.listed, 50U);
  EXPECT_EQ(record.came_true, std::ranges::count_if(later, [](const auto& each) {
              return each.note.starts_with("already linked");
            }));
  EXPECT_GT(record.came_true, 3 * 50 * record.base_rate);
}

TEST(Study, ACancelledStepLeavesNothing) {
  const Folder folder;
  const IngestOptions options{.inputs = {folder.write("papers.tsv", as_table(random_corpus(100, 3000, 1)))}};
  int polls_left = 5;
  Study study = Study::temporary({.cancelled = [&] { return polls_left-- == 0; }});
  EXPECT_THROW(study.ingest(options), Cancelled);
  EXPECT_EQ(study.info().papers, 0U);
  EXPECT_EQ(study.ingest(options).added, 3000U);
  polls_left = 100;
  EXPECT_THROW(study.train(), Cancelled);
  EXPECT_TRUE(study.info().models.empty());
}

}  // namespace
}  // namespace forelink::test
