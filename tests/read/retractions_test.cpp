#include "read/retractions.h"

#include <gtest/gtest.h>

#include "read/statements.h"

namespace forelink::test {
namespace {

TEST(Retractions, PublishersMarkATitleInManyWays) {
  for (const auto* title :
       {"RETRACTED: Zinc cures colds", "[Retracted] Zinc cures colds", "Zinc cures colds [Retracted]",
        "Zinc cures colds (Retracted).", "RETRACTED ARTICLE: Zinc cures colds", "RETRACTED Zinc cures colds",
        "WITHDRAWN: Zinc cures colds", "Zinc cures colds - RETRACTED", "[Retracted article] Zinc cures colds",
        "Zinc cures colds (Retracted article. See vol. 3, pg. 7, 2011)",
        "Zinc cures colds [retracted in: J Zinc. 2011;3:7]"})
    EXPECT_EQ(retraction_in(title, {}), LeftOut::kRetracted) << title;
  for (const auto* title :
       {"Retraction of: Zinc cures colds", "Retraction: Zinc cures colds",
        "Retraction Note to: Zinc cures colds", "Notice of Retraction. Zinc cures colds",
        "Retraction of \"Zinc cures colds\"", "Retraction.", "Retraction notice to Zinc cures colds",
        "Zinc cures colds: Retraction", "Retraction for Lee et al., Zinc cures colds",
        "Zinc cures colds (Retraction of vol 2, pg 5, 2009)"})
    EXPECT_EQ(retraction_in(title, {}), LeftOut::kRetractionNotice) << title;
}

TEST(Retractions, APaperAboutRetractionStays) {
  for (const auto* title :
       {"Retraction of the upper eyelid in Graves' disease", "Clot retraction: a review",
        "Retracted nipples in pregnancy", "Retraction pockets: a study of 40 ears",
        "RETRACTED TYMPANIC MEMBRANES", "Drugs withdrawn from the market", "Opioid withdrawal: a trial",
        "Lymph nodes (removed)", "Why are papers retracted?"})
    EXPECT_EQ(retraction_in(title, {}), LeftOut::kNo) << title;
}

TEST(Negation, IsReadAsPandasRAndDatabasesWriteIt) {
  for (const auto* cell : {"True", "TRUE", "true", "T", "t", "1", "1.0", "yes", "Y", "on", " t "})
    EXPECT_EQ(relation_with_negation("treats", cell), "not treats") << cell;
  for (const auto* cell :
       {"False", "FALSE", "F", "f", "0", "0.0", "no", "", "NA", "NaN", "<NA>", "\\N", "NULL"})
    EXPECT_EQ(relation_with_negation("treats", cell), "treats") << cell;
  for (const auto* cell : {"maybe", "2", "-1", "0.5"})
    EXPECT_EQ(relation_with_negation("treats", cell), std::nullopt) << cell;
  EXPECT_EQ(relation_with_negation("NEG_TREATS", "t"), "NEG_TREATS");
}

}  // namespace
}  // namespace forelink::test
