#include "compute/dense.h"
#include "compute/svd.h"
#include "support.h"
#include "terms/generic.h"
#include "terms/kinship.h"
#include "terms/term_index.h"
#include "terms/text_vectors.h"
#include "terms/vocabulary.h"

namespace forelink::test {
namespace {

using testing::ElementsAre;

const std::vector<Term> kTerms{{.name = "MET", .id = "G:1", .synonyms = {"HGFR", "RCC"}},
                               {.name = "SLTM", .id = "G:2", .synonyms = {"Met", "MET", "RCC"}},
                               {.name = "Migraine Disorders", .id = "D008881", .synonyms = {"Sick Headache"}},
                               {.name = "Magnesium", .id = "D008274"}};

TEST(TermIndex, ANameBeatsASynonymAndASharedSynonymMeansNothing) {
  const TermIndex index(kTerms);
  EXPECT_EQ(index.resolve("MET", ""), 0U);
  EXPECT_EQ(index.resolve("Met", ""), 0U);
  EXPECT_EQ(index.resolve("hgfr", ""), 0U);
  EXPECT_EQ(index.resolve("d008881", ""), 2U);
  EXPECT_EQ(index.resolve("Migraine", "D008881"), 2U);
  EXPECT_EQ(index.resolve("RCC", ""), std::nullopt);
  EXPECT_EQ(index.resolve("", ""), std::nullopt);
  EXPECT_THAT(index.matches("RCC"), ElementsAre(0, 1));
}

TEST(TermIndex, SuggestsForMisspelledAndPartialNames) {
  const TermIndex index(kTerms);
  for (const auto* typed : {"Migrane Disorders", "migraine", "migriane", "sick headach", "disorders"}) {
    EXPECT_THAT(index.suggestions(typed), ElementsAre(2)) << typed;
  }
  EXPECT_THAT(index.suggestions("magnezium"), ElementsAre(3));
  EXPECT_THAT(index.suggestions("zebrafish"), ElementsAre());
}

TEST(Term, RelativesAreAncestorsAndSiblings) {
  const auto related = [](const char* a, const char* b) {
    const Term x{.tree_numbers = {"Z01", a}};
    const Term y{.tree_numbers = {b}};
    return are_kin(x, y, Filter::kAncestors) || are_kin(x, y, Filter::kSiblings);
  };
  EXPECT_TRUE(related("C10", "C10.228.140"));
  EXPECT_TRUE(related("C10.228.140", "C10"));
  EXPECT_TRUE(related("C10.228.140", "C10.228.500"));
  EXPECT_FALSE(related("C10.228.140", "C10.229.140"));
  EXPECT_FALSE(related("C10.22", "C10.228.140"));
  EXPECT_FALSE(related("C10", "C11"));
}

TEST(Term, NearSynonymsAreKin) {
  const auto alike = [](const char* a, const char* b) {
    return are_kin({.name = a}, {.name = b}, Filter::kSynonyms);
  };
  EXPECT_TRUE(alike("Interferon-beta", "Interferon beta-1a"));
  EXPECT_TRUE(alike("Tumour", "tumors"));
  EXPECT_TRUE(alike("Helicobacter pylori", "H. pylori"));
  EXPECT_TRUE(alike("ACE", "angiotensin-converting enzyme"));
  EXPECT_FALSE(alike("IL6", "IL6R"));
  EXPECT_FALSE(alike("Heart Failure", "Renal Failure"));
}

TEST(Term, ADrugIsKinToItsClassAndThoseNextToIt) {
  const Term drug{.name = "Foo", .actions = {"D1"}, .class_numbers = {"D27.505.954.411.918"}};
  const auto in_class = [&](const Term& other) { return are_kin(other, drug, Filter::kClasses); };
  EXPECT_TRUE(in_class({.id = "D1"}));
  EXPECT_TRUE(in_class({.tree_numbers = {"D27.505.954"}}));
  EXPECT_TRUE(in_class({.tree_numbers = {"D27.505.954.411.162"}}));
  EXPECT_FALSE(in_class({.tree_numbers = {"D27.505.954.122.085"}}));
  EXPECT_TRUE(are_kin({.name = "Antihypertensive Agents"}, {.name = "Nifedipine"}, Filter::kClasses));
}

TEST(Term, GenericOnesAreToldByTheTreeOrElseByTheName) {
  EXPECT_TRUE(is_generic({.name = "Foo", .tree_numbers = {"E05.318.370", "N06.850"}}));
  EXPECT_TRUE(is_generic({.name = "Neoplasms", .tree_numbers = {"C04"}}));
  EXPECT_TRUE(is_generic({.name = "Hope", .tree_numbers = {"F01.470.572"}}));
  EXPECT_FALSE(is_generic({.name = "Blood Pressure", .tree_numbers = {"E01.370.600", "G09.330.380"}}));
  for (const auto* name : {"Risk Factors", "Cohort Studies", "Administration, Oral", "Role", "Knock-in", "NA",
                           "Clustered Regularly Interspaced Short Palindromic Repeats"})
    EXPECT_TRUE(is_generic({.name = name})) << name;
  for (const auto* name : {"Magnesium", "Heart Failure", "SET", "Term001", "17"})
    EXPECT_FALSE(is_generic({.name = name})) << name;
}

TEST(Vocabulary, ReadsListsAndInfersKinds) {
  const Folder folder;
  const auto entries =
      read_vocabularies({}, {folder.write("a.tsv",
                                          "ID\tName\tSynonyms\tTree Numbers\tactions\n"
                                          "D2\tAspirin\tASA|Acid, Acetylsalicylic\tD02.455\tD9\n"
                                          "D1\tDepression, Major\ta; b\tF03.600|F01.1\t\n"),
                             folder.write("b.csv", "symbol,name,kind\nTP53,tumor protein p53,Gene\n")});
  ASSERT_EQ(entries.size(), 3U);
  EXPECT_THAT(entries[0].synonyms, ElementsAre("a; b"));
  EXPECT_THAT(inferred_kinds(entries[0]), ElementsAre("disease", "psychology"));
  EXPECT_THAT(entries[1].synonyms, ElementsAre("ASA", "Acid, Acetylsalicylic"));
  EXPECT_THAT(inferred_kinds(entries[1]), ElementsAre("drug", "chemical"));
  EXPECT_EQ(entries[2].name + ": " + entries[2].description + ": " + entries[2].kinds[0],
            "TP53: tumor protein p53: gene");
  EXPECT_THAT([&] { read_vocabularies({}, {folder.write("c.csv", "x,y\n1,2\n")}); },
              fails_with("no name column (found: x, y)"));
}

TEST(TextVectors, SharedWordsMakeTextsSimilar) {
  const std::vector<std::string> texts{"The zinc finger", "zinc zinc finger, the", "a kinase of the cell",
                                       "Kinase cell", "unique"};
  const SparseMatrix weights = tf_idf({}, texts).matrix;
  ASSERT_EQ(weights.columns, 4U);
  EXPECT_NEAR(weights.values[3] / weights.values[2], 1 + std::log(2), 1e-6);
  const Matrix vectors = svd_directions({}, weights, 300, 0);
  EXPECT_GT(dot(vectors.row(0), vectors.row(1)), 0.95);
  EXPECT_NEAR(dot(vectors.row(0), vectors.row(2)), 0, 1e-5);
  EXPECT_EQ(dot(vectors.row(4), vectors.row(4)), 0);
}

}  // namespace
}  // namespace forelink::test
