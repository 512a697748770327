#include "fuzz/targets.h"

#include <cstdlib>

#include "base/text.h"
#include "fetch/replies.h"
#include "fuzz/archive_writers.h"
#include "read/documents.h"
#include "read/formats.h"
#include "read/given_terms.h"
#include "read/readers.h"
#include "read/svmlight.h"
#include "read/values.h"
#include "terms/tagging/phrase_mining.h"
#include "terms/tagging/tagger.h"
#include "terms/vocabulary.h"

namespace forelink::test {
namespace {

struct Counter : PaperSink {
  void paper(const Paper& /*paper*/) override { ++papers; }
  void deletion(const std::string& /*pmid*/, int /*version*/) override {}
  void broken(std::size_t /*line*/, std::string_view /*problem*/) override {}
  void warning(const Message& /*text*/) override {}
  void years_are_estimates() override {}
  std::size_t papers = 0;
};

/// Each of the readers in turn, so that one that refuses the bytes hides no other.
template <auto... Readers>
std::size_t papers(std::string_view bytes) {
  Counter counter;
  for (const auto read : {Readers...}) {
    try {
      TextStream text(ByteStream::of("input", bytes));
      read(text, {}, counter);
    } catch (const Error&) {
      continue;
    }
  }
  return counter.papers;
}

std::size_t any_file(std::string_view bytes) {
  Counter counter;
  for (const Document& document : documents_in(ByteStream::of("input", bytes))) {
    TextStream text(document.open());
    read_any_format(text, {}, counter);
  }
  return counter.papers;
}

/// The parts are cut at "|", and packed here, since a changed archive fails its checksum.
std::size_t workbook(std::string_view bytes) {
  auto parts = split(bytes, '|');
  parts.resize(4);
  return any_file(
      zip_of({{"xl/worksheets/1.xml", parts[0]},
              {"xl/sharedStrings.xml", parts[1]},
              {"xl/styles.xml", parts[2]},
              {"xl/workbook.xml", parts[3]},
              {"xl/_rels/workbook.xml.rels", R"(<Relationship Id="a" Target="worksheets/1.xml"/>)"}}));
}

/// The readers of single values.
std::size_t values(std::string_view bytes) {
  std::string text;
  Decoder("UTF-8").decode(bytes, true, text);
  Paper paper;
  add_term_list(text, {}, paper);
  add_substance(text, paper);
  return paper.qualified_terms.size() + from_html(text).size() + clean_doi(text).size() +
         announced_doi(text).size() + clean_pmid(text).size() + (parse_day_number(text) ? 1 : 0);
}

std::size_t svmlight(std::string_view bytes) {
  TextStream text(ByteStream::of("input", bytes));
  std::size_t rows = 0;
  if (is_svmlight(text)) read_svmlight(text, [&](SvmlightRow& /*row*/) { ++rows; });
  return rows;
}

std::size_t vocabulary(std::string_view bytes) {
  return read_vocabulary_documents({}, documents_in(ByteStream::of("input", bytes))).size();
}

std::size_t replies(std::string_view bytes) {
  return bytes.starts_with("<P") ? read_fetch_reply(bytes).size() : read_search_reply(bytes).ids.size();
}

/// The lines after the first are the dictionary.
std::size_t tagger(std::string_view bytes) {
  std::vector<Term> terms;
  PhraseMiner miner;
  for (const auto& line : split(bytes.substr(std::min(bytes.find('\n'), bytes.size())), '\n')) {
    terms.emplace_back().name = line;
    terms.back().kinds = {terms.size() % 2 == 0 ? "gene" : "disease"};
    plain_name(line);
    miner.add(line);
  }
  const Dictionary dictionary(terms, miner.terms(), {});
  Tagger own(dictionary);
  const auto& mentions = own.tag(bytes);
  std::size_t end = 0;
  for (const Mention& mention : mentions) {
    if (mention.begin < end || mention.end <= mention.begin || mention.end > bytes.size()) std::abort();
    end = mention.end;
  }
  return mentions.size();
}

}  // namespace

const std::vector<FuzzTarget>& fuzz_targets() {
  static const std::vector<FuzzTarget> kTargets{
      {"tables",
       papers<read_table_papers, read_edge_list, read_fields_by_row, read_gene2pubmed, read_semmeddb_dump>,
       {"id,year,month,title,terms\n1,3 May 2001,5,\"A \"\"b\"\"\",\"['x', 'y']\"\n",
        "Title\tDate\tterm 1\nt\t25.05.2001\ta;b\n", "a b 1082040961\nb c 2.5 2001-02-03\n",
        "sep=,\nsource,target,time\na,b,2001\n",
        "TITLE,a\nAUTHOR NAMES,b\nSOURCE,J (2001) 1\nEMTREE DRUG INDEX TERMS,\"c (drug dose, oral)\",d\n",
        "#tax_id\tGeneID\tPubMed_ID\n9606\t1\t2\n",
        "PMID,SUBJECT_CUI,SUBJECT_NAME,OBJECT_CUI,OBJECT_NAME\n1,C1|2,a|b,C3,c\n",
        "id,date,concepts.display_name,concepts.score,is_retracted,DB,AN\nW1,44260,a,1,true,Medline,7\n"}},
      {"statements",
       papers<read_statement_table, read_trials_table, read_pubtator_relations, read_semmeddb_citations>,
       {("subject\trelation\tobject\tyear\tsource\na\tcauses\tb\t2001\tPMID:1\n"
         "a\tcauses\tc\t2001\tNCT00000001\n"),
        "PMID,PREDICATE,SUBJECT_CUI,SUBJECT_NAME,OBJECT_CUI,OBJECT_NAME\n1,TREATS,C1|2,a|b,C3,c\n",
        ("NCT Number,Conditions,Interventions,First Posted\n"
         "NCT00000001,a|b,DRUG: c 5 mg|OTHER: Placebo,2001-02-03\n"),
        "1\ttreat\tChemical|MESH:D1\tGene|2\n", "1,0006-2944,1975 Jun,1975-6-1,1975\n"}},
      {"tagged",
       papers<read_ris, read_medline, read_web_of_science, read_endnote_tagged, read_cochrane, read_ovid>,
       {"TY  - JOUR\nTI  - A\n b\nPY  - 2001/05/\nKW  - *Pain/therapy\nDO  - 10.1/x\nER  - \n",
        ("PMID- 1\nDP  - 2001 May\nTI  - A\n      b\nMH  - Pain/*therapy\nRN  - 0 (X)\n"
         "AID - 10.1/x [doi]\nSO  - J.\n"),
        "FN x\nPT J\nTI A\n   b\nDE a; b\nPY 2001\nUT WOS:1\nER\nEF\n",
        "%0 Journal Article\n%T A\n%D 2001\n%K a\nb\n%M 1234567\n%~ PubMed\n",
        "Record #1 of 1\nID: CN-1\nTI: A\nYR: 2001\nPM: PUBMED 1\nKY: *Pain [therapy]; b\nDOI: 10.1/x\n",
        "<1. >\nDB  - Ovid MEDLINE(R)\nUI  - 1\nMH  - Pain/dt [Drug Therapy]\nYR  - 2001\n\nLink\n",
        "<1>\nTitle\n  A\nYear of Publication\n  2001\nSubject Headings\n  a\n  b\n",
        "PMID- 1\nOAB - a\nOABL- fre\nOAB - b\nOABL- eng\n"}},
      {"values",
       values,
       {"<jats:p id='a'>B<sub>12</sub> &ouml; p < 1 &lt;i&gt;<mml:annotation>x</mml:annotation></jats:p>",
        "*Asthma/dt, bl [Drug Therapy, Blood]; 0 (Zinc); a (drug therapy); B -- Therapy; C/*blood/",
        "https://doi.org/10.1/a%2Fb?c", "https://pubmed.ncbi.nlm.nih.gov/12/", "44260.5"}},
      {"bibtex",
       papers<read_bibtex>,
       {R"(@string{j = "J"} @article{k, title = {A {\"o} $\alpha$ \emph{b}}, year = 2001, journal = j # "x", keywords = "a, b"})"}},
      {"json",
       papers<read_json_papers>,
       {R"({"id":1,"year":2001,"title":"a &amp; <i>b</i>","terms":["a",{"name":"b","id":"c"}]})",
        R"({"meta":{},"results":[{"id":"https://openalex.org/W1","publication_year":2001,"abstract_inverted_index":{"a":[0,2]},"mesh":[{"descriptor_name":"b"}]}]})",
        R"({"message":{"n":"a","items":[{"DOI":"10.1/a","title":["a"],"issued":{"date-parts":[[2001,3]]},"keyword":"a, b","updated-by":[{"type":"retraction"}]},null]}})",
        R"({"pubYear":2001,"externalIds":{"PubMed":"1"},"GeneID":7,"meshHeadingList":{"meshHeading":[{"descriptorName":"a"}]}})",
        R"({"documents":[{"id":"1","passages":[{"infons":{"type":"title","year":"2001"},"text":"a","annotations":[{"infons":{"identifier":"D1"},"text":"a"}]}]}]})"}},
      {"xml",
       papers<read_pubmed_xml, read_bioc_xml, read_endnote_xml, read_europe_pmc_xml>,
       {R"(<?xml version="1.0"?><!DOCTYPE a [ ]><!-- c --><a><PubmedArticle><MedlineCitation><PMID Version="1">1</PMID><Article>)"
        R"(<ArticleTitle>a &#x3b1; <i>b</i><![CDATA[c]]></ArticleTitle><ArticleDate><Year>2001</Year></ArticleDate></Article>)"
        R"(</MedlineCitation></PubmedArticle><DeleteCitation><PMID>2</PMID></DeleteCitation></a>)",
        "<records><record><titles><title><style>a</style></title></titles><dates><year>2001</year></dates></"
        "record></records>",
        "<resultList><result><pmid>1</pmid><keywordList><keyword>a</keyword></keywordList></result></"
        "resultList>",
        R"(<c><document><id>1</id><passage><infon key="type">title</infon><text>a</text><annotation><text>a</text></annotation></passage></document></c>)"}},
      {"pubtator",
       papers<read_pubtator>,
       {"1|t|A b\n1|a|c\n1\t0\t1\tA\tDisease\tMESH:D1|D2\n1\tCID\tD1\tD2\n\n"}},
      {"files",
       any_file,
       {"year,terms\r\n2001,\xE9;b\r\n", zip_of({{"a.csv", "year,terms\n2001,a;b\n"}}),
        tar_of("a.csv", "year,terms\n2001,a;b\n"), "TY  - JOUR\nER  -\n", "TITLE,a\nYEAR,2001\n",
        "<1>\nYear\n  2001\n", "9606\t1\t1234567\n", "1,2,3,TREATS,C0000001,a,x,1,C0000002,b,y,1\n",
        std::string("\xFF\xFEy\0e\0a\0r\0\n\0002\0000\0000\0001\0\n\0", 22)}},
      {"workbook",
       workbook,
       {R"(<s><row r="2"><c r="B2" t="s"><v>0</v></c></row><row><c r="B3" s="0"><v>37000</v></c><c t="inlineStr"><is><t/></is></c></row></s>|)"
        R"(<si><r><t>year</t></r></si>|<s><numFmts><numFmt numFmtId="9" formatCode="[a]yy"/></numFmts><cellXfs><xf numFmtId="9"/></cellXfs></s>|)"
        R"(<w><workbookPr date1904="1"/><sheets><sheet name="a" r:id="a"/></sheets></w>)"}},
      {"svmlight", svmlight, {"1 1:0.5 7:2 # a\n-1 qid:1 2:1e3\n"}},
      {"vocabularies",
       vocabulary,
       {"id\tname\tsynonyms\ttree_numbers\nD1\ta\tb|c\tC01.1\n", "a\nb, c\n", "a;C01.1\n",
        "2 2\na 0.1 0.2\nb 1 2\n",
        "*NEWRECORD\nMH = a\nMN = C01\nPA = b\nUI = D1\n*NEWRECORD\nNM = b\nHM = *a/x\nUI = C1\n",
        "[Term]\nid: A:1\nname: a\ndef: \"x\" []\nsynonym: \"b\" EXACT []\n",
        "[Term]\nid: CHEBI:1\nname: a\\{b\\} {c=\"d\"} ! e\nsynonym: \"b\" RELATED INN []\n",
        "[Term]\nid: A:1\nname: a\n[Term]\nid: A:2\nname: c\nis_a: A:1 ! a\n",
        "C1|ENG|P|L1|PF|S1|Y|A1||M1|D1|MSH|MH|D1|a|0|N||\n",
        "<DescriptorRecord><DescriptorName><String>a</String></DescriptorName></DescriptorRecord>"}},
      {"replies",
       replies,
       {"<eSearchResult><Count>1</Count><IdList><Id>1</Id></IdList></eSearchResult>",
        "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID></MedlineCitation></PubmedArticle></"
        "PubmedArticleSet>"}},
      {"tagger",
       tagger,
       {"Interleukin (IL)-6 in E. coli, non-renal and liver diseases (LDs); Crohn's TNF\u03B1 AIMS:\nKidney "
        "Disease\nLiver "
        "Disease\nIL-6\nPain, Back"}},
  };
  return kTargets;
}

}  // namespace forelink::test
