#include <fmt/format.h>

#include "forelink/study.h"
#include "study/load_corpus.h"
#include "study/load_statements.h"
#include "support.h"

namespace forelink::test {
namespace {

std::vector<std::string> subjects_that_treat(const std::filesystem::path& study) {
  const Store store(study, Store::Mode::kOpen);
  const Corpus corpus = load_corpus({}, store);
  std::vector<std::string> subjects;
  for (const Claim& claim : load_claims(store, corpus, "treats"))
    subjects.push_back(corpus.terms[claim.subject].name);
  return subjects;
}

TEST(Statements, QualifiersLetOnlyAMedicineTreat) {
  const Folder folder;
  const auto mesh = folder.write("mesh.tsv",
                                 "id\tname\ttree_numbers\tactions\nD1\tHexokinase\tD08.811.913\t\n"
                                 "D2\tAsparaginase\tD08.811.277\tD9\nD3\tErythropoietin\tD12.644.276.374\t\n"
                                 "D4\tGlucosylceramidase\tD08.811.277.450\t\n");
  std::string medline;
  int pmid = 0;
  for (const auto* headings :
       {"Hexokinase/therapeutic use", "Asparaginase/therapeutic use", "Erythropoietin/therapeutic use",
        "Glucosylceramidase/therapeutic use\nMH  - Enzyme Replacement Therapy"})
    medline += fmt::format("PMID- {0}\nDP  - 2001\nTI  - Paper {0}\nMH  - {1}\nMH  - Anemia/drug therapy\n\n",
                           ++pmid, headings);
  const auto path = folder.path("study");
  const auto ingest = [&](const std::filesystem::path& file) {
    Study::open_or_create(path).ingest({.inputs = {file}, .vocabularies = {mesh}});
  };
  ingest(folder.write("papers.txt", medline));
  EXPECT_THAT(subjects_that_treat(path),
              testing::UnorderedElementsAre("Asparaginase", "Erythropoietin", "Glucosylceramidase"));

  ingest(folder.write("stated.csv", "subject,relation,object,year\nHexokinase,treats,Anemia,2002\n"));
  EXPECT_THAT(subjects_that_treat(path), testing::Contains("Hexokinase").Times(1));
}

}  // namespace
}  // namespace forelink::test
