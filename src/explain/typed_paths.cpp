#include "explain/typed_paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "base/message.h"
#include "explain/evidence.h"
#include "explain/stated.h"
#include "forecast/relations/lenders.h"
#include "terms/relation_names.h"

namespace forelink {
namespace {

class PathFinder {
 public:
  PathFinder(const Store& store, const Relation& relation, std::size_t most_cited)
      : graph_(&relation.graph()),
        statements_(&relation.statements()),
        features_(&relation.features()),
        sources_(store, graph_->corpus(), most_cited) {}

  /// Returns one entry for each relation that leads from the first term to the second.
  std::vector<Stated> between(Pair terms, std::optional<std::uint32_t> only = {}) {
    const auto subject = statements_->place(kSubjects, terms.a);
    const auto object = statements_->place(kObjects, terms.b);
    std::map<std::uint32_t, std::vector<Claim>> by_relation;
    for (const Edge& edge :
         subject&& object ? statements_->edges_of({*subject, *object}) : std::span<const Edge>()) {
      if (edge.relation == only.value_or(edge.relation))
        by_relation[edge.relation].push_back(
            {edge.paper, edge.relation, graph_->corpus_term(terms.a), graph_->corpus_term(terms.b)});
    }
    std::vector<Stated> stated;
    stated.reserve(by_relation.size());
    for (const auto& [relation, claims] : by_relation)
      stated.push_back(sources_.of(claims, statements_->relations()[relation]));
    return stated;
  }

  TypedPath through(const Lender& lender, Pair ends) {
    constexpr std::size_t kSharedShown = 2;
    const Side side = lender.side;
    const auto [own, other] = side == kSubjects ? ends : Pair{ends.b, ends.a};
    const auto step = [&](std::uint32_t on_side, std::uint32_t across) {
      const Pair pair = side == kSubjects ? Pair{on_side, across} : Pair{across, on_side};
      return between(statements_->terms_of(pair), statements_->target()).at(0);
    };
    TypedPath path;
    path.kind = std::string(lender.is_relative ? "related_" : "similar_") +
                (side == kSubjects ? "subject" : "object");
    path.through = graph_->term(statements_->terms(side)[lender.place]).name;
    path.steps = {step(lender.place, other)};

    const Factor stated = side == kSubjects ? features_->stated : features_->stated.transposed();
    std::vector<std::uint32_t> shared;
    std::ranges::set_intersection(stated.matrix().pattern.row(own), stated.matrix().pattern.row(lender.place),
                                  std::back_inserter(shared));
    path.shared = shared.size();
    path.shared_kind = usual_kind(opposite(side), shared);
    // A term with few partners says the most about two of them.
    const Factor back = stated.transposed();
    std::ranges::stable_sort(shared, {},
                             [&](std::uint32_t place) { return back.matrix().pattern.row(place).size(); });
    for (std::size_t k = 0; !lender.is_relative && k < std::min(kSharedShown, shared.size()); ++k)
      path.shared_steps.insert(path.shared_steps.end(),
                               {step(lender.place, shared[k]), step(own, shared[k])});
    return path;
  }

  /// The terms that are an object of the subject and a subject of the object, the least linked first.
  [[nodiscard]] std::vector<TermId> middles(Pair ends) const {
    std::vector<TermId> terms;
    for (const Edge& edge : statements_->edges_of(ends.a)) {
      const TermId middle = statements_->terms(kObjects)[edge.ends.b];
      if (!terms.empty() && terms.back() == middle) continue;
      const auto place = statements_->place(kSubjects, middle);
      if (place && !statements_->edges_of({*place, ends.b}).empty()) terms.push_back(middle);
    }
    std::ranges::sort(terms, std::greater());
    return terms;
  }

  TypedPath chain(TermId middle, Pair terms) {
    const auto commonest = [&](Pair pair) {
      return std::ranges::max(between(pair), {}, &Stated::statements);
    };
    return {"chain",
            graph_->term(middle).name,
            {commonest({terms.a, middle}), commonest({middle, terms.b})},
            0,
            "",
            {}};
  }

 private:
  /// The narrowest kind that four in five of the terms have.
  [[nodiscard]] std::string usual_kind(Side side, std::span<const std::uint32_t> places) const {
    std::map<std::string, std::size_t> counts;
    for (const auto place : places) {
      for (const auto& kind : graph_->term(statements_->terms(side)[place]).kinds) ++counts[kind];
    }
    std::erase_if(counts, [&](const auto& each) { return 5 * each.second < 4 * places.size(); });
    if (counts.contains("drug")) return "drug";
    return counts.empty()
               ? ""
               : std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })->first;
  }

  const Graph* graph_;
  const StatementGraph* statements_;
  const RelationFeatures* features_;
  SourceFinder sources_;
};

void add_typed_paths(PathFinder& finder, const Relation& relation, Pair ends, std::size_t most,
                     Explanation& out) {
  const auto lenders = find_lenders(relation.features(), ends);
  const auto middles = finder.middles(ends);
  out.all_bridges = lenders.size() + middles.size();
  // Chains get a third of the room, and whatever the lenders leave.
  const std::size_t chains =
      std::min(middles.size(), std::max(most / 3, most - std::min(most, lenders.size())));
  for (std::size_t k = 0; k < std::min(lenders.size(), most - chains); ++k)
    out.paths.push_back(finder.through(lenders[k], ends));
  for (std::size_t k = 0; k < chains; ++k)
    out.paths.push_back(finder.chain(middles[k], relation.statements().terms_of(ends)));
}

}  // namespace

Pair subject_and_object(const Context& context, const Relation& relation, Pair terms) {
  const Graph& graph = relation.graph();
  const StatementGraph& statements = relation.statements();
  if (!statements.ends_of(terms) && statements.ends_of({terms.b, terms.a}))
    context.note(fmt::format("Taking {} as the subject.", graph.term(terms.b).name));
  terms = relation.as_listed(terms);
  const auto subject = statements.place(kSubjects, terms.a);
  const auto object = statements.place(kObjects, terms.b);
  if (!subject || !object) {
    throw Error(
        message("'{}' is the {} of no statement up to {}, so no relation can be forecast for it. Leave out "
                "<relation> to see the pair's papers and bridges.",
                graph.term(subject ? terms.b : terms.a).name, subject ? "object" : "subject",
                format_cutoff(graph.cutoff())));
  }
  return terms;
}

void add_statements(const Context& context, const Store& store, const Relation& relation, Pair terms,
                    const ExplainOptions& options, Explanation& out) {
  const StatementGraph& statements = relation.statements();
  out.together =
      EvidenceFinder(context, store, relation.graph().corpus(), options.papers).of(relation.graph(), terms);
  PathFinder finder(store, relation, options.papers);
  out.statements = finder.between(terms);
  for (Stated& each : out.statements) each.is_contrary = are_contrary(each.relation, out.model.relation);
  std::ranges::stable_sort(out.statements, std::greater(), &Stated::is_contrary);
  for (Stated& each : finder.between({terms.b, terms.a})) {
    if (!statements.is_symmetric() || relation_key(each.relation) != relation_key(out.model.relation))
      out.statements.push_back(std::move(each));
  }
  add_typed_paths(finder, relation, statements.ends_of(terms).value(), options.bridges, out);
}

}  // namespace forelink
