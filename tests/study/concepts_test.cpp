#include <fmt/format.h>
#include <fmt/ranges.h>

#include "forelink/study.h"
#include "study/load_corpus.h"
#include "support.h"
#include "terms/text_symbols.h"

namespace forelink::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

TEST(TextSymbols, DefinitionsAreReadAndPartsOfLongerNamesAreNot) {
  EXPECT_THAT(
      find_symbols("We gave nitric oxide (NO), and NO fell. Amyloid-β (Aβ)-induced loss of tau."),
      ElementsAre(TextSymbol{"Aβ", "Amyloid-beta"}, TextSymbol{"NO", "nitric oxide"}, TextSymbol{"tau", ""}));
  EXPECT_THAT(find_symbols("RESULTS: ACE inhibitors, anti-TNF drugs and interleukin (IL)-6 were fine."),
              IsEmpty());
  EXPECT_THAT(find_symbols("In dopamine release (DA) and with presenilin 2 (PS)"),
              Contains(TextSymbol{"PS", ""}));
  EXPECT_THAT(find_symbols("a combined oral contraceptive (COC)"),
              ElementsAre(TextSymbol{"COC", "combined oral contraceptive"}));
  EXPECT_THAT(find_symbols("cut short \xCE"), IsEmpty());
}

class JoinedConcepts : public testing::Test {
 protected:
  void add(int year, const std::vector<std::string>& terms, const std::string& abstract = "") {
    papers_ += fmt::format("p{}\t{}\t{}\t{}\n", ++count_, year, fmt::join(terms, "|"), abstract);
  }
  void add_each(const std::vector<std::string>& terms, int year = 2000) {
    for (const auto& term : terms) add(year, {term, "Filler"});
  }
  void ingest(const std::string& vocabulary = "") {
    IngestOptions options{.inputs = {folder_.write("papers.tsv", papers_)}};
    if (!vocabulary.empty())
      options.vocabularies = {
          folder_.write("names.tsv", "id\tname\tsynonyms\ttree_numbers\tkind\n" + vocabulary)};
    study_.ingest(options);
  }
  Concept term(const std::string& spelling, std::optional<Month> until = {}) {
    return study_.concepts({spelling, until}).at(0);
  }

  Folder folder_;
  Study study_ = Study::open_or_create(folder_.path("study"));
  std::string papers_ = "id\tyear\tterms\tabstract\n";
  int count_ = 0;
};

TEST_F(JoinedConcepts, SymbolsRecordsAndHeadingsOfOneThingAreOneTerm) {
  const std::vector<std::vector<std::string>> groups{
      {"Interleukin-10", "IL-10", "Il10 protein, mouse", "IL10 protein, human"},
      {"beta-Synuclein", "β-synuclein", "SNCB", "Sncb protein, rat"},
      {"Receptors, Androgen", "androgen receptor", "AR protein, human"},
      {"Huntingtin Protein", "huntingtin", "HTT gene", "Htt"},
      {"LRRK2", "Lrrk-2", "Lrrk2 protein, mouse"}};
  for (const auto& group : groups) add_each(group);
  ingest();
  for (const auto& group : groups) {
    for (const auto& spelling : group) EXPECT_EQ(term(spelling).papers, group.size()) << spelling;
    EXPECT_THAT(term(group[0]).kinds, Contains("gene"));
  }
  EXPECT_EQ(term("IL10 protein, human").name, "Interleukin-10");
}

TEST_F(JoinedConcepts, AHeadingHasTheKeywordsThatAuthorsUseForIt) {
  add_each({"Kidney Diseases", "nephropathy", "Crohn Disease", "Crohn's", "Muscle Rigidity", "rigidity"});
  ingest();
  EXPECT_EQ(term("nephropathy").name, "Kidney Diseases");
  EXPECT_EQ(term("Crohn's").papers, 2);
  EXPECT_EQ(term("rigidity").papers, 1);
}

TEST_F(JoinedConcepts, APluralHeadingIsAGeneOnlyIfItHasNoOtherMember) {
  add_each({"Progranulins", "GRN protein, human", "Actins", "ACTB protein, human"});
  ingest("D1\tProgranulins\tGranulin Precursor\tD12.776.467\t\nD2\tActins\tbeta-Actin\tD12.776.210\t\n");
  EXPECT_EQ(term("GRN protein, human").name, "Progranulins");
  EXPECT_EQ(term("Actins").papers, 1);
}

TEST_F(JoinedConcepts, RelativesAndLookalikesStayApart) {
  const std::vector<std::string> apart{"APOE protein, human",
                                       "ApoE4",
                                       "Apolipoprotein E3",
                                       "Presenilin-1",
                                       "Presenilin-2",
                                       "Presenilins",
                                       "Aβ40",
                                       "Aβ42",
                                       "Amyloid beta",
                                       "Amyloid beta-Protein Precursor",
                                       "Leptin",
                                       "Receptors, Leptin",
                                       "Catalase",
                                       "CAT",
                                       "cAMP",
                                       "CAMP protein, human",
                                       "Membrane Proteins",
                                       "Membrane",
                                       "CD4+ cells",
                                       "CD4- cells",
                                       "Milk",
                                       "Milk, Human",
                                       "GNAS",
                                       "GNA",
                                       "GAPDH",
                                       "GAPDHS",
                                       "C++",
                                       "C#"};
  add_each(apart);
  ingest();
  EXPECT_THAT(study_.concepts(), IsEmpty());
  EXPECT_EQ(study_.info().terms, apart.size() + 1);
}

TEST_F(JoinedConcepts, TheHeadingNamesTheConceptAndTwoHeadingsStayTwo) {
  add_each({"Clusterin", "CLU protein, human", "CLU"});
  add_each({"gamma Tubulin", "Tubulin gamma"});
  ingest(
      "H1\tClusterin\t\tD12.776.1\tchemical\nH2\tgamma Tubulin\t\tD12.1\t\nH3\tTubulin gamma\t\tD12.2\t\n");
  const Concept joined = term("CLU");
  EXPECT_EQ(joined.name, "Clusterin");
  EXPECT_EQ(joined.id, "H1");
  EXPECT_THAT(joined.kinds, UnorderedElementsAre("chemical", "gene"));
  EXPECT_NE(term("H2").name, term("H3").name);
}

TEST_F(JoinedConcepts, AnAbbreviationJoinsOnlyFromItsDefinitionOnAndWhileItHasOneMeaning) {
  add_each({"glorp factor", "GLF"});
  add(2001, {"Filler"}, "We measured the glorp factor (GLF) in rats.");
  add(2002, {"Filler"}, "Then GLF rose.");
  add(2003, {"Filler"}, "We asked about good luck feelings (GLF).");
  ingest("H1\tglorp factor\t\t\t\n");
  EXPECT_EQ(term("GLF", month_of(2000)).name, "GLF");
  const Concept joined = term("GLF", month_of(2002));
  EXPECT_EQ(joined.name, "glorp factor");
  EXPECT_EQ(joined.papers, 4U);
  EXPECT_THAT(joined.spellings, ElementsAre("GLF", "glorp factor"));
  EXPECT_EQ(term("GLF").name, "GLF");
}

TEST_F(JoinedConcepts, AMemberThatTheVocabularyListsUnderItsFamilyStaysApart) {
  add_each({"Hexokinase", "HK2 protein, human"});
  add(2000, {"Filler"}, "We blocked hexokinase 2 (HK2).");
  ingest("H1\tHexokinase\tHexokinase 2\tD08.811.913\t\n");
  EXPECT_NE(term("HK2 protein, human").name, "Hexokinase");
}

TEST_F(JoinedConcepts, ASymbolThatMostlyComesWithoutItsConceptIsNoMention) {
  add(2000, {"tau Proteins"}, "Here tau was found in tangles.");
  add(2000, {"Filler"}, "And tau spread.");
  for (int k = 0; k < 20; ++k) add(2001, {"Filler"}, fmt::format("The time constant tau was {} ms.", k));
  ingest("H1\ttau Proteins\t\t\t\n");
  EXPECT_EQ(term("H1", month_of(2000)).papers, 2U);
  EXPECT_EQ(term("H1").papers, 1U);
}

TEST_F(JoinedConcepts, LaterSpellingsCountForTheTermOfTheCutoffAndKeepItsKey) {
  add_each({"Psen2 protein, mouse", "glorp factor", "GLF"});
  add_each({"Presenilin-2", "PSEN2"}, 2005);
  add(2005, {"Filler"}, "The glorp factor (GLF) is old.");
  ingest();
  const Store store(folder_.path("study"), Store::Mode::kOpen);
  const Corpus past = load_corpus({}, store, month_of(2000));
  const Corpus later = load_outcome({}, store, month_of(2000), month_of(2005));
  EXPECT_EQ(later.keys, past.keys);
  EXPECT_EQ(later.papers_without_terms, 0U);
  EXPECT_EQ(term("Psen2 protein, mouse").name, "Presenilin-2");
}

TEST_F(JoinedConcepts, DecisionsApplyInOrderAndCanBeUndone) {
  add_each({"tau Proteins", "tau", "Tau", "tangles", "NFT"});
  ingest();
  const TermDecision merge = study_.merge_terms({"tangles", "NFT", "Tau"});
  EXPECT_EQ(term("tau").name, "tangles");
  EXPECT_EQ(term("tau").papers, 5U);
  EXPECT_THAT(study_.split_term("tau").spellings, ElementsAre("tau", "Tau"));
  EXPECT_EQ(term("Tau").papers, 2U);
  EXPECT_EQ(term("tau Proteins").name, "tangles");
  study_.undo_term_decision(merge.number);
  EXPECT_EQ(term("tau Proteins").papers, 1U);
  study_.merge_terms({"NFT", "tau"});
  EXPECT_EQ(term("Tau").name, "NFT");

  EXPECT_THAT([&] { study_.split_term("NFT"); }, fails_with("the name of its term"));
  EXPECT_THAT([&] { study_.merge_terms({"NFT", "tau"}); }, fails_with("already one term"));
  EXPECT_THAT([&] { study_.merge_terms({"NFT", "tangels"}); }, fails_with("Did you mean 'tangles'"));
  EXPECT_THAT([&] { study_.undo_term_decision(merge.number); }, fails_with("no decision"));
  study_.ingest({.terms_from = TermsFrom::kGiven});
  EXPECT_THAT(study_.concepts(), IsEmpty());
  EXPECT_THAT([&] { study_.split_term("tau"); }, fails_with("--terms-from given"));
}

TEST_F(JoinedConcepts, ShortlistedPairsFollowTheirTerms) {
  add_each({"tau Proteins", "tau", "Tau"});
  ingest();
  const TermDecision split = study_.split_term("tau");
  study_.mark({"tau", "Filler", Mark::kShortlisted, "first"});
  study_.mark({"Filler", "tau Proteins", Mark::kShortlisted, "second"});
  EXPECT_EQ(study_.marks().size(), 2U);
  study_.undo_term_decision(split.number);
  ASSERT_EQ(study_.marks().size(), 1U);
  EXPECT_EQ(study_.marks()[0].term_a, "tau Proteins");
  EXPECT_EQ(study_.marks()[0].note, "first\nsecond");
  study_.mark({"tau Proteins", "Filler", Mark::kShortlisted, "third"});
  EXPECT_EQ(study_.marks().at(0).note, "third");
  EXPECT_TRUE(study_.unmark({"Filler", "tau Proteins"}));
  EXPECT_THAT(study_.marks(), IsEmpty());
}

}  // namespace
}  // namespace forelink::test
