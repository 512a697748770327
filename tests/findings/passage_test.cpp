#include "findings/passage.h"

#include "base/random.h"
#include "findings/reader.h"
#include "support.h"

namespace forelink::test {
namespace {

std::vector<std::string> sentences_in(std::string_view text) {
  const Passage passage(text);
  std::vector<std::string> sentences;
  for (const Sentence& each : passage.sentences) sentences.emplace_back(passage.text_of(each));
  return sentences;
}

TEST(Passage, CutsSentencesAndDropsTheirHeadings) {
  EXPECT_EQ(
      sentences_in("A title: on it\nRESULTS: The U.S. Food Agency agreed (3.5 vs. 4, Lee et al. 2001). "
                   "p53 rose in the U.S. We saw it.; It fell.The end"),
      (std::vector<std::string>{"A title: on it", "The U.S. Food Agency agreed (3.5 vs. 4, Lee et al. 2001).",
                                "p53 rose in the U.S.", "We saw it.", "It fell.", "The end"}));
}

TEST(Passage, CutsATextWithoutPeriodsIntoPieces) {
  std::string text = "Title\n";
  for (int k = 0; k < 1000; ++k) text += "word ";
  EXPECT_EQ(sentences_in(text).size(), 5);
}

TEST(Passage, ReadsStatisticsAsPapersWriteThem) {
  for (const auto& [text, cue] : {std::pair("P < 0.05", Cue::kSmallP),
                                  {"p=.003", Cue::kSmallP},
                                  {"p = 0\u00B7001", Cue::kSmallP},
                                  {"P-value \u2264 0,01", Cue::kSmallP},
                                  {"P = 3.2 \u00D7 10-8", Cue::kSmallP},
                                  {"P > 0.05", Cue::kLargeP},
                                  {"p = 0.21", Cue::kLargeP},
                                  {"P = NS", Cue::kLargeP},
                                  {"OR 0.8, 95% CI 0.6-1.2", Cue::kSpansNull},
                                  {"hazard ratios of 0.7 (95% CI, 0.5\u20130.9", Cue::kRatioBelow},
                                  {"RR 2, confidence interval [CI]: 1.1 to 3", Cue::kRatioAbove},
                                  {"difference 0.7, 95% CI 0.5 to 0.9", Cue::kIntervalAbove},
                                  {"95% CI \u22122.1 to \u22120.3", Cue::kIntervalBelow},
                                  {"95% CI -2, 3", Cue::kSpansNull}})
    EXPECT_EQ(words_in(text).back().cue, cue) << text;
}

TEST(Passage, KnowsTheFirstAndLastClassOfItsWordList) {
  EXPECT_EQ(words_in("increased")[0].cue, Cue::kUp);
  EXPECT_EQ(words_in("groups")[0].cue, Cue::kFiller);
}

TEST(Passage, AnyTextGivesWordsInOrderAndAFindingWithinIt) {
  const std::vector<std::string> pieces{"P",       "<",   "=",       "0.05", " ",      " ",      " ",
                                        "(",       ")",   "CI",      "-",    "-/-",    "1,000",  ".",
                                        ";",       ":",   "\n",      "Xa",   "Yb",     "group",  " A",
                                        "reduced", "not", "than",    "%",    "\u00B1", "\u03B2", "\u4E2D",
                                        "'s",      "vs",  "RESULTS", "up",   "e-",     "with",   "patients"};
  Random random(1);
  for (int round = 0; round < 1500; ++round) {
    std::string text;
    for (auto count = random.below(40); count > 0; --count) text += pieces[random.below(pieces.size())];
    const Passage passage(text);
    std::size_t last = 0;
    for (const Word& word : passage.words) {
      ASSERT_TRUE(last <= word.begin && word.begin <= word.end && word.end <= text.size()) << text;
      last = word.end;
    }
    const Finding finding = FindingReader::built_in().read(
        passage, {passage, free_text("Xa")}, {passage, free_text(pieces[random.below(pieces.size())])}, 1);
    ASSERT_TRUE(finding.confidence >= 0 && finding.confidence <= 1) << text;
    ASSERT_TRUE(!finding.sentence || *finding.sentence < passage.sentences.size()) << text;
  }
}

}  // namespace
}  // namespace forelink::test
