#include "terms/kinds.h"

#include "base/text.h"
#include "support.h"
#include "terms/generic.h"
#include "terms/vocabulary.h"

namespace forelink::test {
namespace {

std::string main_kind(const std::string& name) {
  const auto kinds = kinds_by_name(name);
  return kinds.empty() ? "" : kinds[0];
}

/// The kinds of a made-up heading with one pharmacological class, or none if `class_number` is empty.
std::string heading_kinds(const std::string& name, const std::string& number,
                          const std::string& class_number = "", const std::string& description = "") {
  Term term{.name = name, .id = "D1", .description = description, .tree_numbers = {number}};
  if (!class_number.empty()) {
    term.actions = {"D2"};
    term.class_numbers = {class_number};
  }
  return join(kinds_of_entry(term), " ");
}

TEST(Kinds, NamesShowDrugsDiseasesAndGenes) {
  for (const auto* name : {"foozumab", "Barotinib Mesylate", "quxavir", "Zorbal Hydrochloride", "Lithium",
                           "Warfarin Sodium", "Zika Vaccines", "Botulinum Toxins, Type A"})
    EXPECT_EQ(main_kind(name), "drug") << name;
  for (const auto* name : {"uveitis", "Carcinoma, Renal Cell", "dementia with Lewy bodies", "Foo Syndrome",
                           "Diabetes Mellitus, Type 2", "anaemia"})
    EXPECT_EQ(main_kind(name), "disease") << name;
  for (const auto* name :
       {"FOO1 protein, human", "Trem2", "TDP-43", "clusterin", "Receptors, Dopamine D2", "BRCA1"})
    EXPECT_EQ(main_kind(name), "gene") << name;
  for (const auto* name : {"apoptosis", "Disease Progression", "Chronic Disease", "reservoir", "MRI", "CA1",
                           "Rest", "rapamycin pathway", "Term001", "stroma", "+"})
    EXPECT_EQ(main_kind(name), "") << name;
  for (const auto* name : {"Somatostatin", "puromycin"}) EXPECT_EQ(main_kind(name), "chemical") << name;
}

TEST(Kinds, ADrugIsWhatAPatientCanBeGiven) {
  const std::string therapy = "D27.505.954.427";
  const std::string mechanism = "D27.505.519.389";
  EXPECT_EQ(heading_kinds("Foo", "D03.1.2", therapy), "drug chemical");
  EXPECT_EQ(heading_kinds("Foo", "D03.1.2", mechanism), "chemical");
  EXPECT_EQ(heading_kinds("Foo", "D03.1.2", mechanism, "It is used in the treatment of gout."),
            "drug chemical");
  EXPECT_EQ(heading_kinds("Foo", "D03.1.2", therapy, "It is now mainly a research tool."), "chemical");
  EXPECT_EQ(heading_kinds("Foo", "D03.1.2", "D27.888.723.491"), "chemical") << "an insecticide";
  EXPECT_EQ(heading_kinds("Foo", "D03.1.2", "D27.720.233"), "chemical") << "a dye";
  EXPECT_EQ(heading_kinds("Fooines", "D03.1.2", therapy), "chemical") << "a family";
  EXPECT_EQ(heading_kinds("Foo Synthase", "D08.811.1", therapy), "chemical") << "the body's own enzyme";
  EXPECT_EQ(heading_kinds("Foozumab", "D12.776.124.1"), "drug chemical");
}

TEST(Kinds, HeadingsShowOneGenesProductAndWhatIsNoDisease) {
  EXPECT_EQ(heading_kinds("Presenilin-1", "D12.776.543.1"), "gene chemical");
  EXPECT_EQ(heading_kinds("Presenilins", "D12.776.543"), "chemical");
  EXPECT_EQ(heading_kinds("FOO1 protein, human", "D12.776.543.C1"), "gene chemical");
  EXPECT_EQ(heading_kinds("Foo", "C10.1"), "disease");
  EXPECT_EQ(heading_kinds("Foo", "C23.550.291.1"), "phenotype");
  EXPECT_EQ(heading_kinds("Arthritis, Experimental", "C05.1"), "phenotype");
}

TEST(Kinds, QualifiersShowWhatANameDoesNot) {
  const auto kinds = [](const std::string& name, const QualifierCounts& counts) {
    return join(kinds_by_qualifiers(name, counts), " ");
  };
  EXPECT_EQ(kinds("Foo", {{"therapeutic use", 2}, {"pharmacology", 3}}), "drug chemical");
  EXPECT_EQ(kinds("Foo", {{"therapeutic use", 1}, {"metabolism", 30}}), "chemical");
  EXPECT_EQ(kinds("Foo Inhibitors", {{"therapeutic use", 5}}), "chemical");
  EXPECT_EQ(kinds("Foo", {{"drug therapy", 1}, {"genetics", 9}}), "disease");
  EXPECT_EQ(kinds("Foo", {{"methods", 1}}), "technique");
  EXPECT_EQ(kinds("Foo", {{"genetics", 9}}), "");
}

TEST(Kinds, ToolsStandInsAndUmbrellasAreGeneric) {
  const auto is_generic_name = [](const std::string& name) {
    return is_generic({.name = name, .kinds = kinds_by_name(name)});
  };
  for (const auto* name : {"Transcriptome", "brain organoids", "CRISPR/Cas9", "fMRI", "Foo Rating Scale",
                           "Rotterdam Study", "HeLa Cells", "plasma biomarkers", "lipidomics",
                           "Foobenzimidazoles", "Aniline Compounds", "Nerve Tissue Proteins", "Tetrodotoxin",
                           "2-(4-(foo)phenyl)-6-bar", "Kidney Diseases", "Rats, Wistar"})
    EXPECT_TRUE(is_generic_name(name)) << name;
  for (const auto* name :
       {"Microglia", "tau pathology", "Autophagy", "Metformin", "Factor V", "Th17 Cells", "TREM2",
        "Inflammatory Bowel Diseases", "Reactive Oxygen Species", "Kidney Failure"})
    EXPECT_FALSE(is_generic_name(name)) << name;
  EXPECT_TRUE(is_generic({.name = "Foo Proteins", .tree_numbers = {"D12.776.999"}}));
  EXPECT_FALSE(is_generic({.name = "Foo Proteins", .tree_numbers = {"D12.776.999.1"}}));
  EXPECT_FALSE(is_generic({.name = "PCR", .id = "PCR"})) << "the node of an edge list";
}

TEST(Kinds, AFetchedTablesInferredKindsAreNotTakenAsStated) {
  const Folder folder;
  const std::string row = "D1\tFoo\t\tD03.1.2\t\t\tD2\tdrug|chemical\n";
  const std::string header = "id\tname\tsynonyms\ttree_numbers\tdescription\tsemantic_types\tactions\tkind";
  EXPECT_EQ(read_vocabularies({}, {folder.write("fetched", header + "s\n" + row)}).at(0).kinds.size(), 0U);
  EXPECT_EQ(read_vocabularies({}, {folder.write("own", header + "\n" + row)}).at(0).kinds.size(), 2U);
}

}  // namespace
}  // namespace forelink::test
