#include <fmt/format.h>

#include <map>

#include "forecast/ranking.h"
#include "forecast/targets/link_scores.h"
#include "forecast/targets/shared_papers.h"
#include "forelink/study.h"
#include "models/listed_scores.h"
#include "support.h"
#include "terms/term_matcher.h"

namespace forelink::test {
namespace {

using Titles = std::vector<std::string>;

/// A small field, whose candidates are ranked in the order in which a test lists them.
class Leads : public testing::Test {
 protected:
  void define(const Term& term) { terms_[term.name] = term; }

  void add_papers(int count, const Titles& names) {
    for (const auto& name : names) terms_[name].name = name;
    papers_.insert(papers_.end(), count, names);
  }

  /// Gives each term enough papers not to be thin, with a partner of its own.
  void establish(const Titles& names) {
    for (const auto& name : names) add_papers(3, {name, name + "'s own"});
  }

  const Graph& graph(std::size_t min_papers = 1) {
    corpus_ = {.min_papers = min_papers};
    for (const auto& [name, term] : terms_) {
      corpus_.keys.push_back(name);
      corpus_.terms.push_back(term);
    }
    for (Titles names : papers_) {
      std::ranges::sort(names);
      for (const auto& name : names)
        corpus_.mentions.columns.push_back(std::ranges::find(corpus_.keys, name) - corpus_.keys.begin());
      corpus_.mentions.end_row();
      corpus_.months.push_back(month_of(2000));
    }
    return graph_.emplace(Context{}, corpus_, month_of(2000));
  }

  TermId id(const std::string& name) { return graph_->find(name).value(); }

  /// Returns the places in `offered` of the pairs that become rows. Hubs and repeats are always kept.
  std::vector<int> rows(const std::vector<TermPair>& offered, PredictOptions options = {}) {
    graph();
    std::vector<Pair> pairs;
    std::vector<float> scores;
    for (const auto& [a, b] : offered) {
      scores.push_back(-static_cast<float>(pairs.size()));
      pairs.push_back({id(a), id(b)});
    }
    options.keep.insert({Filter::kHubs, Filter::kRepeats, Filter::kSynonyms});
    Query query{options};
    if (options.term) query.terms = {id(*options.term)};
    const SharedPapers target(*graph_, {12});
    const LinkScores listed(target, RankOrder(0), listed_scores(graph_->size(), pairs, scores, kNoCandidate));
    std::vector<int> places;
    for (const auto& each : rank({}, listed, query).pairs) places.push_back(static_cast<int>(-each.score));
    return places;
  }

 private:
  std::map<std::string, Term> terms_;
  std::vector<Titles> papers_;
  Corpus corpus_;
  std::optional<Graph> graph_;
};

PredictOptions keeping(std::string_view filters) {
  PredictOptions options;
  options.keep = parse_filters(filters);
  return options;
}

PredictOptions about(const std::string& term) {
  PredictOptions options;
  options.term = term;
  return options;
}

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

TEST_F(Leads, ALinkOfNarrowerTermsImpliesThePair) {
  define({.name = "Arthritis", .tree_numbers = {"C05.550.114"}});
  define({.name = "Gout", .tree_numbers = {"C05.550.114.423.100"}});
  define({.name = "Arthrosis", .tree_numbers = {"C05.550.11"}});
  establish({"Arthritis", "Arthrosis", "Zinc", "Gout"});
  add_papers(1, {"Gout", "Zinc"});
  const std::vector<TermPair> offered{{"Arthritis", "Zinc"}, {"Arthrosis", "Zinc"}, {"Arthritis", "Gout"}};
  EXPECT_THAT(rows(offered), ElementsAre(1));
  EXPECT_THAT(rows(offered, about("Zinc")), ElementsAre(1));
  EXPECT_THAT(rows(offered, keeping("implied")), ElementsAre(0, 1));
  EXPECT_THAT(rows(offered, keeping("ancestors")), ElementsAre(1, 2));
  // One paper is no link if a link takes two.
  const Subtypes subtypes(graph(2));
  EXPECT_FALSE(subtypes.imply_link({id("Arthritis"), id("Zinc")}));
}

TEST_F(Leads, ATermBelowBothImpliesThePairEvenWithoutALink) {
  define({.name = "Nephropathy", .tree_numbers = {"C12.050.351"}});
  define({.name = "Diabetes", .tree_numbers = {"C19.246"}});
  establish({"Nephropathy", "Diabetes"});
  EXPECT_THAT(rows({{"Nephropathy", "Diabetes"}}), SizeIs(1));
  define({.name = "Both", .tree_numbers = {"C12.050.351.9", "C19.246.099.875"}});
  add_papers(1, {"Both"});
  EXPECT_THAT(rows({{"Nephropathy", "Diabetes"}}), IsEmpty());
  const Subtypes subtypes(graph());
  EXPECT_TRUE(subtypes.imply_link(Term{.tree_numbers = {"C12.050"}}, id("Diabetes")));
  EXPECT_FALSE(subtypes.imply_link(Term{.tree_numbers = {"C12.051"}}, id("Diabetes")));
}

TEST_F(Leads, AThinTermIsLeftOutUnlessItIsNamed) {
  establish({"Zinc", "Gout"});
  add_papers(2, {"Rarin", "Otherin"});
  const std::vector<TermPair> offered{{"Rarin", "Gout"}, {"Zinc", "Gout"}};
  EXPECT_THAT(rows(offered), ElementsAre(1));
  EXPECT_THAT(rows(offered, keeping("thin")), ElementsAre(0, 1));
  EXPECT_THAT(rows(offered, about("Rarin")), ElementsAre(0));
  add_papers(1, {"Rarin"});
  EXPECT_THAT(rows(offered), ElementsAre(0, 1));
}

TEST_F(Leads, ADrugInheritsWhatItsClassIsKnownFor) {
  define({.name = "Blockers", .id = "D1"});
  for (const auto* name : {"Newex", "Oldex", "Midex", "Farex"})
    define({.name = name, .kinds = {"drug"}, .actions = {"D1"}});
  establish({"Newex", "Oldex", "Midex", "Farex", "Angina", "Tremor", "Gout"});
  add_papers(3, {"Blockers", "Angina"});
  add_papers(2, {"Oldex", "Midex", "Farex", "Tremor"});
  add_papers(1, {"Blockers", "Oldex", "Midex", "Gout"});
  const std::vector<TermPair> offered{
      {"Newex", "Angina"}, {"Newex", "Tremor"}, {"Newex", "Farex"}, {"Newex", "Gout"}};
  EXPECT_THAT(rows(offered), ElementsAre(3));
  EXPECT_THAT(rows(offered, keeping("classes")), SizeIs(4));
}

TEST_F(Leads, WithoutAVocabularyTheStemTellsTheClass) {
  establish({"newolol", "oldolol", "midolol", "Tremor", "Gout"});
  add_papers(2, {"oldolol", "midolol", "Tremor"});
  EXPECT_THAT(rows({{"newolol", "Tremor"}, {"newolol", "oldolol"}, {"newolol", "Gout"}}), ElementsAre(2));
}

TEST_F(Leads, TwoAspectsOfTheBodyAreGenericUnlessAskedFor) {
  define({.name = "Dendrites", .tree_numbers = {"A08.675.256"}});
  define({.name = "Neurogenesis", .tree_numbers = {"G11.561.620"}});
  establish({"Dendrites", "Neurogenesis", "Zinc"});
  const std::vector<TermPair> offered{{"Dendrites", "Neurogenesis"}, {"Zinc", "Neurogenesis"}};
  EXPECT_THAT(rows(offered), ElementsAre(1));
  EXPECT_THAT(rows(offered, keeping("generic")), SizeIs(2));
  EXPECT_THAT(rows(offered, about("Neurogenesis")), SizeIs(2));
}

TEST_F(Leads, OneBridgeFillsOnlyFiveOfTheFirstTwentyRows) {
  std::vector<TermPair> offered;
  for (int k = 0; k < 30; ++k) {
    const auto& [a, b] = offered.emplace_back(TermPair{fmt::format("XA{}", k), fmt::format("XB{}", k)});
    const std::string bridge = k < 8 || k >= 23 ? "Famin" : fmt::format("XC{}", k);
    add_papers(3, {a, bridge});
    add_papers(3, {b, bridge});
  }
  PredictOptions options;
  options.top = 30;
  const auto places = rows(offered, options);
  ASSERT_THAT(places, SizeIs(27));
  EXPECT_EQ(std::pair(places[4], places[5]), std::pair(4, 8));
  EXPECT_EQ(rows(offered, keeping("crowd"))[5], 5);
}

TEST_F(Leads, ANamedTermsCompanionIsNoStory) {
  std::vector<TermPair> offered;
  for (int k = 0; k < 8; ++k)
    add_papers(3, {offered.emplace_back(TermPair{"Zinc", fmt::format("XB{}", k)}).b, "Famin"});
  add_papers(2, {"Zinc", "Famin"});
  EXPECT_THAT(rows(offered, about("Zinc")), SizeIs(8));
  establish({"Zinc"});
  EXPECT_THAT(rows(offered, about("Zinc")), SizeIs(5));
}

TEST_F(Leads, PairsOfMedicinesAreOneStoryUnlessAskedFor) {
  std::vector<TermPair> offered;
  for (int k = 0; k < 8; ++k) {
    const auto& [a, b] = offered.emplace_back(TermPair{fmt::format("XA{}", k), fmt::format("XB{}", k)});
    define({.name = a, .kinds = {"drug"}});
    define({.name = b, .kinds = {"drug"}});
    establish({a, b});
  }
  define({.name = "Blockers", .tree_numbers = {"D27.505.519.625"}});
  establish({"Blockers", "Gout"});
  offered.push_back({"Blockers", "Gout"});
  EXPECT_THAT(rows(offered), SizeIs(5));
  PredictOptions options;
  options.types = {"drug"};
  EXPECT_THAT(rows(offered, options), SizeIs(8));
}

TEST_F(Leads, RowsWithoutAnAgentOrWithAnOrganAreOneStory) {
  std::vector<TermPair> offered;
  for (int k = 0; k < 8; ++k) {
    const std::string gene = fmt::format("GN{}", k);
    const std::string other = fmt::format("Xyz{}osis", k);
    define({.name = gene, .kinds = {"gene"}});
    establish({gene, other});
    offered.push_back({other, "Zyxitis"});
  }
  define({.name = "Spleen", .tree_numbers = {"A10.549.700"}});
  establish({"Zyxitis", "Spleen"});
  offered.insert(offered.end(), {{"GN0", "Spleen"}, {"GN1", "Zyxitis"}});
  EXPECT_EQ(rows(offered), (std::vector{0, 1, 2, 3, 4, 9}));
  EXPECT_EQ(rows(offered, keeping("crowd")).size(), offered.size());
}

TEST_F(Leads, ABridgeOfSeveralPapersComesBeforeAMoreSpecificOne) {
  add_papers(1, {"Zinc", "Oncein"});
  add_papers(5, {"Gout", "Oncein"});
  add_papers(2, {"Zinc", "Twicein"});
  add_papers(2, {"Gout", "Twicein"});
  add_papers(40, {"Twicein", "Otherin"});
  const Graph& field = graph();
  const TermFlaws flaws(field);
  const auto found = BridgeFinder({}, field, flaws).find({id("Zinc"), id("Gout")}, 2);
  ASSERT_THAT(found, SizeIs(2));
  EXPECT_EQ(found[0].term, id("Twicein"));
  EXPECT_LT(found[0].specificity, found[1].specificity);
}

TEST(TermMatcher, FindsATermByIdNameSynonymOrSpelling) {
  const std::vector<Term> theirs{{.name = "Renamed", .id = "D01"},
                                 {.name = "heart attacks"},
                                 {.name = "Tumours"},
                                 {.name = "Acetaminophen", .id = "D02", .synonyms = {"Paracetamol"}},
                                 {.name = "ABC1"},
                                 {.name = "XYZ2"}};
  const TermMatcher matcher(theirs);
  EXPECT_THAT(matcher.same_as({.name = "Infarct", .id = "D01", .synonyms = {"Heart Attack"}}),
              ElementsAre(0, 1));
  EXPECT_THAT(matcher.same_as({.name = "tumor"}), ElementsAre(2));
  EXPECT_THAT(matcher.same_as({.name = "Neoplasms", .spellings = {"Tumor"}}), ElementsAre(2));
  EXPECT_THAT(matcher.same_as({.name = "paracetamol"}), ElementsAre(3));
  EXPECT_THAT(matcher.same_as({.name = "Other", .id = "D03", .synonyms = {"Acetaminophen"}}), IsEmpty());
  EXPECT_THAT(matcher.same_as({.name = "ABC1", .synonyms = {"XYZ2"}, .kinds = {"gene"}}), ElementsAre(4));
}

TEST(Background, MarksRowsWithItsPapersUpToTheCutOff) {
  const Folder folder;
  const auto make = [&](const std::string& name, const std::string& papers) {
    Study study = Study::open_or_create(folder.path(name));
    study.ingest({.inputs = {folder.write(name + ".tsv", "id\tyear\tterms\n" + papers)}});
    return study;
  };
  std::string papers;
  for (int k = 0; k < 60; ++k)
    papers += fmt::format("{}\t{}\tXA{}|XA{}\n", k, 2000 + (k / 12), k % 12, (k + 1 + (k / 24)) % 12);
  Study study = make("own", papers);
  study.train({.until = month_of(2004), .horizon = Span{12}});
  Study wide =
      make("wide", "1\t2003\tXA0|XA6\n2\t1999\txa0|XA6|XA3\n3\t2005\tXA0|XA6|XA7\n4\t2001\tXA7|XB1\n");
  const auto model = study.load();
  const auto marked = [&] {
    return study.predict_pairs(*model, {{"XA0", "XA6"}, {"XA0", "XA7"}, {"XA0", "XA5"}}, folder.path("wide"));
  };
  const Forecast forecast = marked();
  EXPECT_TRUE(forecast.has_background);
  const auto& rows = forecast.hypotheses;
  EXPECT_EQ(rows[0].background_papers, 2U);
  EXPECT_EQ(rows[0].background_year, 1999);
  EXPECT_EQ(rows[1].background_papers, 0U);
  EXPECT_FALSE(rows[1].background_year || rows[2].background_papers);

  wide.ingest({.inputs = {folder.write("more.tsv", "id\tyear\tterms\n5\t2002\tXA0|XA7\n")}});
  EXPECT_EQ(marked().hypotheses[1].background_year, 2002);
}

}  // namespace
}  // namespace forelink::test
