#include "forelink/papers.h"

#include "base/text.h"
#include "read/values.h"
#include "support.h"
#include "terms/vocabulary.h"

namespace forelink::test {
namespace {

using testing::ElementsAre;

struct Reading {
  explicit Reading(std::string_view content) {
    const Folder folder;
    Context context;
    context.threads = 1;
    context.on_warning = [&](std::string_view text) { warnings.append(text); };
    read_papers(context, {.inputs = {folder.write("export", content)}, .terms_from = TermsFrom::kGiven},
                [&](const PaperRecord& paper) { papers.push_back(paper); });
  }

  std::vector<PaperRecord> papers;
  std::string warnings;
};

// NOLINTBEGIN(bugprone-suspicious-missing-comma): each sample spans several literals.

/// One paper, as each database exports it.
const std::vector<std::string> kExports{
    "Record 1\nTY  - JOUR\nTI  - Salt and\n  the heart\nAB  - We saw\nER visits.\nPY  - 2001\nDA  - May\nAN  "
    "- 1234567\nDP  - NLM\nID  - 7\n"
    "KW  - *Sodium, Dietary/adverse effects/*blood\nHIV/AIDS\nER  -\n",
    "\nPMID- 1234567\nDP  - 2001 May 3\nTI  - Salt and the\n      heart\nAB  - We saw ER visits.\nMH  - "
    "Sodium, Dietary/*adverse\n      effects\nOT  - HIV/AIDS\n",
    "FN Web of Science\nVR 1.0\nPT J\nTI Salt and\n   the heart\nDE Sodium,\n   Dietary; HIV/AIDS\nAB We saw "
    "ER visits.\nEA MAY 2001\nPM 1234567\nUT WOS:1\nER\n\nEF\n",
    "% mine\n@comment{a {b}}\n@Article{key,\n Title = {{S}alt and \\emph{the} heart}, year = 2001, month = "
    "may,\n abstract = \"We saw \" # {ER visits.},\n"
    " pmid={1234567}, keywords = {Sodium, Dietary; HIV/AIDS},\n}\n",
    R"({"meta": {"a": [1]}, "results": [{"id": "https://openalex.org/W1", "title": "Salt and <i>the</i>&#32;heart", "publication_year": 2001,
      "publication_date": "2001-05-03", "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/1234567"}, "mesh": [{"descriptor_name": "Sodium, Dietary"}],
      "abstract_inverted_index": {"visits.": [3], "We": [0], "ER": [2], "saw": [1]},
      "concepts": [{"display_name": "HIV/AIDS", "score": 0.5}, {"display_name": "Geology", "score": 0}]}], "group_by": []})",
    "<collection><document><id>1234567</id><passage><infon key='type'>title</infon><infon "
    "key='year'>2001-05</infon><text>Salt and the heart</text>"
    "<annotation><text>Sodium, Dietary</text></annotation></passage><passage><infon "
    "key='type'>abstract</infon><text>We saw ER visits.</text>"
    "<annotation><text>HIV/AIDS</text></annotation></passage><passage><infon "
    "key='type'>ref</infon><text>No</text></passage></document></collection>",
    R"({"documents": [{"id": "1234567", "date": "2001-05-03T00:00:00Z", "passages": [{"infons": {"type": "title"}, "text": "Salt and the heart",
      "annotations": [{"infons": {"name": "Sodium, Dietary"}, "text": "Salt"}]},
      {"infons": {"type": "abstract"}, "text": "We saw ER visits.", "annotations": [{"text": "HIV/AIDS"}]}]}]})"};

const std::string kPubtator =
    "1234567|t|Salt\n1234567|a|Text.\n1234567\t0\t4\tSalt\tChemical\tMESH:"
    "D1\n1234567\t6\t9\tp53\tGene\t7157\n1234567\tCID\tD1\tD2\n\n8|t|Next\n";
const std::string kEdges = "% sym\na b 1082040961\nb c 1 2004-05-01\nc d 2004\n";

TEST(Exports, EachGivesTheSamePaper) {
  for (const std::string& content : kExports) {
    SCOPED_TRACE(content);
    const Reading reading(content);
    ASSERT_EQ(reading.papers.size(), 1);
    const PaperRecord& paper = reading.papers[0];
    EXPECT_EQ(std::tie(paper.pmid, paper.title, paper.abstract),
              std::make_tuple("1234567", "Salt and the heart", "We saw ER visits."));
    EXPECT_EQ(std::tie(paper.year, paper.month), std::make_tuple(2001, 5));
    EXPECT_THAT(paper.terms, ElementsAre("Sodium, Dietary", "HIV/AIDS"));
    EXPECT_EQ(reading.warnings, "");
  }
}

TEST(Exports, ATruncatedOneIsAnErrorAndABrokenEntryIsSkipped) {
  for (const std::size_t k : {0, 2, 3, 4, 5, 6}) {
    EXPECT_THAT([&] { const Reading reading(kExports[k].substr(0, kExports[k].size() - 12)); },
                fails_with("truncated"))
        << k;
  }
  const Reading reading("@article{a, year = {2001}\n@article{b, year = 2002}\n@book{c, year = 2003}");
  EXPECT_EQ(reading.papers.size(), 2);
  EXPECT_THAT(reading.warnings, testing::HasSubstr("line 1: the entry's braces"));
}

TEST(Exports, AnnotationsAndEdgesBecomeTerms) {
  const Reading annotated(kPubtator);
  ASSERT_EQ(annotated.papers.size(), 2);
  EXPECT_THAT(annotated.papers[0].term_ids, ElementsAre("D1", "NCBIGene:7157", "D2"));
  EXPECT_THAT(annotated.warnings, testing::HasSubstr("same PMIDs"));
  for (const std::string& content :
       {kEdges, std::string("to from time\nb a 1082040961\nc b 2004-05\nd c 2004\n"),
        std::string("Time;Target;Source\n1082040961000;b;a\nMay 2004;c;b\n2004;d;c\n")}) {
    const Reading edges(content);
    ASSERT_EQ(edges.papers.size(), 3);
    EXPECT_THAT(edges.papers[0].terms, ElementsAre("a", "b"));
    EXPECT_EQ(std::tie(edges.papers[0].year, edges.papers[0].month, edges.papers[1].month),
              std::make_tuple(2004, 4, 5));
  }
}

TEST(Exports, TablesOfEmbaseAndOpenAlexKeepTheirOwnFacts) {
  const Reading embase(
      "Title,Author Names,Source,Emtree Drug Index Terms\nA,B,\"J 1999 (2014) 3. Date of Publication: May "
      "2014\",\"aspirin (drug dose, oral), poly(ADP)\"\n");
  EXPECT_EQ(std::tie(embase.papers[0].year, embase.papers[0].month), std::make_tuple(2014, 5));
  EXPECT_THAT(embase.papers[0].terms, ElementsAre("aspirin", "poly(ADP)"));
  EXPECT_EQ(Reading("display_name,publication_year,is_retracted\nA,2001,True\n").papers[0].left_out,
            "retracted");
}

TEST(Markup, BecomesPlainText) {
  EXPECT_EQ(from_html("TNF-&alpha; &amp; <SUP>2</SUP> p<0.05 &#x3b2; R&D;"), "TNF-α & 2 p<0.05 β R&D;");
  EXPECT_EQ(fold_case(from_latex(R"(Sj{\"o}gren's $\beta$-cell, 5\% {\it in} \textbf{Vivo} Beh\c{c}et)")),
            "sjögren's β-cell, 5% in vivo behçet");
}

const std::vector<std::string> kVocabularies{
    "<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D1</DescriptorUI><DescriptorName><String>Malaria</"
    "String></DescriptorName>"
    "<TreeNumberList><TreeNumber>C03.1</TreeNumber></TreeNumberList><ConceptList><Concept><ScopeNote>A "
    "fever.</ScopeNote><TermList>"
    "<Term><String>Malaria</String></Term><Term><String>Ague</String></Term></TermList></Concept></"
    "ConceptList></DescriptorRecord></DescriptorRecordSet>",
    "*NEWRECORD\nRECTYPE = D\nMH = Malaria\nENTRY = Ague|T047|NON\nMN = C03.1\nMS = A fever.\nUI = D1\n",
    "format-version: 1.2\n\n[Term]\nid: DOID:1\nname: Malaria\ndef: \"A fever.\" [x:y]\nsynonym: \"Ague\" "
    "EXACT []\nsynonym: \"Fever\" BROAD []\nis_a: DOID:0 ! disease\n\n"
    "[Term]\nid: DOID:2\nname: old\nis_obsolete: true\n\n[Typedef]\nid: part_of\nname: part of\n",
    "C0000001|ENG|S|L1|PF|S1|Y|A1||||MSH|ET|D1|Ague|0|N||\nC0000001|ENG|P|L2|PF|S2|Y|A2||||MSH|MH|D1|Malaria|"
    "0|N||\nC0000001|FRE|P|L3|PF|S3|Y|A3||||MSH|MH|D1|Paludisme|0|N||\n"};

// NOLINTEND(bugprone-suspicious-missing-comma)

std::vector<Term> entries_of(const std::vector<std::string>& contents) {
  const Folder folder;
  std::vector<std::filesystem::path> paths;
  for (const auto& content : contents) paths.push_back(folder.write(std::to_string(paths.size()), content));
  return read_vocabularies({}, paths);
}

TEST(Vocabularies, EachFormatGivesTheSameTerm) {
  for (const std::string& content : kVocabularies) {
    SCOPED_TRACE(content);
    const auto entries = entries_of({content});
    ASSERT_EQ(entries.size(), 1);
    EXPECT_EQ(entries[0].name, "Malaria");
    EXPECT_THAT(entries[0].synonyms, ElementsAre("Ague"));
    if (content.starts_with("C0")) continue;
    EXPECT_EQ(entries[0].description, "A fever.");
    EXPECT_THAT(entries[0].kinds.empty() ? inferred_kinds(entries[0]) : entries[0].kinds,
                ElementsAre("disease"));
  }
  EXPECT_THAT(entries_of({kVocabularies[2]})[0].tree_numbers, ElementsAre("DOID:0.DOID:1"));
  EXPECT_THAT(entries_of({"Aged, 80 and over\n\nMagnesium\n"}),
              ElementsAre(testing::Field(&Term::name, "Aged, 80 and over"),
                          testing::Field(&Term::name, "Magnesium")));
}

TEST(Vocabularies, OboKeepsChemicalNamesAndDrugsUsualOnes) {
  const auto entries = entries_of(
      {"[Term]\nid: CHEBI:1\nname: 3-\\{kelpyl\\} acid {a(b)} ! so\nsynonym: \"kelpin\" RELATED []\n"
       "synonym: \"C2H4\" RELATED FORMULA []\n\n"
       "[Term]\nid: GO:1\nname: growth {source=\"a\"}\nsynonym: \"size\" RELATED []\n"});
  EXPECT_EQ(std::tie(entries.at(0).name, entries.at(1).name),
            std::make_tuple("3-{kelpyl} acid {a(b)}", "growth"));
  EXPECT_THAT(entries[0].synonyms, ElementsAre("kelpin"));
  EXPECT_THAT(entries[1].synonyms, ElementsAre());
}

TEST(Vocabularies, ASupplementaryConceptTakesItsHeadingsPlaceAndKind) {
  const auto entries =
      entries_of({"*NEWRECORD\nRECTYPE = C\nNM = Rare fever\nHM = *Malaria/genetics\nUI = C9\n",
                  "id,name\nD1,Malaria\n", "Malaria;C03.1\nOther;C03.2\n"});
  ASSERT_EQ(entries.size(), 3);
  EXPECT_THAT(entries[0].tree_numbers, ElementsAre("C03.1.C9"));
  EXPECT_THAT(inferred_kinds(entries[0]), ElementsAre("disease"));
}

TEST(Exports, ADamagedFileIsReadOrRefusedByName) {
  auto samples = kExports;
  samples.insert(samples.end(), {kPubtator, kEdges});
  const std::size_t exports = samples.size();
  samples.insert(samples.end(), kVocabularies.begin(), kVocabularies.end());
  Random random(0);
  for (std::size_t round = 0; round < 150 * samples.size(); ++round) {
    std::string content = samples[round % samples.size()];
    for (auto edits = 1 + random.below(3); edits > 0 && !content.empty(); --edits) {
      const std::string piece = content.substr(random.below(content.size()), random.below(6));
      content.replace(random.below(content.size()), random.below(round % 7 == 0 ? 200 : 6), piece);
    }
    try {
      round % samples.size() < exports ? void(Reading(content)) : void(entries_of({content}));
    } catch (const Error& error) {
      ASSERT_THAT(error.what(), testing::ContainsRegex("/(export|0)")) << content;
    }
  }
}

}  // namespace
}  // namespace forelink::test
