#include "models/relation/features.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace forelink {
namespace {

/// Half-lives, in horizons.
constexpr double kFleeting = 0.15;
constexpr double kRecent = 0.6;
constexpr double kLasting = 3;
constexpr double kForever = std::numeric_limits<double>::infinity();

/// Larger matrices keep only their strongest entries, which bounds the work for each term.
constexpr std::size_t kMostStatedEntries = 1'000'000;
constexpr std::size_t kMostMentionEntries = 200'000;

/// Gathers the traits of both sides, a column at a time.
class TraitColumns {
 public:
  void add(BySide<std::vector<float>> values) { columns_.push_back(std::move(values)); }
  void add_logs(BySide<std::vector<float>> counts, float least = 0.1F) {
    for (auto& side : counts) {
      for (float& count : side) count = std::log2(least + count);
    }
    add(std::move(counts));
  }

  [[nodiscard]] Matrix matrix(Side side) const {
    Matrix traits(columns_[0][side].size(), columns_.size());
    for (std::size_t k = 0; k < columns_.size(); ++k) {
      for (std::size_t term = 0; term < traits.rows(); ++term) traits(term, k) = columns_[k][side][term];
    }
    return traits;
  }

 private:
  std::vector<BySide<std::vector<float>>> columns_;
};

BySide<std::vector<float>> zeros_for(const StatementGraph& statements) {
  return {std::vector<float>(statements.size(kSubjects)), std::vector<float>(statements.size(kObjects))};
}

/// Counts each term's statements of the target, or only the first of each pair. Each is faded by its date.
BySide<std::vector<float>> count_edges(const StatementGraph& statements, const Fading& fading,
                                       bool only_firsts) {
  auto gained = zeros_for(statements);
  const Edge* last = nullptr;
  for (const Edge& edge : statements.edges()) {
    if (edge.relation != statements.target() || (only_firsts && last != nullptr && last->ends == edge.ends))
      continue;
    last = &edge;
    for (const Side side : kSides) gained[side][edge.end(side)] += fading(statements.month_of(edge));
  }
  return gained;
}

/// For each term, the mean of a value over the terms that `shares` gives it.
std::vector<float> mean_over(const SparseMatrix& shares, std::span<const float> values) {
  std::vector<float> means(shares.pattern.rows());
  for (std::size_t row = 0; row < means.size(); ++row) {
    for (auto entry = shares.pattern.starts[row]; entry < shares.pattern.starts[row + 1]; ++entry)
      means[row] += shares.values[entry] * values[shares.pattern.columns[entry]];
  }
  return means;
}

/// Adds the paths and the traits of one kind of evidence after another.
class FeatureMaker {
 public:
  FeatureMaker(const Context& context, RelationFeatures& features)
      : context_(&context), out_(&features), statements_(features.statements) {}

  void add_own_relation() {
    constexpr std::size_t kAlikePerTerm = 30;
    SparseMatrix recent = weights(0, kRecent);
    out_->activity = margins(recent);
    out_->stated = Factor(weights(0, kLasting));
    columns_.add_logs(out_->activity);
    columns_.add_logs(margins(out_->stated.matrix()));
    columns_.add_logs(margins(weights(0, kFleeting)));
    columns_.add_logs(count_edges(*statements_, fading(kRecent), false));
    for (const double half_life : {kFleeting, kRecent, kForever})
      columns_.add_logs(count_edges(*statements_, fading(half_life), true), 1);

    recent_ = damped(std::move(recent));
    lasting_ = damped(out_->stated.matrix());
    const Factor recent_steps = scaled(recent_, 0.5F, 0.5F);
    steps_ = scaled(lasting_, 0.5F, 0.5F);
    add({recent_steps, recent_steps.transposed(), recent_steps}, 1e4, Ground::kOwnRelation);
    add({steps_, steps_.transposed(), steps_}, 1e4, Ground::kOwnRelation);
    // A random walk from the subject, and one from the object, each with a recent last step.
    const Factor to_objects = scaled(lasting_, 1, 0);
    const Factor to_subjects = scaled(lasting_, 0, 1);
    add({to_objects, to_subjects.transposed(), scaled(recent_, 1, 0)}, 1e3, Ground::kOwnRelation);
    add({scaled(recent_, 0, 1), to_objects.transposed(), to_subjects}, 1e3, Ground::kOwnRelation);
    for (const Side side : kSides) {
      const Factor profiles = side == kSubjects ? lasting_ : lasting_.transposed();
      out_->alike[side] =
          Factor(alike_rows(*context_, normalized(profiles.matrix(), 0, 0.25F), kAlikePerTerm));
    }
    borrow(out_->alike, lasting_, Ground::kOwnRelation);
    borrow(out_->alike, recent_, Ground::kOwnRelation);
    add_activity_of(out_->alike);
  }

  void add_vocabulary(const TermWords& terms) {
    const auto& [subjects, objects] = terms.words;
    out_->relatives = terms.relatives;
    borrow(terms.relatives, lasting_, Ground::kRelatives);
    add({terms.relatives[kSubjects], lasting_, out_->alike[kObjects].transposed()}, 100, Ground::kRelatives);
    add({subjects, objects.transposed()}, 30, Ground::kRelatives);
    add({subjects, subjects.transposed(), steps_}, 100, Ground::kRelatives);
    add({steps_, objects, objects.transposed()}, 100, Ground::kRelatives);
    add_activity_of(terms.relatives);
  }

  void add_co_mentions() {
    const Graph& graph = statements_->graph();
    const CoMentions mentions(*context_, graph, fading(2));
    const auto between = [&](Side from, std::optional<Side> to, std::size_t most = kMostMentionEntries) {
      return Factor(strongest(mentions.between(*statements_, from, to), most));
    };
    add({between(kSubjects, kObjects, kMostStatedEntries)}, 1e3, Ground::kCoMentions);
    add({between(kSubjects, {}), between(kObjects, {}).transposed()}, 1e4, Ground::kCoMentions);
    add({between(kSubjects, kSubjects), steps_}, 1e4, Ground::kCoMentions);
    add({steps_, between(kObjects, kObjects).transposed()}, 1e4, Ground::kCoMentions);
    auto strengths = zeros_for(*statements_);
    auto papers = zeros_for(*statements_);
    const Fading recent = fading(kRecent);
    for (const Side side : kSides) {
      for (std::size_t place = 0; place < statements_->size(side); ++place) {
        const TermId term = statements_->terms(side)[place];
        strengths[side][place] = mentions.strength(term);
        for (const auto paper : graph.term_papers().row(term))
          papers[side][place] += recent(graph.months()[paper]);
      }
    }
    columns_.add_logs(std::move(strengths));
    columns_.add_logs(std::move(papers));
  }

  void add_other_relations() {
    for (std::size_t layer = 1; layer < statements_->layers(); ++layer) {
      const Factor other = damped(weights(layer, kLasting));
      const Factor steps = scaled(other, 0.5F, 0.5F);
      columns_.add_logs(margins(other.matrix()));
      add({other}, 10, Ground::kOtherRelations);
      add({steps, steps.transposed(), steps_}, 1e4, Ground::kOtherRelations);
      add({steps_, steps.transposed(), steps}, 1e4, Ground::kOtherRelations);
    }
  }

  void finish(std::size_t era) {
    auto ages = zeros_for(*statements_);
    for (const Side side : kSides) {
      std::ranges::transform(statements_->since(side), ages[side].begin(), [&](Month since) {
        return static_cast<float>(std::max(0, out_->origin - since)) /
               static_cast<float>(statements_->horizon().months);
      });
    }
    columns_.add_logs(std::move(ages), 1);
    auto eras = zeros_for(*statements_);
    std::ranges::fill(eras[kSubjects], static_cast<float>(era));
    columns_.add(std::move(eras));
    out_->traits = {columns_.matrix(kSubjects), columns_.matrix(kObjects)};
  }

 private:
  [[nodiscard]] Fading fading(double half_life) const {
    return {out_->origin, statements_->horizon(), half_life};
  }
  [[nodiscard]] SparseMatrix weights(std::size_t layer, double half_life) const {
    return layer_weights(*statements_, layer, fading(half_life));
  }
  static Factor damped(SparseMatrix matrix) {
    return Factor(roots_of(strongest(std::move(matrix), kMostStatedEntries)));
  }
  static Factor scaled(const Factor& factor, float row_power, float column_power) {
    return Factor(normalized(factor.matrix(), row_power, column_power));
  }

  void add(std::vector<Factor> factors, float scale, Ground ground) {
    out_->paths.push_back({std::move(factors), scale, ground});
  }

  /// The statements of the terms that resemble the subject, and of those that resemble the object.
  void borrow(const BySide<Factor>& similar, const Factor& stated, Ground ground) {
    add({similar[kSubjects], stated}, 30, ground);
    add({stated, similar[kObjects].transposed()}, 30, ground);
  }

  void add_activity_of(const BySide<Factor>& similar) {
    columns_.add_logs({mean_over(similar[kSubjects].matrix(), out_->activity[kSubjects]),
                       mean_over(similar[kObjects].matrix(), out_->activity[kObjects])});
  }

  const Context* context_;
  RelationFeatures* out_;
  const StatementGraph* statements_;
  TraitColumns columns_;
  /// The roots of the target's weights at two half-lives, and the latter scaled for a walk.
  Factor recent_;
  Factor lasting_;
  Factor steps_;
};

}  // namespace

RelationFeatures::RelationFeatures(const Context& context, const StatementGraph& statement_graph,
                                   const TermWords& terms, Month as_of, std::size_t era)
    : statements(&statement_graph), origin(as_of) {
  FeatureMaker maker(context, *this);
  maker.add_own_relation();
  maker.add_vocabulary(terms);
  maker.add_co_mentions();
  maker.add_other_relations();
  maker.finish(era);
}

RelationFeatures::RelationFeatures(const Context& context, const StatementGraph& statement_graph)
    : statements(&statement_graph), origin(statement_graph.graph().cutoff()) {
  const auto make = [&] { *this = {context, statement_graph, TermWords(context, statement_graph), origin}; };
  statement_graph.graph().cache().keep("paths", make, paths, traits, stated, alike, relatives, activity);
}

double RelationFeatures::work_per_term(Side side) const {
  constexpr double kWorkPerScore = 400;
  double work = kWorkPerScore * static_cast<double>(statements->size(opposite(side)));
  for (const Path& path : paths) {
    for (const Factor& factor : std::span(path.factors).subspan(1))
      work += static_cast<double>(factor.matrix().values.size());
  }
  return work;
}

}  // namespace forelink
