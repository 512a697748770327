#include "graph/cutoff.h"

#include <gtest/gtest.h>

namespace forelink::test {
namespace {

/// The counts are those of 2001 and the years after it.
int last_real_year(std::initializer_list<int> counts) {
  PaperDates dates;
  int year = 2000;
  for (const int count : counts) {
    ++year;
    for (int k = 0; k < count; ++k) dates.add(month_of(year), false);
  }
  return year_of(dates.last_real());
}

TEST(DefaultCutoff, IsTheLastDateWithATenthOfTheUsualVolume) {
  EXPECT_EQ(last_real_year({100, 100, 100, 10}), 2004);
  EXPECT_EQ(last_real_year({100, 100, 100, 9}), 2003);
  EXPECT_EQ(last_real_year({100, 100, 100, 9, 0, 3, 1}), 2003);
  EXPECT_EQ(last_real_year({3, 2, 4, 0, 1}), 2003);
}

TEST(DefaultCutoff, FollowsAFieldThatGrowsShrinksOrHasABurst) {
  EXPECT_EQ(last_real_year({1, 1, 5, 50, 500}), 2005);
  EXPECT_EQ(last_real_year({100, 100, 5000, 100}), 2004);
  EXPECT_EQ(last_real_year({100, 100, 2, 100}), 2004);
  EXPECT_EQ(last_real_year({50, 50, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4}), 2015);
}

TEST(DefaultCutoff, DatesThatAreAllInJanuaryAreYears) {
  PaperDates dates;
  for (int k = 0; k < 30; ++k) dates.add(month_of(2001 + (k / 10), 1), true);
  EXPECT_EQ(dates.last_real(), month_of(2003));
}

TEST(DefaultCutoff, AmongMonthsAYearCountsOnlyIfMostOfItsPapersHaveNoMonth) {
  PaperDates dates;
  for (int k = 0; k < 1500; ++k) dates.add(month_of(2020, 1) + (k / 100), true);
  for (int k = 0; k < 200; ++k) dates.add(month_of(2021), false);
  EXPECT_EQ(dates.last_real(), month_of(2021, 3));
  for (int k = 0; k < 800; ++k) dates.add(month_of(2021), false);
  EXPECT_EQ(dates.last_real(), month_of(2021));
}

}  // namespace
}  // namespace forelink::test
