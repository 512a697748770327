#include <gtest/gtest.h>

#include "explain/effect.h"
#include "explain/study_type.h"

namespace forelink::test {
namespace {

/// The sentence names its terms "Xa" and "Yb", in this order.
std::string effect_between(std::string_view sentence) {
  const auto second = sentence.find("Yb");
  return effect_in(sentence, sentence.find("Xa") + 2, second, second + 2);
}

TEST(Effect, IsReadFromTheWordsBetweenTheTerms) {
  for (const auto& [sentence, effect] : {std::pair("Xa markedly increased plasma Yb.", "raises"),
                                         {"Xa-induced Yb was common.", "raises"},
                                         {"Xa was inhibited by Yb.", "lowers"},
                                         {"Inhibition of Xa by Yb was complete.", "lowers"},
                                         {"Xa did not significantly reduce Yb.", "no effect"},
                                         {"Xa had no effect on Yb.", "no effect"},
                                         {"There was no effect of Xa on Yb.", "no effect"},
                                         {"Xa was unaffected by Yb.", "no effect"},
                                         {"Xa not only lowered Yb, it was safe.", "lowers"}})
    EXPECT_EQ(effect_between(sentence), effect) << sentence;
}

TEST(Effect, IsLeftOpenWhereTheSentenceDoesNotSay) {
  for (const char* sentence :
       {"Xa and Yb lowered pressure.", "We asked whether Xa reduces Yb.", "Does Xa raise Yb?",
        "The effect of Xa on Yb.", "Xa raised pulse but Yb fell.", "Xa blocked the increase in Yb.",
        "Xa reduced Yb-induced pain.", "Xa reduced pain and Yb reduced nausea.", "Xa is a kind of Yb.",
        "In Xa, raised pulses marked Yb.", "Xa raised the pulse of the old rats with Yb."})
    EXPECT_EQ(effect_between(sentence), "") << sentence;
}

TEST(StudyType, ComesFromTheSurestSign) {
  const auto type_of = [](const Citation& citation, const std::vector<std::string>& terms = {}) {
    return study_type_of(citation, terms);
  };
  EXPECT_EQ(type_of({.title = "Mice in trials", .publication_types = {"Journal Article", "Review"}}),
            "review");
  EXPECT_EQ(type_of({.publication_types = {"Randomized Controlled Trial"}}, {"Adult"}), "trial");
  EXPECT_EQ(type_of({.title = "A double-blind comparison"}), "trial");
  EXPECT_EQ(type_of({.title = "A randomized study in rats"}), "animal");
  EXPECT_EQ(type_of({}, {"Animals", "Cells, Cultured", "Rats"}), "cell");
  EXPECT_EQ(type_of({.abstract = "Patients may benefit."}, {"Mice"}), "animal");
  EXPECT_EQ(type_of({.abstract = "Forty patients were followed."}), "human");
  EXPECT_EQ(type_of({.title = "Rates of industrial strategy"}), "");
}

TEST(StudyType, TwoReportsOfOneTrialAreOneWork) {
  EXPECT_EQ(work_of({.title = "First", .abstract = "Registered as NCT01234567."}),
            work_of({.title = "Second", .abstract = "NCTs differ (NCT01234567)"}));
  EXPECT_EQ(work_of({.title = "One title."}), work_of({.title = "One Title"}));
  EXPECT_NE(work_of({.title = "First"}), work_of({.title = "Second"}));
}

}  // namespace
}  // namespace forelink::test
