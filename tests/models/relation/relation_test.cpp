#include "models/relation/relation.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "base/random.h"
#include "models/relation/path_block.h"
#include "terms/relation_names.h"

namespace forelink {
namespace {

/// Two relations among 70 terms, some of which are both subjects and objects. Each paper has one statement.
struct StatedField {
  explicit StatedField(int last_year)
      : corpus(make_corpus(last_year, statements)), graph({}, corpus, month_of(last_year)) {
    statements.corpus = &corpus;
  }

  static Corpus make_corpus(int last_year, Statements& statements) {
    Corpus made;
    for (int term = 100; term < 170; ++term) {
      made.keys.push_back("t" + std::to_string(term));
      made.terms.emplace_back().name = made.keys.back();
    }
    statements.relations = {"causes", "treats"};
    Random random(5);
    for (int year = 2000; year <= last_year; ++year) {
      for (int k = 0; k < 90; ++k) {
        const auto subject = static_cast<std::uint32_t>(random.below(40));
        const auto object = static_cast<std::uint32_t>(subject + 1 + random.below(30));
        statements.claims.push_back(
            {static_cast<std::uint32_t>(made.months.size()), k % 3 == 0 ? 1U : 0U, subject, object});
        made.months.push_back(month_of(year));
        made.mentions.columns.insert(made.mentions.columns.end(), {subject, object});
        made.mentions.end_row();
      }
    }
    return made;
  }

  Statements statements;
  Corpus corpus;
  Graph graph;
};

constexpr Span kTwoYears{24};

std::vector<double> plain_row(const Path& path, std::uint32_t subject) {
  std::vector<double> row(path.factors[0].matrix().pattern.rows());
  row[subject] = 1;
  for (const Factor& factor : path.factors) {
    const SparseMatrix& matrix = factor.matrix();
    std::vector<double> next(matrix.columns);
    for (std::size_t i = 0; i < row.size(); ++i) {
      for (auto entry = matrix.pattern.starts[i]; entry < matrix.pattern.starts[i + 1]; ++entry)
        next[matrix.pattern.columns[entry]] += row[i] * matrix.values[entry];
    }
    row = next;
  }
  return row;
}

TEST(Relation, PathsFromEitherSideAgreeWithPlainProducts) {
  const StatedField field(2006);
  const StatementGraph statements(field.graph, field.statements, 0, kTwoYears);
  const RelationFeatures features({}, statements, TermWords({}, statements), month_of(2006));
  const std::vector<std::uint32_t> anchors{0, 7, 33};
  PathBlock rows(features, kSubjects);
  PathBlock columns(features, kObjects);
  rows.start(anchors);
  columns.start(anchors);
  for (std::size_t path = 0; path < features.paths.size(); ++path) {
    for (std::size_t lane = 0; lane < anchors.size(); ++lane) {
      const auto plain = plain_row(features.paths[path], anchors[lane]);
      for (std::size_t object = 0; object < plain.size(); ++object)
        EXPECT_NEAR(rows.entries(path)(object, lane), plain[object], 1e-5 * (1 + plain[object]));
      for (std::size_t other = 0; other < anchors.size(); ++other)
        EXPECT_NEAR(columns.entries(path)(anchors[lane], other), plain[anchors[other]],
                    1e-5 * (1 + plain[anchors[other]]));
    }
  }
}

TEST(Relation, BlockScoresAreThoseOfThePlainNetwork) {
  const StatedField field(2006);
  const StatementGraph statements(field.graph, field.statements, 0, kTwoYears);
  const auto features = std::make_shared<const RelationFeatures>(Context(), statements,
                                                                 TermWords({}, statements), month_of(2006));
  Network network(features->count());
  Random random(1);
  for (float& value : network.parameters().values()) value = random.symmetric(0.2F);
  const RelationScorer scorer(*features, network);
  std::vector<std::uint32_t> subjects(statements.size(kSubjects));
  std::iota(subjects.begin(), subjects.end(), 0);
  PathBlock block(*features, kSubjects);
  NetworkPass pass(1);
  Matrix inputs(1, features->count());
  std::uint64_t candidates = 0;
  Context alone;
  alone.threads = 1;
  scorer.sweep(alone, "", kSubjects, subjects,
               [&](std::uint32_t subject, std::span<const float> scores, std::size_t) {
                 block.start(std::span(&subject, 1));
                 for (std::uint32_t object = 0; object < scores.size(); ++object) {
                   const Pair terms = statements.terms_of({subject, object});
                   ASSERT_EQ(scores[object] == kNoCandidate,
                             terms.a == terms.b || statements.first_stated({subject, object}));
                   if (scores[object] == kNoCandidate) continue;
                   ++candidates;
                   block.write(0, object, inputs.row(0));
                   EXPECT_NEAR(scores[object], pass.forward(network, inputs.view())[0], 1e-4);
                 }
               });
  EXPECT_EQ(candidates, statements.candidate_count());
}

TEST(Relation, AnOriginShowsNoLaterStatement) {
  const StatedField past(2003);
  const StatedField now(2006);
  const StatementGraph then(past.graph, past.statements, 0, kTwoYears);
  const StatementGraph later(now.graph, now.statements, 0, kTwoYears);
  const RelationFeatures seen_then({}, then, TermWords({}, then), month_of(2003));
  const RelationFeatures seen_later({}, later, TermWords({}, later), month_of(2003));
  const auto place_later = [&](Side side, std::uint32_t place) {
    return later.place(side, now.graph.find(past.graph.key(then.terms(side)[place])).value()).value();
  };
  // The lists of similar terms break their ties by the terms' numbers, so their paths may differ.
  for (const std::size_t path :
       {std::size_t{0}, std::size_t{1}, seen_then.paths.size() - 4, seen_then.paths.size() - 1}) {
    const auto expected = plain_row(seen_then.paths[path], 3);
    const auto found = plain_row(seen_later.paths[path], place_later(kSubjects, 3));
    for (std::uint32_t object = 0; object < expected.size(); ++object)
      EXPECT_NEAR(found[place_later(kObjects, object)], expected[object], 1e-5);
  }
}

TEST(Relation, StrongestKeepsEachRowsLargest) {
  SparseMatrix matrix{{{0, 5, 7}, {0, 1, 2, 3, 4, 0, 4}}, 5, {3, 1, 5, 2, 4, 1, 1}};
  EXPECT_EQ(strongest(matrix, 7).values, matrix.values);
  const SparseMatrix kept = strongest(matrix, 5);
  EXPECT_EQ(kept.pattern.columns, (FlatArray<std::uint32_t>{0, 2, 4, 0, 4}));
  EXPECT_EQ(kept.values, (FlatArray<float>{3, 5, 4, 1, 1}));
}

TEST(Relation, NamesBecomeVerbsAndHaveContraries) {
  EXPECT_EQ(relation_verb("NEG_TREATS"), "not treat");
  EXPECT_EQ(relation_verb("is_a"), "have the relation 'is a' to");
  EXPECT_TRUE(are_contrary("is_a", "NEG_IS_A"));
  EXPECT_TRUE(are_contrary("Negative_Correlation", "stimulate"));
  EXPECT_FALSE(are_contrary("treats", "tested_for"));
  EXPECT_FALSE(are_contrary("NEG_CAUSES", "treats"));
  EXPECT_FALSE(are_contrary("binds", "is_a"));
}

}  // namespace
}  // namespace forelink
