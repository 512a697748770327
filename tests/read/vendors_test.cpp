#include "base/text.h"
#include "read/documents.h"
#include "read/formats.h"
#include "read/given_terms.h"
#include "read/values.h"
#include "support.h"

namespace forelink::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct VendorFile : PaperSink {
  explicit VendorFile(std::string_view content, const std::string& encoding = "") {
    for (const Document& document : documents_in(ByteStream::of("input", content))) {
      TextStream text(document.open(), encoding);
      read_any_format(text, {}, *this);
      read_as = text.decoder().other_encoding();
    }
  }

  void paper(const Paper& paper) override { papers.push_back(paper); }
  void deletion(const std::string& /*pmid*/, int /*version*/) override {}
  void broken(std::size_t /*line*/, std::string_view problem) override { warnings += problem; }
  void warning(const Message& text) override { warnings += text.text(); }
  void note(std::string_view text) override { notes += text; }
  void years_are_estimates() override {}

  std::vector<Paper> papers;
  std::string warnings;
  std::string notes;
  std::string read_as;
};

std::vector<std::string> term_names(const Paper& paper) {
  std::vector<std::string> names;
  for (const auto& term : paper.terms.value_or(std::vector<GivenTerm>())) names.push_back(term.name);
  return names;
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): each sample spans several literals.

/// One paper of May 2011, as each vendor exports it.
const std::vector<std::string> kVendorSamples{
    "Item Title,Publication Title,Item DOI,Published Year,Published Month,Abstract,IEEE Terms,PubMed ID\n"
    "Kelp and gout,J,10.5/k,2011,May,It helped.,Kelp;Gout,PUBMED 21234567\n",
    "Publication Type,Article Title,Author Keywords,Abstract,Publication Date,Publication Year,DOI,Pubmed "
    "Id\n"
    "J,Kelp and <i>gout</i>,Kelp; N/A; Gout,<jats:p>It helped.</jats:p>,15-May,2011,10.5/k,21234567\n",
    "PT\tTI\tDE\tAB\tPD\tPY\tDI\tPM\tUT\nJ\tKelp and gout\tKelp; Gout\tIt helped.\tMAY "
    "15\t2011\t10.5/k\t21234567\tWOS:1\n",
    "id,display_name,publication_date,doi,ids.pmid,abstract,concepts.display_name,concepts.score\n"
    "W1,Kelp and gout,40666,https://doi.org/10.5%2Fk,https://pubmed.ncbi.nlm.nih.gov/21234567,It "
    "helped.,Kelp|Geology|Gout,0.9|0.1|0.5\n",
    "\"SEARCH QUERY\",\"kelp\"\n-----\n\n\"TITLE\",\"Kelp and gout\"\n\"AUTHOR NAMES\",\"A\",\"B\"\n"
    "\"SOURCE\",\"J (2011) 1. Date of Publication: May 2011\"\n\"ABSTRACT\",\"It helped.\"\n"
    "\"EMTREE DRUG INDEX TERMS\",\"Kelp (drug therapy, oral drug administration)\",\"Gout\"\n"
    "\"MEDLINE PMID\",\"21234567\"\n\"DOI\",\"10.5/k\"\n",
    "1.\nDB  - Ovid MEDLINE(R)\nT1  - Kelp and gout\nTY  - JOUR\nID  - 21234567\nY1  - 2011/05//\nN2  - It "
    "helped.\n"
    "KW  - *Kelp/tu [Therapeutic Use]\nKW  - Gout/dt, bl [Drug Therapy, Blood]\nL3  - 10.5/k\nER  - \n",
    "TY\u00A0 -\u00A0JOUR\nTI\u00A0\u00A0- Kelp and gout\nPY  - 2011\nDA  - May 3\nAB  - It\nAB  - "
    "helped.\nKW  - Kelp\nKW  - "
    "Gout\nDO  - 10.5/k     LK  - https://library.example/1\nDB  - Embase\nAN  - 7654321\nC5  - 21234567\nER "
    " -\n",
    "PMID- 21234567\nDP  - 2011 May\nTI  - [Not Available].\nTT  - Kelp and gout\nOAB - Cela aide.\nOABL- "
    "fre\nOAB - "
    "It\n   \n      helped.\nOABL- eng\nLID - e1 [pii]\nLID - 10.5/k [doi]\nRN  - 0 (Kelp)\nRN  - Gout\n\nA "
    "remark\n",
    "<PubmedArticle><MedlineCitation><PMID>21234567</PMID><Article><ArticleTitle>[Not "
    "Available].</ArticleTitle>"
    "<ELocationID EIdType='doi'>10.5/k</ELocationID><VernacularTitle>Kelp and "
    "gout</VernacularTitle><ArticleDate>"
    "<Year>2011</Year><Month>5</Month></ArticleDate></Article><OtherAbstract "
    "Language='fre'><AbstractText>Cela aide."
    "</AbstractText></OtherAbstract><OtherAbstract "
    "Language='eng'><AbstractText>It</AbstractText><AbstractText>helped."
    "</AbstractText></OtherAbstract><KeywordList><Keyword>Kelp</Keyword><Keyword>Gout</Keyword></KeywordList>"
    "</MedlineCitation></PubmedArticle>",
    "%0 Journal Article\n%T Kelp and gout\n%D 2011\n%8 May\n%R 10.5/k\n%K Kelp\nGout\n%X It helped.\n%M "
    "21234567\n%W NLM\n",
    "<xml><records><record><titles><title><style>Kelp and "
    "</style><style>gout</style></title><secondary-title>J"
    "</secondary-title></titles><keywords><keyword>Kelp&#xD;Gout</keyword></keywords><dates><year>2011</"
    "year><pub-dates>"
    "<date>May 3</date></pub-dates></dates><accession-num>21234567</accession-num><abstract>It "
    "helped.</abstract>"
    "<electronic-resource-num>10.5/k</electronic-resource-num><remote-database-provider>NLM</"
    "remote-database-provider>"
    "</record></records></xml>",
    "Database: Embase\n\n<1. >\nVN  - Ovid Technologies\nDB  - Embase\nUI  - 600000001\nTI  - Kelp and "
    "gout\nMH  - *Kelp\n"
    "AB  - It helped.\nDO  - http://dx.doi.org/10.5/k\nPM  - 21234567\nDP  - May 2011\nMH  - Gout\n\nLink to "
    "the text\n",
    "<1>\nUnique Identifier\n  21234567\nTitle\n  Kelp and gout\nMeSH Subject Headings\n    Kelp/tu "
    "[Therapeutic Use]\n"
    "    *Gout\nAbstract\n  It helped.\nDigital Object Identifier\n  https://dx.doi.org/10.5/k\nDate of "
    "Publication\n  "
    "2011 May\n",
    R"({"status":"ok","message":{"facets":{"a":["}"]},"items":[{"title":["Kelp and gout"],"DOI":"10.5/K","created":{"date-parts":[[2020]]},
       "issued":{"date-parts":[[2011,5]]},"abstract":"<jats:p>It helped.</jats:p>","subject":["Kelp","Gout"],"PMID":"21234567"}],"query":{}}})",
    R"([{"id":3,"title":"Kelp and gout","DOI":"10.5/k","keyword":"Kelp, Gout","issued":{"date-parts":[["2011","5",3]]},
       "abstract":"It helped.","note":"Citation Key: a\nPMID: 21234567"}])",
    R"({"hitCount":1,"request":{"queryString":"kelp"},"resultList":{"result":[{"id":"21234567","source":"MED","pmid":"21234567",
       "doi":"10.5/k","title":"Kelp and &lt;i&gt;gout&lt;/i&gt;","pubYear":"2011","journalInfo":{"monthOfPublication":5},
       "abstractText":"It helped.","meshHeadingList":{"meshHeading":[{"descriptorName":"Kelp"}]},"keywordList":{"keyword":["Gout"]}}]}})",
    "<responseWrapper><resultList><result><id>21234567</id><pmid>21234567</pmid><doi>10.5/k</doi><title>Kelp "
    "and gout"
    "</title><journalInfo><dateOfPublication>2011 May</dateOfPublication></journalInfo><abstractText>It "
    "helped."
    "</abstractText><keywordList><keyword>Kelp</keyword><keyword>Gout</keyword></keywordList></result></"
    "resultList>"
    "</responseWrapper>",
    R"({"offset":0,"data":[{"citingPaper":{"paperId":"ab","externalIds":{"DOI":"10.5/k","PubMed":"21234567"},
       "title":"Kelp and gout","abstract":"It helped.","year":2011,"publicationDate":"2011-05-03","keywords":["Kelp","Gout"]}}]})"};

// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(Vendors, EachExportGivesTheSamePaper) {
  for (const std::string& content : kVendorSamples) {
    SCOPED_TRACE(content);
    const VendorFile file(content);
    ASSERT_EQ(file.papers.size(), 1);
    const Paper& paper = file.papers[0];
    EXPECT_EQ(std::tie(paper.pmid, paper.doi, paper.title, paper.abstract),
              std::make_tuple("21234567", "10.5/k", "Kelp and gout", "It helped."));
    EXPECT_EQ(paper.date.value_or(Date()).last_month(), month_of(2011, 5));
    EXPECT_THAT(term_names(paper), ElementsAre("Kelp", "Gout"));
    EXPECT_EQ(file.warnings, "");
  }
}

TEST(Vendors, CochraneKeepsQualifiersApart) {
  const VendorFile file(
      "Record #1 of 2\nID: CN-1\nTI: Kelp\nYR: 2011\nPM: PUBMED 21234567,7\nKY: Gout [*drug therapy, blood]; "
      "*Kelp\n"
      "AB: One.\nAIM: Two.\n\nRecord #2 of 2\nTI: Moss\nYR: 2012\n");
  ASSERT_EQ(file.papers.size(), 2);
  EXPECT_EQ(std::tie(file.papers[0].pmid, file.papers[0].abstract),
            std::make_tuple("21234567", "One. AIM: Two."));
  EXPECT_THAT(term_names(file.papers[0]), ElementsAre("Gout", "Kelp"));
  EXPECT_THAT(file.papers[0].qualified_terms, ElementsAre("Gout/drug therapy", "Gout/blood"));
}

TEST(Vendors, OnlyKnownQualifiersLeaveATerm) {
  for (const auto* value : {"*Gout [drug therapy]", "Gout (drug therapy)", "Gout/dt [Drug Therapy]",
                            "Gout/*drug therapy", "Gout -- Drug Therapy"}) {
    Paper paper;
    add_heading(value, false, paper);
    EXPECT_THAT(term_names(paper), ElementsAre("Gout")) << value;
    EXPECT_THAT(paper.qualified_terms, ElementsAre("Gout/drug therapy")) << value;
  }
  for (const auto* value : {"Vitamin B (12)", "CD4/CD8 ratio", "Retention (Psychology)", "[18F]FDG",
                            "mg/dl [SI]", "diagnosis/therapy", "NA", "t(9;22)"}) {
    Paper paper;
    add_heading(value, false, paper);
    EXPECT_THAT(term_names(paper), ElementsAre(value));
  }
}

TEST(Vendors, PlaceholdersAreDroppedAndCounted) {
  const VendorFile table("year,keywords\n2011,Kelp;none;-;n/a\n2011,[No keywords available]\n");
  EXPECT_THAT(term_names(table.papers[0]), ElementsAre("Kelp"));
  EXPECT_EQ(std::pair(table.papers[0].placeholders, table.papers[1].placeholders), std::pair(3UL, 1UL));
  EXPECT_THAT(term_names(VendorFile(R"({"year":2011,"terms":["N/A","*a [drug therapy]"," b"]})").papers[0]),
              ElementsAre("*a [drug therapy]", " b"));
}

TEST(Vendors, MarkupGoesAndComparisonsStay) {
  EXPECT_EQ(from_html("<h4>Aim</h4>B<sub>12</sub> in Sj&ouml;gren's<br/>at&nbsp;p < 0.05"),
            "Aim B12 in Sjögren's at p < 0.05");
  EXPECT_EQ(
      from_html(
          "<mml:math display='inline'><mml:semantics><mml:mn>5</mml:mn><mml:annotation>$5$</mml:annotation>"
          "</mml:semantics></mml:math> <jats:italic>a</jats:italic> <b>b</b> if x<y"),
      "5 a b if x<y");
  for (const auto* text :
       {"a<b and c>d", "<LOD in R&D", "<img src=x>", "p<0.05, n>3", "<annotation>never closed"})
    EXPECT_EQ(from_html(text), text);
}

TEST(Vendors, ALineOfAnAbstractIsNoTag) {
  const VendorFile file("TY  - JOUR\nPY  - 2011\nAB  - One.\nBMI - two.\nDO - three.\nER - four.\nER  -\n");
  EXPECT_EQ(file.papers.at(0).abstract, "One. BMI - two. DO - three. ER - four.");
}

TEST(Vendors, AWordProcessorsDashesAreReadAsHyphens) {
  for (const auto* content :
       {"TY  \u2013 JOUR\nTI  \u2013 A \u2013 b\nER  \u2014\n", "PMID\u2013 7\nTI  \u2013 A \u2013 b\n"})
    EXPECT_EQ(VendorFile(content).papers.at(0).title, "A \u2013 b") << content;
}

TEST(Vendors, RetractionsAreFoundInEachForm) {
  for (
      const auto* content :
      {"Publication Type,Title,Document Type,Year\nJ,Kelp,Article; Retracted Publication,2011\n",
       "TI\tPY\nKelp and gout (Retracted article. See vol. 2, pg. 3, 2012)\t2011\n",
       R"({"DOI":"10.5/k","title":["Kelp"],"issued":{"date-parts":[[2011]]},"updated-by":[{"type":"retraction"}]})"})
    EXPECT_EQ(left_out(VendorFile(content).papers.at(0)), LeftOut::kRetracted) << content;
}

TEST(Vendors, TheirOwnNumbersAreNoPmids) {
  for (const auto* content :
       {"ID,ShortTitle,Title,Year\n45678901,A (2011),Kelp,2011\n", "id,title,year\n123456789,Kelp,2011\n",
        "TY  - JOUR\nDB  - CINAHL\nAN  - 12345678\nN1  - See PMID: 3\nER  -\n"})
    EXPECT_EQ(VendorFile(content).papers.at(0).pmid, "") << content;
}

TEST(Vendors, EachColumnIsAccountedFor) {
  EXPECT_EQ(VendorFile("Authors,Titles,Year,Keywords,Pages\nA,B,2011,c,1\n").notes,
            "year from Year; title from Titles; terms from Keywords. Not used: Authors, Pages.");
  EXPECT_THAT(VendorFile(R"({"year":2011,"Headline":"a","terms":["b"]})").warnings,
              HasSubstr("no key of titles (not used: Headline)"));
  EXPECT_THAT(VendorFile("year,title,Topics\n2011,a,b\n").warnings,
              HasSubstr("no column of terms (not used: Topics)"));
  EXPECT_THAT(VendorFile("TY  - JOUR\nTI  - a\nAU  - b\nAB  - c\nER  -\n").notes,
              HasSubstr("Not used: TY, AU."));
}

TEST(Vendors, NcbiTablesGiveEachPaperItsTerms) {
  for (const auto* content :
       {"#tax_id\tGeneID\tPubMed_ID\n9606\t7157\t20010503\n", "9606\t7157\t2591067\n"}) {
    const Paper paper = VendorFile(content).papers.at(0);
    EXPECT_EQ(paper.terms.value().at(0).id, "NCBIGene:7157");
    EXPECT_TRUE(paper.terms_partial && paper.may_lack_date && paper.pmid_is_certain);
  }
  const Paper statement = VendorFile(
                              "\"1\",\"2\",\"3\",\"TREATS\",\"C0000001\",\"Kelp\",\"a\",\"1\",\"C0000002\","
                              "\"Gout, Acute\",\"b\",\"1\"\n")
                              .papers.at(0);
  EXPECT_THAT(term_names(statement), ElementsAre("Kelp", "Gout, Acute"));
  EXPECT_THAT(term_names(VendorFile("3|t|Kelp\n3\t0\t4\tKelp\tGene\t7\n3\tBind\t7\tMESH:D2\n").papers.at(0)),
              ElementsAre("Kelp", "D2"));
}

TEST(Vendors, AFormatThatIsNotReadIsNamedWithTheExportThatIs) {
  const auto refusal = [](const char* content) { return [content] { const VendorFile file(content); }; };
  EXPECT_THAT(refusal("1. J. 2011;1:1.\n\nAbstract\n\nPMID: 3\n"), fails_with("its format \"PubMed\""));
  EXPECT_THAT(refusal("21234567\n21234568\n"), fails_with("a list of PMIDs"));
  EXPECT_THAT(refusal("user_id,item_id,timestamp,state_label,features\n0,0,2001.0,0,1,2\n"),
              fails_with("JODIE"));
}

TEST(Vendors, ALongQueryMayComeBeforeTheRecords) {
  const std::string query(200'000, 'x');
  EXPECT_EQ(VendorFile(R"({"meta":{"q":")" + query + R"("},"results":[{"year":1999},{"year":2000}]})")
                .papers.size(),
            2);
}

TEST(Encodings, AreToldFromTheFirstBytesThatAreNotAscii) {
  std::string rows = "year,title\n";
  while (rows.size() < 200'000) rows += "2011,The effect of kelp on the course of gout in the old\n";
  const auto last_title = [](const VendorFile& file) {
    return std::pair(file.read_as, file.papers.back().title);
  };
  EXPECT_EQ(last_title(VendorFile(rows + "2011,M\xE9ni\xE8re\x92s\n")),
            std::pair(std::string("Windows-1252"), std::string("Ménière’s")));
  EXPECT_EQ(last_title(VendorFile(rows + "2011,é\n")), std::pair(std::string(), std::string("é")));
  EXPECT_EQ(VendorFile("year,title\n2011,é\n" + rows + "2011,a\xE9\n").papers.back().title, "a\uFFFD");
  EXPECT_EQ(VendorFile("year,title\n2011,\xBA\xA3\xB4\xF8\n", "GBK").papers[0].title, "海带");
  EXPECT_THAT([] { const VendorFile file("year\n2011\n", "runes"); },
              fails_with<UsageError>("not an encoding"));
}

}  // namespace
}  // namespace forelink::test
