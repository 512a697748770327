#include "findings/reader.h"

#include "findings/study_type.h"
#include "support.h"

namespace forelink::test {
namespace {

constexpr std::string_view kTrial =
    "Xavilon after knee surgery: a randomized trial\nSwelling is common after surgery, and xavilon may "
    "reduce it. We "
    "asked whether xavilon lowers swelling. Sixty adults were randomized to xavilon or placebo. ";
constexpr std::string_view kExperiment =
    "A role for Zorb in microglia\nThe role of Zorb is unknown. We studied it in cultured cells. ";

/// Returns "lowers", or "lowers, turned" if the second term acts. It checks that the result is what is
/// quoted.
std::string said_by(std::string_view opening, const std::string& result, const std::string& a,
                    const std::string& b) {
  const std::string text = std::string(opening) + result;
  const Passage passage(text);
  const Finding finding = FindingReader::built_in().read(passage, {passage, free_text(a)},
                                                         {passage, free_text(b)}, kOddsOfGivenOrder);
  const auto effect = finding.effect;
  if (!effect) return "";
  EXPECT_EQ(passage.text_of(passage.sentences[finding.sentence.value_or(0)]), result);
  return std::string(name_of(*effect)) + (finding.b_acts ? ", turned" : "");
}

TEST(FindingReader, ReadsATrialsResult) {
  for (const auto& [result, effect] :
       {std::pair("Swelling was lower with xavilon than with placebo (P = 0.002).", "lowers"),
        {"Swelling was lower with xavilon than with placebo (P = 0.41).", "no effect"},
        {"Swelling was higher in the placebo group than in the xavilon group (P < 0.01).", "lowers"},
        {"Xavilon significantly increased swelling compared with placebo.", "raises"},
        {"The xavilon group had a greater reduction in swelling than the placebo group (P = 0.01).",
         "lowers"},
        {"Swelling occurred in 12% of the xavilon group and 31% of the placebo group (P = 0.01).", "lowers"},
        {"The relative risk of swelling with xavilon was 0.95 (95% CI 0.71 to 1.28).", "no effect"},
        {"Xavilon shortened the stay (P = 0.01), but swelling did not differ between the groups.",
         "no effect"}})
    EXPECT_EQ(said_by(kTrial, result, "xavilon", "swelling"), effect) << result;
}

TEST(FindingReader, TellsWhichTermActs) {
  EXPECT_EQ(said_by(kTrial, "Swelling was lower in the xavilon group than with placebo (P = 0.002).",
                    "swelling", "xavilon"),
            "lowers, turned");
}

TEST(FindingReader, TurnsTheDirectionRoundForALossOfFunction) {
  EXPECT_EQ(said_by(kExperiment, "We found that Zorb significantly increased phagocytosis.", "Zorb",
                    "phagocytosis"),
            "raises");
  EXPECT_EQ(said_by(kExperiment, "We found that Zorb knockdown significantly reduced phagocytosis.", "Zorb",
                    "phagocytosis"),
            "raises");
  EXPECT_EQ(said_by(kExperiment, "We found that loss of Zorb significantly increased phagocytosis.", "Zorb",
                    "phagocytosis"),
            "lowers");
}

TEST(FindingReader, IsSilentWithoutAResultOnTheTwo) {
  const std::string other = "Nausea was lower with xavilon than with placebo (P = 0.002).";
  EXPECT_EQ(said_by(kTrial, other, "xavilon", "bone density"), "");
  EXPECT_EQ(said_by(kTrial, other, "warfarin", "nausea"), "");
  EXPECT_EQ(said_by(kTrial, "Recruitment ends next year.", "xavilon", "swelling"), "");
  EXPECT_EQ(said_by(kExperiment, "We will test whether Zorb increases phagocytosis.", "Zorb", "phagocytosis"),
            "");
}

TEST(TermPlaces, FollowsAbbreviationsAndSpellingsButNoOtherLetter) {
  const Passage passage(
      "On vitamin D\nWe measured flow-mediated dilation (FMD). FMD and BMI rose, as did oedema and "
      "TNF\u03B1.");
  for (const auto* name : {"flow mediated dilation", "body mass index", "edema", "TNF-alpha"})
    EXPECT_EQ(TermPlaces(passage, free_text(name)).share_in(passage.sentences.back()), 1) << name;
  EXPECT_TRUE(TermPlaces(passage, free_text("Vitamin D")).is_named());
  EXPECT_FALSE(TermPlaces(passage, free_text("Vitamin A")).is_named());
}

TEST(StudyType, TheIndexersTagsDecide) {
  const auto type_of = [](const std::vector<std::string>& types, const std::vector<std::string>& headings) {
    return indexed_type(types, headings);
  };
  EXPECT_EQ(type_of({"Journal Article", "Review"}, {"Mice, Transgenic"}), "review");
  EXPECT_EQ(type_of({"Randomized Controlled Trial"}, {"Humans"}), "trial");
  EXPECT_EQ(type_of({"Journal Article"}, {"Animals", "Cells, Cultured"}), "cell");
  EXPECT_EQ(type_of({"Journal Article"}, {"Humans", "Microglia"}), "human");
  EXPECT_EQ(type_of({"Journal Article"}, {"Humans", "Animals"}), "");
  EXPECT_EQ(type_of({}, {"Humans"}), "");
}

TEST(StudyType, WithoutTagsTheTextDoes) {
  const auto type_of = [](std::string_view text) { return TypeModel::built_in().type_of(Passage(text)); };
  EXPECT_EQ(type_of("A double-blind trial of xavilon\nSixty patients were randomized to xavilon or placebo "
                    "for 12 weeks."),
            "trial");
  EXPECT_EQ(type_of("Zorb in transgenic mice\nWe crossed knockout mice with a mouse model, and these animals "
                    "had more plaques in vivo."),
            "animal");
  EXPECT_EQ(type_of("Risk of stroke in a population cohort\nWe followed 4,000 participants for ten years, "
                    "and adjusted the association for age and sex."),
            "human");
}

}  // namespace
}  // namespace forelink::test
