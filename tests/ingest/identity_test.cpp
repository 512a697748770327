#include <fmt/format.h>

#include "forelink/study.h"
#include "support.h"

namespace forelink::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

class OnePaperOnce : public testing::Test {
 protected:
  IngestOptions files(const std::vector<std::string>& contents) {
    IngestOptions options{.terms_from = TermsFrom::kGiven, .shows_joins = true};
    for (const auto& content : contents)
      options.inputs.push_back(folder.write(std::to_string(++count), content));
    return options;
  }

  /// Ingests the files twice and in every order, which must all give the same counts.
  StudyInfo info_of(std::vector<std::string> contents) {
    std::ranges::sort(contents);
    std::optional<StudyInfo> first;
    for (bool more = true; more; more = std::ranges::next_permutation(contents).found) {
      Study study = Study::temporary();
      for (int round = 0; round < 2; ++round) {
        study.ingest(files(contents));
        const StudyInfo info = study.info();
        if (!first) first = info;
        EXPECT_EQ(std::tie(info.papers, info.terms, info.links),
                  std::tie(first->papers, first->terms, first->links));
      }
    }
    return first.value_or(StudyInfo());
  }

  Folder folder;
  int count = 0;
};

TEST_F(OnePaperOnce, TenPapersFromRayyanEmbaseAndPubmedAreTenWithAllTheirTerms) {
  std::string pubmed;
  std::string rayyan;
  std::string embase = "Title,Author Names,Publication Year,Emtree Medical Index Terms,Medline PMID,DOI\n";
  for (int k = 0; k < 10; ++k) {
    const std::string doi = k < 7 ? fmt::format("10.5/k{}", k) : "";
    const std::string pmid = std::to_string(21234560 + k);
    pubmed += fmt::format(
        "PMID- {}\nDP  - 2011\nTI  - TNF-alpha in tumours of type {}.\nLID - {} [doi]\nMH  - a\n\n", pmid, k,
        doi);
    rayyan +=
        fmt::format("TY  - JOUR\nAN  - rayyan-{0}\nTI  - {1}\nY1  - 2011\nKW  - b\nDO  - {2}\nER  -\n", k,
                    fmt::format(fmt::runtime(k < 7 ? "TNF-α in tumors of type {}: a review"
                                                   : "TNF-<i>alpha</i> in Tumours of Type {}"),
                                k),
                    k < 7 ? doi + "   LK  - https://library.example/" : "");
    embase += fmt::format("TNF alpha in tumours of type {},A,2011,c,{},{}\n", k, k % 2 == 0 ? pmid : "", doi);
  }
  const StudyInfo info = info_of({pubmed, rayyan, embase});
  EXPECT_EQ(std::tie(info.papers, info.terms, info.links, info.records_merged),
            std::make_tuple(10, 3, 3, 20));
  EXPECT_THAT(info.records_merged_by,
              ElementsAre(Pair("DOI", 10), Pair("PMID", 5), Pair("title and year", 5)));
}

TEST_F(OnePaperOnce, AbstractsUnderOneDoiStayApartInEachKindOfFile) {
  std::string with_ids = "id,doi,year,title\n";
  std::string without = "doi,year,title\n";
  std::string ris;
  for (const std::string title : {"Kelp and gout in children", "Kelp and gout in adults", "Moss for burns"}) {
    with_ids += fmt::format("e{},10.5/s,2011,{}\n", title.size(), title);
    without += fmt::format("10.5/s,2011,{}\n", title);
    ris += fmt::format("TY  - ABST\nTI  - {}\nPY  - 2011\nDO  - 10.5/s\nER  -\n", title);
  }
  for (const auto& content : {with_ids, without, ris}) EXPECT_EQ(info_of({content}).papers, 3) << content;
  EXPECT_EQ(info_of({with_ids, without, ris}).papers, 3);
}

TEST_F(OnePaperOnce, ANumberThatIsNoPmidNeitherPartsNorJoinsPapers) {
  const std::string pubmed = "PMID- 21234567\nDP  - 2011\nTI  - Kelp and gout\nMH  - a\nMH  - b\n";
  EXPECT_EQ(info_of({pubmed, "id,year,title\n45678901,2011,Kelp and gout\n"}).papers, 1);
  const StudyInfo clash = info_of({pubmed, "id,year,title,terms\n21234567,2011,Moss for burns,c;d\n"});
  EXPECT_EQ(std::pair(clash.papers, clash.links), std::pair(2UL, 2UL));
}

TEST_F(OnePaperOnce, IngestAndPapersSayWhy) {
  const IngestOptions options = files({"PMID- 7\nDP  - 2011\nTI  - Kelp and gout\nLID - 10.5/k [doi]\n",
                                       "TY  - JOUR\nTI  - Kelp and gout\nPY  - 2011\nDO  - 10.5/k\nER  -\n",
                                       "pmid,year\n7,2011\n8,2011\n"});
  const JoinedRecords join = Study::temporary().ingest(options).joins.value().at(0);
  EXPECT_EQ(std::tie(join.record, join.same_as, join.joined_by), std::make_tuple("ris 10.5/k", "7", "DOI"));
  std::vector<std::pair<std::size_t, std::string>> joins;
  read_papers({}, options, [&](const PaperRecord& each) {
    joins.emplace_back(each.join.value().same_as, each.join->joined_by);
  });
  EXPECT_THAT(joins, ElementsAre(Pair(0, ""), Pair(1, "DOI"), Pair(1, "PMID"), Pair(0, "")));
}

TEST_F(OnePaperOnce, EveryRowOfAStatementTableCounts) {
  const StudyInfo info =
      info_of({"PMID,PREDICATE,SUBJECT_CUI,SUBJECT_NAME,OBJECT_CUI,OBJECT_NAME\n7,TREATS,C1,a,C2,b\n8,ISA,C1,"
               "a,C5,e\n7,CAUSES,C3,c,C2,b\n",
               "PMID- 7\nDP  - 2011\nMH  - d\n"});
  EXPECT_EQ(std::tie(info.papers, info.terms, info.links), std::make_tuple(1, 4, 6));
}

TEST_F(OnePaperOnce, AFewMorePapersLeaveTheOlderTextsToTheNextQuery) {
  std::string many;
  for (int k = 0; k < 10'000; ++k)
    many += fmt::format(R"({{"id":"p{}","year":2011,"title":"On lichen starch","terms":["kelp","moss"]}})"
                        "\n",
                        k);
  const auto paper = [&](const std::string& term) {
    return IngestOptions{
        .inputs = {folder.write(
            term, R"({"id":")" + term + R"(","year":2011,"title":"On kelp","terms":[")" + term + "\"]}")}};
  };
  Study study = Study::temporary();
  study.ingest({.inputs = {folder.write("many", many)}});
  EXPECT_FALSE(study.quick_info().is_provisional);
  study.ingest(paper("moss"));
  EXPECT_EQ(study.info().links, 1);
  study.ingest(paper("lichen starch"));
  const StudyInfo quick = study.quick_info();
  EXPECT_EQ(std::tie(quick.is_provisional, quick.papers, quick.links), std::make_tuple(true, 10'002, 1));
  const StudyInfo whole = study.info();
  EXPECT_EQ(std::tie(whole.is_provisional, whole.papers_by_year, whole.links),
            std::make_tuple(false, quick.papers_by_year, 3));
  study.ingest({.max_terms = 2});
  EXPECT_EQ(study.quick_info().papers_over_max_terms, 10'000);
}

}  // namespace
}  // namespace forelink::test
