#include <fmt/format.h>

#include "base/text.h"
#include "read/formats.h"
#include "read/limits.h"
#include "read/table.h"
#include "support.h"

namespace forelink::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Read : PaperSink {
  explicit Read(std::string_view content, const ReadOptions& options = {}) {
    TextStream text(ByteStream::of("input", content));
    read_any_format(text, options, *this);
  }

  void paper(const Paper& paper) override {
    std::vector<std::string> terms;
    for (const auto& term : paper.terms.value_or(std::vector<GivenTerm>())) terms.push_back(term.name);
    lines.push_back(fmt::format("{} {} {} [{}]", paper.id, paper.date ? paper.date->year : 0, paper.title,
                                join(terms, "|")));
    papers.push_back(paper);
  }
  void deletion(const std::string& pmid, int /*version*/) override { lines.push_back("delete " + pmid); }
  void broken(std::size_t line, std::string_view /*problem*/) override {
    lines.push_back(fmt::format("broken {}", line));
  }
  void warning(const Message& text) override { warnings += text.text(); }
  void years_are_estimates() override { warnings += "estimates"; }

  std::vector<std::string> lines;
  std::vector<Paper> papers;
  std::string warnings;
};

auto reading(const std::string& content) {
  return [content] { const Read read(content); };
}

const std::string kArticle = R"(<PubmedArticle><MedlineCitation><PMID Version="2">7</PMID><Article>
<Journal><JournalIssue><PubDate><MedlineDate>Winter 1998-1999</MedlineDate></PubDate></JournalIssue></Journal>
<ArticleTitle>Ca<sup>2+</sup> &amp; <i>pain</i>.</ArticleTitle><ELocationID EIdType="pii">10.9/no</ELocationID>
<Abstract><AbstractText Label="AIM">One <mml:math><mml:mi>x</mml:mi></mml:math>.</AbstractText>
<AbstractText Label="END">Two.</AbstractText></Abstract><ArticleDate><Year>1997</Year><Month>11</Month></ArticleDate>
</Article><ChemicalList><Chemical><NameOfSubstance UI="C1">drugamine</NameOfSubstance></Chemical></ChemicalList>
<CommentsCorrectionsList><CommentsCorrections><PMID>99</PMID></CommentsCorrections></CommentsCorrectionsList>
<MeshHeadingList><MeshHeading><DescriptorName UI="D1">Pain</DescriptorName><QualifierName>therapy</QualifierName>
</MeshHeading></MeshHeadingList><KeywordList><Keyword>ache</Keyword></KeywordList></MedlineCitation><PubmedData>
<ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.9/cited</ArticleId></ArticleIdList></Reference>
</ReferenceList><ArticleIdList><ArticleId IdType="doi">10.1/OWN</ArticleId></ArticleIdList></PubmedData></PubmedArticle>)";

const std::string kSet = R"(<?xml version="1.0"?><PubmedArticleSet>)" + kArticle + "</PubmedArticleSet>";

TEST(PubmedXml, ReadsARecordByPath) {
  const Read read(kSet);
  ASSERT_THAT(read.lines, ElementsAre("7 1998 Ca2+ & pain. [drugamine|Pain|ache]"));
  const Paper& paper = read.papers[0];
  EXPECT_EQ(paper.abstract, "One x. Two.");
  EXPECT_EQ(paper.doi, "10.1/own");
  EXPECT_EQ(paper.date->month, 0);
  EXPECT_EQ(paper.version, 2);
  EXPECT_EQ((*paper.terms)[1].id, "D1");
  EXPECT_THAT(paper.qualified_terms, ElementsAre("Pain/therapy"));
}

TEST(PubmedXml, ReadsBooksDeletionsAndJoinedDownloads) {
  const std::string more = R"(<PubmedArticleSet><PubmedBookArticle><BookDocument><PMID>8</PMID><Book>
    <BookTitle>Reviews</BookTitle><PubDate><Year>1993</Year></PubDate></Book><ContributionDate><Year>2006</Year>
    </ContributionDate></BookDocument></PubmedBookArticle><PubmedArticle/>
    <DeleteCitation><PMID>5</PMID></DeleteCitation></PubmedArticleSet><!-- end -->)";
  EXPECT_THAT(Read("\n" + kSet + "\n" + more).lines,
              ElementsAre(HasSubstr("7 1998"), "8 2006 Reviews []", "broken 15", "delete 5"));
  std::string many;
  for (int k = 0; k < 300; ++k) many += kSet + "\n";
  EXPECT_EQ(Read(many).papers.size(), 300U);
}

TEST(PubmedXml, AnyCutIsReportedAsTruncation) {
  for (std::size_t size = 60; size < kSet.size(); size += 7)
    EXPECT_THAT(reading(kSet.substr(0, size)), fails_with("truncated")) << size;
}

TEST(Limits, AreRefusedByName) {
  EXPECT_THAT(reading("<!DOCTYPE x [<!ENTITY a 'b'>]>" + kArticle), fails_with("entity"));
  std::string deep = "<PubmedArticleSet>";
  for (std::size_t k = 0; k < kMaxNesting; ++k) deep += "<a>";
  EXPECT_THAT(reading(deep), fails_with("nest"));
  std::string nested;
  for (std::size_t k = 0; k <= kMaxNesting; ++k) nested.insert(0, "<a>").append("</a>");
  EXPECT_THAT(Read("<PubmedArticle>" + nested + "</PubmedArticle>").lines, ElementsAre("broken 1"));
  EXPECT_THAT(Read("@article{a, title=" + std::string(300, '{') + std::string(301, '}')).lines,
              ElementsAre("broken 1"));
  const std::string huge(kMaxRecordBytes + kMebibyte, 'x');
  for (const std::string start :
       {"<PubmedArticle><a>", R"({"title":")", R"([{"title":")", "year,title\n2001,\""}) {
    EXPECT_THAT(reading(start + huge), fails_with("16 MiB")) << start;
  }
}

TEST(Json, LinesArraysAndIndentedObjectsAgree) {
  const std::string a = R"({"id":1,"Year":"2001","title":"A }\"{","terms":["x"," y",{"name":"z","id":"Z"}]})";
  const std::string b = "{\n  \"pmid\": 2.0,\n  \"date\": \"2002-03-01\",\n  \"keywords\": \"p; q\"\n}";
  const auto expected = ElementsAre("1 2001 A }\"{ [x| y|z]", "2 2002  [p|q]");
  EXPECT_THAT(Read(a + "\n\n" + squeeze_spaces(b)).lines, expected);
  EXPECT_THAT(Read("```json\n// Papers\n" + a + "\n" + squeeze_spaces(b) + "\n```").lines, expected);
  EXPECT_THAT(Read("[" + a + ",\n" + b + "]").lines, expected);
  EXPECT_THAT(Read(b + "\n" + a).lines, testing::UnorderedElementsAre(HasSubstr("2001"), HasSubstr("2002")));
  EXPECT_THAT(reading("[" + a + ",\n"), fails_with("truncated"));
}

TEST(Json, ABrokenLineIsLocatedAndALastOneThatStopsShortIsTruncation) {
  const std::string good = R"({"id":"a","year":2001,"terms":["x"]})"
                           "\n";
  EXPECT_THAT(Read("{\"id\":\n" + good + "[1]\n" + good).lines,
              ElementsAre("broken 1", "a 2001  [x]", "broken 3", "a 2001  [x]"));
  for (std::size_t size = 1; size + 1 < good.size(); ++size) {
    EXPECT_THAT(reading(good + good.substr(0, size)), fails_with("line 2: the file ends")) << size;
  }
}

TEST(Tables, SpreadsheetHabitsChangeNothing) {
  for (const std::string content : {
           "id,year,title,terms\n1,2001,\"A, B\",x|y\n",
           "sep=;\r\nID;Year;Title;Terms\r\n1;2001;A, B;\"x; y\"\r\n;;;\r\n",
           "My export, by year\n\n PMID \tPublication Year\tArticle Title\tMeSH Terms\t\t\n\n1.0\t2001.0\tA, "
           "B\tx;y\t\t",
           "\xEF\xBB\xBF,id,date,title,terms\r0,1,3 May 2001, \"A, B\" ,\"['x', "
           "'y']\"\r,id,date,title,terms\r",
           "id,year,title,term 1,term 2,term 3\n1,2001,\"A, B\",x,y,\n",
       }) {
    EXPECT_THAT(Read(content).lines, ElementsAre("1 2001 A, B [x|y]")) << content;
  }
}

TEST(Tables, UnquotedTsvKeepsItsQuotes) {
  EXPECT_THAT(Read("title\tyear\tterms\n\"Open\t2001\tx\n\"Foo\" bar\t2002\ty\n5 in\"\t2003\tz\n").lines,
              ElementsAre(" 2001 \"Open [x]", " 2002 \"Foo\" bar [y]", " 2003 5 in\" [z]"));
}

TEST(Tables, CommasSeparateTermsOnlyIfNothingElseDoesAndThatIsSaid) {
  const Read commas("year,terms\n2001,\"a, b\"\n");
  EXPECT_THAT(commas.lines, ElementsAre(" 2001  [a|b]"));
  EXPECT_THAT(commas.warnings, HasSubstr("--term-separator"));
  EXPECT_THAT(Read("year,terms\n2001,\"a, b\"\n2002,c;d\n").lines,
              ElementsAre(" 2001  [a, b]", " 2002  [c|d]"));
}

TEST(Tables, FaultsAreNamed) {
  EXPECT_THAT(reading("Title,Authors,Abstract\na,b,c\n"),
              fails_with("no year column (found: Title, Authors, Abstract)"));
  EXPECT_THAT(reading("year,title,terms\n2001,\"open"),
              fails_with("line 2: the file ends inside a quoted cell"));
  EXPECT_THAT(reading("year,title,terms\n2001,a,x\n2002,b"), fails_with("line 3: the last row stops"));

  EXPECT_THAT(Read("title,year,terms\nA, B,2001,x\n").lines, ElementsAre("broken 2"));
  const ReadOptions options{.year_column = "When", .terms_columns = {"What"}};
  EXPECT_THAT(Read("year,when,what,terms\n1999,2001,x;y,z\n", options).lines, ElementsAre(" 2001  [x|y]"));
  EXPECT_THAT([&] { Read("year,terms\n2001,x\n", options); }, fails_with("no column 'When'"));
}

TEST(Tables, RandomCellsSurviveQuotingAcrossBufferEnds) {
  const Folder folder;
  Random random(1);
  for (const char delimiter : {',', ';', '\t'}) {
    std::string content = fmt::format("a{0}b{0}c\n", delimiter);
    std::vector<std::string> cells;
    while (content.size() < 200'000 || cells.size() % 3 != 0) {
      std::string& cell = cells.emplace_back("x");
      for (auto left = random.below(12); left > 0; --left)
        cell += std::string_view("ab \",;\n\\")[random.below(8)];
      cell += 'x';
      content += '"';
      for (const char c : cell) content.append(c == '"' ? 2 : 1, c);
      content += {'"', cells.size() % 3 == 0 ? '\n' : delimiter};
    }
    TextStream text(ByteStream::of("input", content));
    Table table(text, [](const std::string& key) { return key == "a" || key == "b" || key == "c"; });
    std::vector<std::string> read;
    while (table.next()) {
      for (std::size_t k = 0; k < table.width(); ++k) read.emplace_back(table.cell(k));
    }
    ASSERT_TRUE(read == cells) << delimiter;
  }
}

/// Under the sanitizers this also shows that no damage makes a reader touch memory that is not its own.
TEST(Readers, DamagedFilesAreReadOrRefusedByName) {
  Random random(2);
  for (const std::string& sample :
       {kSet, std::string("id\tyear\tterms\n1\t2001\t\"['a','b']\"\n2\t1 May 2002\tx(;)y\n"),
        std::string(R"([{"id":"1","year":2001,"terms":["a",{"name":"b"}]},{"year":[1]}])")}) {
    for (int trial = 0; trial < 400; ++trial) {
      std::string content = sample;
      for (auto edits = 1 + random.below(3); edits > 0; --edits) {
        const std::string piece = random.below(2) == 0
                                      ? std::string(1, static_cast<char>(random.next()))
                                      : sample.substr(random.below(sample.size()), random.below(9));
        content.replace(random.below(content.size()), random.below(4), piece);
      }
      try {
        const Read read(content);
      } catch (const Error& error) {
        ASSERT_THAT(error.what(), testing::StartsWith("input"));
      }
    }
  }
}

}  // namespace
}  // namespace forelink::test
