#include <fmt/format.h>

#include "base/text.h"
#include "support.h"
#include "terms/tagging/phrase_mining.h"
#include "terms/tagging/tagger.h"
#include "terms/tagging/word_usage.h"

namespace forelink::test {
namespace {

/// From "name|synonym;name". A name that begins with "*" is a disease.
std::vector<Term> terms_of(std::string_view list) {
  std::vector<Term> terms;
  for (const auto& entry : split(list, ';')) {
    Term& term = terms.emplace_back();
    term.synonyms = split(entry, '|');
    term.name = term.synonyms[0].substr(entry[0] == '*' ? 1 : 0);
    term.synonyms.erase(term.synonyms.begin());
    if (entry[0] == '*') term.kinds = {"disease"};
  }
  return terms;
}

/// "words=name" for each mention, with a "?" if it is an everyday word.
std::string tags(const Dictionary& dictionary, std::string_view text) {
  Tagger tagger(dictionary);
  std::vector<std::string> found;
  for (const Mention& each : tagger.tag(text)) {
    found.push_back(fmt::format("{}={}{}", text.substr(each.begin, each.end - each.begin),
                                dictionary.terms()[each.term].name,
                                each.certainty == Certainty::kEveryday ? "?" : ""));
  }
  return join(found, "; ");
}

std::string tags(std::string_view terms, std::string_view text) {
  return tags(Dictionary(terms_of(terms), {}, {}), text);
}

TEST(Tagger, TakesTheLongestMatchWithinAClause) {
  const auto* terms = "Heart;Heart Failure;Failure to Thrive";
  EXPECT_EQ(tags(terms, "Heart failure to thrive"), "Heart failure=Heart Failure");
  EXPECT_EQ(tags(terms, "the heart. Failure, heart, failure"), "heart=Heart; heart=Heart");
  EXPECT_EQ(tags("Atrial;Interleukin-1;CD4", "a trial of interleukin-12 and CD4a"), "");
}

TEST(Tagger, IgnoresHowAWordIsWritten) {
  for (const auto& [name, text] : {std::pair("Beta Blocker", "\u03B2-blockers"),
                                   {"Beta Blocker", "betablocker"},
                                   {"Nonsteroidal Agent", "non\u2010steroidal agents"},
                                   {"TNF-alpha", "TNF\u03B1"},
                                   {"IL-6", "IL6"},
                                   {"BRCA1", "Brca1"},
                                   {"Tumor Edema", "tumour oedema"},
                                   {"Anemia", "ANAEMIAS"},
                                   {"Magnesium Sulfate", "magnesium\u00A0sulphate"},
                                   {"Crohn Disease", "Crohn\u2019s disease"},
                                   {"Sjogren's Syndrome", "Sj\u00F6gren syndrome"},
                                   {"Headache", "headaches"},
                                   {"Antibodies", "antibody"},
                                   {"E coli", "E. coli"},
                                   {"2,4-Dinitrophenol", "2,4-dinitrophenol"}}) {
    EXPECT_EQ(tags(name, fmt::format("With {}.", text)), fmt::format("{}={}", text, name));
  }
  EXPECT_EQ(tags("2,4-Dinitrophenol", "24 dinitrophenol"), "");
}

TEST(Tagger, ReadsNamesWithCommasInEitherOrder) {
  const auto* terms = "Hypertension;Hypertension, Renal;Diabetes Mellitus, Type 2";
  EXPECT_EQ(tags(terms, "renal hypertension"), "renal hypertension=Hypertension, Renal");
  EXPECT_EQ(tags(terms, "hypertension, renal failure"), "hypertension=Hypertension");
  EXPECT_EQ(tags(terms, "diabetes mellitus, type 2"), "diabetes mellitus, type 2=Diabetes Mellitus, Type 2");
  EXPECT_EQ(tags(terms, "type 2 diabetes mellitus"), "type 2 diabetes mellitus=Diabetes Mellitus, Type 2");
}

TEST(Tagger, MatchesAcronymsByCase) {
  const auto* terms = "WAS;Infarction|MI;Magnesium|Mg;Cats;Vitamin A";
  EXPECT_EQ(tags(terms, "WAS was Missed in MIs"), "WAS=WAS; MIs=Infarction");
  EXPECT_EQ(tags(terms, "5 mg of Mg by CAT; this vitamin a day"), "Mg=Magnesium");
  EXPECT_EQ(tags(terms, "THE RESULT WAS CLEAR"), "");
}

TEST(Tagger, AnAcronymMeansWhatTheTextSays) {
  const auto* terms = "Infarction|MI;Mitral Insufficiency;Interleukin-6";
  EXPECT_EQ(tags(terms, "MI.\nIn mitral insufficiency (MI)"),
            "MI=Mitral Insufficiency; mitral insufficiency=Mitral Insufficiency; MI=Mitral Insufficiency");
  EXPECT_EQ(tags(terms, "Motivational interviewing (MI) helps. MI is brief."), "");
  EXPECT_EQ(tags(terms, "Motivational interviewing (MI). MI. Mitral insufficiency (MI)"),
            "Mitral insufficiency=Mitral Insufficiency; MI=Mitral Insufficiency");
  EXPECT_EQ(tags(terms, "A myocardial infarction (MI)"), "infarction=Infarction; MI=Infarction");
  EXPECT_EQ(tags(terms, "of interleukin (IL)-6"), "interleukin (IL)-6=Interleukin-6");
}

TEST(Tagger, ANameBeatsASynonymAndASharedSynonymMeansNothing) {
  EXPECT_EQ(tags("AAA1|BBB1|XYZ;BBB1|XYZ", "BBB1 and XYZ"), "BBB1=BBB1");
}

TEST(Tagger, KnowsHowDiseasesAreWorded) {
  const auto* terms = "*Kidney Diseases;*Liver Diseases;*Hypertension";
  EXPECT_EQ(tags(terms, "in renal and hepatic dysfunction"),
            "renal=Kidney Diseases; hepatic dysfunction=Liver Diseases");
  EXPECT_EQ(tags(terms, "hypertensive, on anti-hypertensive drugs"), "hypertensive=Hypertension");
}

TEST(Tagger, NonNamesSomethingElse) {
  const auto* terms = "Pain;Cancer Pain;Hodgkin Lymphoma;Non-Hodgkin Lymphoma";
  EXPECT_EQ(tags(terms, "Non-cancer pain, non Hodgkin lymphoma"),
            "pain=Pain; non Hodgkin lymphoma=Non-Hodgkin Lymphoma");
}

TEST(PlainName, JoinsSpellingsButNotSymbols) {
  for (const auto& [a, b] : {std::pair("Petri nets", "PETRI-NET"),
                             {"Signalling", "signaling"},
                             {"IL-6", "il6"},
                             {"gastro-oesophageal", "Gastroesophageal"},
                             {"Crohn\u2019s disease", "Crohn Disease"},
                             {"Angiotensin II", "angiotensin 2"},
                             {"\u03B2-endorphin", "beta-Endorphin"}})
    EXPECT_EQ(plain_name(a), plain_name(b));
  for (const auto& [a, b] :
       {std::pair("GNAS", "GNA"), {"CD4+ lymphocytes", "CD4- lymphocytes"}, {"Claudin 1-2", "Claudin 12"}})
    EXPECT_NE(plain_name(a), plain_name(b));
}

TEST(Tagger, DoubtsEverydayWordsUnlessTheUserNamesThem) {
  const auto terms = terms_of("Lead;Hand;Hope;Aspirin");
  const std::string text = "We hope that lead will lead to aspirin. On the other hand";
  EXPECT_EQ(tags(Dictionary(terms, {}, {}), text), "hope=Hope?; lead=Lead?; aspirin=Aspirin");
  const std::vector<std::string> stopped{"Aspirin"};
  EXPECT_EQ(tags(Dictionary(terms, terms_of("lead"), stopped), text), "hope=Hope?; lead=Lead");
}

TEST(Tagger, ASymbolThatIsAWordKeepsItsCapitalsInALongerName) {
  const auto* terms = "Rhombotin|TWIST Protein";
  EXPECT_EQ(tags(terms, "the TWIST protein"), "TWIST protein=Rhombotin");
  EXPECT_EQ(tags(terms, "the Twist protein"), "Twist protein=Rhombotin");
  EXPECT_EQ(tags(terms, "forces that twist proteins. Forces That Twist Proteins"), "");
}

TEST(Tagger, AGrowthFactorsReceptorIsNotTheFactor) {
  const Dictionary dictionary({{.name = "Stem Cell Factor", .tree_numbers = {"D12.644.276.374"}},
                               {.name = "Notch1", .tree_numbers = {"D12.776.543"}}},
                              {}, {});
  EXPECT_EQ(tags(dictionary, "the stem cell factor receptor and the Notch1 receptor"), "Notch1=Notch1");
  EXPECT_EQ(tags(dictionary, "stem cell factor, receptors"), "stem cell factor=Stem Cell Factor");
}

TEST(WordUsage, OneAuthorsKeywordDoesNotMakeATermOfAWord) {
  const std::vector<Term> terms{{.name = "Landscapes"}, {.name = "ferroptosis"}, {.name = "zorbimab"}, {}};
  std::vector<std::uint32_t> mentioned;
  for (std::uint32_t term = 0; term < 3; ++term) mentioned.push_back(Tag{term, Certainty::kOneWord}.packed());
  for (const bool are_learned : {true, false}) {
    WordUsage usage(terms, are_learned);
    usage.count(std::vector<std::uint32_t>{0, 1, 2}, mentioned);
    usage.count(std::vector<std::uint32_t>{1}, mentioned);
    for (int paper = 0; paper < 12; ++paper) usage.count(std::vector<std::uint32_t>{3}, mentioned);
    EXPECT_EQ(usage.accepted(0), are_learned ? Certainty::kSure : Certainty::kOneWord);
    EXPECT_EQ(usage.accepted(1), Certainty::kOneWord);
    EXPECT_EQ(usage.accepted(2), Certainty::kOneWord);
  }
}

TEST(WordUsage, FollowsTheIndexers) {
  std::vector<Term> terms(5);
  terms[4].id = "HGNC:1";
  WordUsage usage(terms);
  const std::vector<std::uint32_t> mentioned{
      Tag{0, Certainty::kOneWord}.packed(), Tag{1, Certainty::kOneWord}.packed(),
      Tag{2, Certainty::kEveryday}.packed(), Tag{3, Certainty::kEveryday}.packed(),
      Tag{4, Certainty::kOneWord}.packed()};
  const std::vector<std::uint32_t> indexed{0, 2};
  usage.count(indexed, mentioned);
  EXPECT_EQ(usage.accepted(1), Certainty::kOneWord);
  EXPECT_EQ(usage.accepted(2), Certainty::kOneWord);
  for (int paper = 0; paper < 30; ++paper) usage.count(indexed, mentioned);
  EXPECT_EQ(usage.accepted(0), Certainty::kOneWord);
  EXPECT_EQ(usage.accepted(1), Certainty::kSure);
  EXPECT_EQ(usage.accepted(2), Certainty::kEveryday);
  EXPECT_EQ(usage.accepted(3), Certainty::kOneWord);
  EXPECT_EQ(usage.accepted(4), Certainty::kOneWord);
}

TEST(PhraseMiner, FindsWhatPapersAreAbout) {
  PhraseMiner miner;
  for (int k = 0; k < 4; ++k)
    miner.add(paper_text(fmt::format("Effect of fish oil on blood viscosity in {} patients", k),
                         "It fell rapidly in a clinic."));
  std::vector<std::string> names;
  for (const Term& term : miner.terms()) names.push_back(term.name);
  EXPECT_THAT(names, testing::UnorderedElementsAre("fish oil", "blood viscosity"));
}

}  // namespace
}  // namespace forelink::test
