#include <gtest/gtest.h>

#include "base/data_file.h"
#include "base/text.h"
#include "terms/heading_genes.h"
#include "terms/tagging/tagger.h"

namespace forelink::test {
namespace {

/// "words=name" for each mention that counts.
std::string counted_tags(const Dictionary& dictionary, std::string_view text) {
  Tagger tagger(dictionary);
  std::vector<std::string> found;
  for (const Mention& each : tagger.tag(text)) {
    if (each.certainty > Certainty::kOneWord) continue;
    found.push_back(std::string(text.substr(each.begin, each.end - each.begin)) + "=" +
                    dictionary.spelling_of(each.term).name);
  }
  return join(found, "; ");
}

std::string genes_in(std::string_view text, std::vector<Term> terms = {},
                     const std::vector<std::string>& stopped = {}) {
  return counted_tags(Dictionary(std::move(terms), {}, stopped, Dictionary::Genes::kBundled), text);
}

std::string gene_of_heading(const std::string& name, std::vector<std::string> synonyms = {}) {
  Tokenizer tokenizer;
  const auto* gene =
      gene_of_product({.name = name, .synonyms = std::move(synonyms), .tree_numbers = {"D12.776.1"}},
                      tokenizer)
          .gene;
  return gene != nullptr ? std::string(gene->symbol) : "";
}

TEST(Genes, AreFoundBySymbolAliasOrName) {
  EXPECT_EQ(genes_in("Microglia express GPNMB and Trem2."), "GPNMB=GPNMB; Trem2=TREM2");
  EXPECT_EQ(genes_in("TDP-43 protein in neurons."), "TDP-43=TARDBP");
  EXPECT_EQ(genes_in("Serum leptin and progranulin in patients."), "leptin=LEP; progranulin=GRN");
  EXPECT_EQ(genes_in("Mutations of hMLH1 in tumors."), "hMLH1=MLH1");
  EXPECT_EQ(genes_in("Cells secrete IFN-\u03B3 and IL-1 beta protein."), "IFN-\u03B3=IFNG; IL-1 beta=IL1B");
  EXPECT_EQ(genes_in("The dopamine D2 receptor gene in rats."), "dopamine D2 receptor=DRD2");
  EXPECT_EQ(genes_in("Phosphorylation of Rab10 in neurons."), "Rab10=RAB10");
  EXPECT_EQ(genes_in("Risk loci of the disease include GPNMB/7p15."), "GPNMB=GPNMB");
  EXPECT_EQ(genes_in("COX-2 expression in tumors."), "COX-2=PTGS2");
}

TEST(Genes, ANumberMayStandForTheNextMember) {
  EXPECT_EQ(genes_in("BRCA1/2 mutations in cancer."), "BRCA1=BRCA1; 2=BRCA2");
  EXPECT_EQ(genes_in("Apoptosis by caspase-3 and -9 in cells."), "caspase-3=CASP3; 9=CASP9");
}

TEST(Genes, AnAcronymMeansWhatThePaperSays) {
  EXPECT_EQ(genes_in("Serum butyrylcholinesterase (BuChE) in patients. BuChE fell."),
            "butyrylcholinesterase=BCHE; BuChE=BCHE; BuChE=BCHE");
  EXPECT_EQ(genes_in("Patients with coronary artery disease (CAD). CAD was treated."), "");
  EXPECT_EQ(genes_in("Mutations of the APC gene in colon cancer."), "APC=APC");
  EXPECT_EQ(genes_in("Patients took 5 mg BID, and DBP fell."), "");
}

TEST(Genes, WordsThatOnlyLookLikeThemAreNone) {
  for (const auto* text : {"A large impact of the rest on mice with a tumor.",
                           "Gene expression in CA1 neurons.", "Kinase signaling by cAMP in cells.",
                           "The epsilon4 allele in dementia.", "Abeta peptide in the brain."})
    EXPECT_EQ(genes_in(text), "") << text;
}

TEST(Genes, PapersOfOtherFieldsHaveNone) {
  EXPECT_EQ(genes_in("Perovskite solar cells on FTO glass"), "");
  EXPECT_EQ(
      genes_in(
          "Training a GAN\nWe train a GAN on images, and compare its MAP and F1 with those of GPT2. The "
          "model "
          "runs on a board with DDR2 memory, and a variant of it is twice as fast. We set the size of each "
          "layer by a search, and report the mean of five runs."),
      "");
}

TEST(Genes, GiveWayToATermWithTheSameWordsAndToTheStopList) {
  EXPECT_EQ(genes_in("Leptin binds the leptin receptor in neurons.", {{.name = "Leptin"}}),
            "Leptin=Leptin; leptin receptor=LEPR");
  EXPECT_EQ(genes_in("TDP-43 and GPNMB in neurons.", {}, {"TDP-43"}), "GPNMB=GPNMB");
}

TEST(Genes, AVocabularysOwnTakeThePlaceOfTheBundled) {
  const std::vector<Term> own{
      {.name = "XYZAB1", .synonyms = {"QRS7"}, .description = "example kinase 1", .kinds = {"gene"}}};
  EXPECT_EQ(genes_in("XYZAB1 and GPNMB", own), "XYZAB1=XYZAB1");
  EXPECT_EQ(genes_in("On QRS7, or example kinase-1", own), "QRS7=XYZAB1; example kinase-1=XYZAB1");
}

TEST(Genes, AProteinsHeadingNamesItsGeneButAFamilyNamesNone) {
  EXPECT_EQ(gene_of_heading("Progranulins"), "GRN");
  EXPECT_EQ(gene_of_heading("Proto-Oncogene Proteins c-fos"), "FOS");
  EXPECT_EQ(gene_of_heading("Receptors, Dopamine D2"), "DRD2");
  EXPECT_EQ(gene_of_heading("Chemokine CCL2"), "CCL2");
  EXPECT_EQ(gene_of_heading("Hexokinase", {"Hexokinase II"}), "");
  EXPECT_EQ(gene_of_heading("Caspases", {"Caspase 3", "Caspase 9"}), "");
  EXPECT_EQ(gene_of_heading("Lipoproteins, HDL2", {"HDL2"}), "");
}

TEST(Genes, EachUsualNameBelongsToABundledGene) {
  for (const auto& [symbol, names] : data_map("senses/gene_names.tsv"))
    EXPECT_NE(GeneNames::bundled().with_symbol(symbol), nullptr) << symbol;
}

TEST(Tagger, ARangeOfLettersIsNoAcronym) {
  const Dictionary dictionary({{.name = "Alzheimer Disease", .synonyms = {"AD"}}}, {}, {});
  EXPECT_EQ(counted_tags(dictionary, "Four types (A-D) are known."), "");
  EXPECT_EQ(counted_tags(dictionary, "Alzheimer disease (AD) has types A-D."),
            "Alzheimer disease=Alzheimer Disease; AD=Alzheimer Disease");
}

}  // namespace
}  // namespace forelink::test
