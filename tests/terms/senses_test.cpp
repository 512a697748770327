#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "base/data_file.h"
#include "base/text.h"
#include "terms/tagging/tagger.h"
#include "terms/tagging/word_usage.h"

namespace forelink::test {
namespace {

using enum Certainty;

std::vector<Term> small_thesaurus() {
  return {
      {.name = "Shock", .tree_numbers = {"C23.550.835"}, .kinds = {"disease"}},
      {.name = "Shock, Surgical", .tree_numbers = {"C23.550.835.775"}, .kinds = {"disease"}},
      {.name = "Hyperkinesis", .synonyms = {"Hyperkinesia"}, .kinds = {"disease"}},
      {.name = "Psychomotor Agitation", .kinds = {"disease"}},
      {.name = "Calculi", .synonyms = {"Calculus"}, .kinds = {"disease"}},
      {.name = "Cholinergic Agents", .synonyms = {"Cholinergics"}, .kinds = {"chemical"}},
      {.name = "Lead", .kinds = {"chemical"}},
      {.name = "Antitussive Agents", .id = "D1", .tree_numbers = {"D27.505.954.427"}, .kinds = {"chemical"}},
      {.name = "Examplinol",
       .synonyms = {"Sonata", "Meadow", "Otheramine"},
       .kinds = {"drug"},
       .actions = {"D1"}},
  };
}

/// Returns the certainty of the first mention of `words`, if they are tagged.
std::optional<Certainty> certainty_in(const std::vector<Term>& terms, std::string_view text,
                                      std::string_view words,
                                      const std::vector<std::string_view>& headings = {}) {
  const Dictionary dictionary(terms, {}, {});
  Tagger tagger(dictionary);
  for (const Mention& each : tagger.tag(text, headings)) {
    if (text.substr(each.begin, each.end - each.begin) == words) return each.certainty;
  }
  return std::nullopt;
}

std::optional<Certainty> certainty_in(std::string_view text, std::string_view words,
                                      const std::vector<std::string_view>& headings = {}) {
  return certainty_in(small_thesaurus(), text, words, headings);
}

TEST(Senses, AnAmbiguousWordNeedsSupportButIsStillReturned) {
  EXPECT_EQ(certainty_in("The news came as a shock.", "shock"), kEveryday);
  EXPECT_EQ(certainty_in("Ten patients went into shock.", "shock"), kSure);
  EXPECT_EQ(certainty_in("Roots showed hyperactivity in patients.", "hyperactivity"), kEveryday);
  EXPECT_EQ(certainty_in("Children with hyperactivity and inattention.", "hyperactivity"), kSure);
  EXPECT_EQ(certainty_in("Examplinol-induced hyperactivity in rats.", "hyperactivity"), kSure);
  EXPECT_EQ(certainty_in("Paint is a source of lead and cadmium.", "lead"), kOneWord);
}

TEST(Senses, ACompoundRulesTheTermOut) {
  EXPECT_EQ(certainty_in("Septic patients had a heat shock.", "shock"), kOtherSense);
  EXPECT_EQ(certainty_in("Septic patients had shock waves.", "shock"), kOtherSense);
  EXPECT_EQ(certainty_in("In dementia, agitation of the test tube.", "agitation"), kOtherSense);
  EXPECT_EQ(certainty_in("Despite the heat, shock was rare in patients with sepsis.", "shock"), kSure);
  EXPECT_EQ(certainty_in("A theorem of algebra that extends the calculus.", "calculus"), kOtherSense);
}

TEST(Senses, TheRestOfThePaperSupportsAMention) {
  const std::string far = " and so on and so on and so on and so on and so on. ";
  EXPECT_EQ(certainty_in("Hyperkinesia" + far + "The hyperactivity ended.", "hyperactivity"), kSure);
  EXPECT_EQ(certainty_in("Surgical shock" + far + "The shock ended.", "shock"), kSure);
  EXPECT_EQ(certainty_in("The shock ended.", "shock", {"Shock, Surgical"}), kSure);
  EXPECT_EQ(certainty_in("The shock ended.", "shock", {"Lead"}), kEveryday);
  EXPECT_EQ(certainty_in("We gave sonata.", "sonata", {"Examplinol"}), kSure);
  EXPECT_EQ(certainty_in("We gave sonata.", "sonata", {"sonata"}), kOtherSense);
}

TEST(Senses, ABrandIsToldByItsCapitalAndByItsDrugsClass) {
  EXPECT_EQ(certainty_in("Sonata form in patients.", "Sonata"), kEveryday);
  EXPECT_EQ(certainty_in("They were prescribed Sonata.", "Sonata"), kSure);
  EXPECT_EQ(certainty_in("Sonata, one of the antitussive agents.", "Sonata"), kSure);
  // These two are on no list.
  EXPECT_EQ(certainty_in("Cows in the meadow.", "meadow"), kEveryday);
  EXPECT_EQ(certainty_in("They took Meadow.", "Meadow"), kSure);
  EXPECT_EQ(certainty_in("Traces of otheramine.", "otheramine"), kSure);
}

TEST(Senses, AnAdjectiveNamesADrugOnlyAsANoun) {
  EXPECT_EQ(certainty_in("Loss of cholinergic fibers.", "cholinergic"), kOtherSense);
  EXPECT_EQ(certainty_in("On cholinergic therapy.", "cholinergic"), kSure);
  EXPECT_EQ(certainty_in("On cholinergics.", "cholinergics"), kSure);
}

TEST(Senses, AnotherFieldsKeywordAndTheUsersTermsNeedNoSupport) {
  const auto* text = "A shock wave.";
  EXPECT_EQ(certainty_in({{.name = "Shock"}}, text, "shock"), kOneWord);
  EXPECT_EQ(certainty_in({{.name = "Shock"}, {.name = "Humans"}}, text, "shock"), kOtherSense);
  const std::vector<Term> own{{.name = "Shock"}};
  const Dictionary dictionary(small_thesaurus(), own, {});
  EXPECT_EQ(Tagger(dictionary).tag(text).at(0).certainty, kSure);
}

TEST(Senses, AnAcronymMayComeBeforeItsLongForm) {
  const std::vector<Term> terms{{.name = "Infarction", .synonyms = {"MI"}}, {.name = "Dopamine"}};
  EXPECT_EQ(certainty_in(terms, "MI (motivational interviewing) helps. MI is brief.", "MI"), std::nullopt);
  EXPECT_EQ(certainty_in(terms, "DA (dopamine) rose.", "DA"), kSure);
  for (const auto* remark : {"MI (mild)", "MI (median time 3 days)", "MI (mainly in men)", "MI (more ill"})
    EXPECT_EQ(certainty_in(terms, remark, "MI"), kOneWord) << remark;
}

TEST(Senses, WordsThatOnlyLookLikeANameAreNoMention) {
  const std::vector<Term> terms{
      {.name = "Cyclin G"},
      {.name = "Genes, sis"},
      {.name = "Aftercare", .synonyms = {"After-Treatment"}},
      {.name = "Acute Disease", .tree_numbers = {"C23.550.291.125"}, .kinds = {"disease"}}};
  for (const auto* words : {"cycling", "genesis", "acute injury"})
    EXPECT_EQ(certainty_in(terms, words, words), std::nullopt) << words;
  EXPECT_EQ(certainty_in(terms, "after treatment", "after treatment"), kEveryday);
  EXPECT_EQ(certainty_in(terms, "cyclin g", "cyclin g"), kSure);
}

TEST(Senses, IndexersAreNotAskedAboutAnotherSense) {
  const std::vector<Term> terms(2);
  WordUsage usage(terms);
  const std::vector<std::uint32_t> tags{Tag{0, kOneWord}.packed(), Tag{1, kOtherSense}.packed()};
  const std::vector<std::uint32_t> both{0, 1};
  for (int paper = 0; paper < 30; ++paper) usage.count(both, tags);
  EXPECT_EQ(usage.accepted(1), kOneWord);
}

TEST(Senses, NoWordIsListedTwiceForATopicOrOnBothSides) {
  std::set<std::pair<std::string, std::string>> seen;
  for (const auto& row : data_rows("senses/words.tsv")) {
    for (const auto& word : split(row[0], '|')) EXPECT_TRUE(seen.emplace(word, row[1]).second) << word;
    for (const auto& sign : split(row[2], '|')) EXPECT_FALSE(list_has(split(row[3], '|'), sign)) << sign;
  }
}

}  // namespace
}  // namespace forelink::test
