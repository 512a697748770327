#include "follow/stray_papers.h"

#include <algorithm>

#include "forecast/default_cutoff.h"
#include "study/load_corpus.h"
#include "study/load_statements.h"

namespace forelink {

StrayPapers::StrayPapers(const Context& context, const Store& store, const Forecaster& now) : now_(&now) {
  const ModelInfo& model = now.model.info;
  if (now.looks_back() || store.last_month() <= model.until) return;
  corpus_ = load_outcome(context, store, model.until, kEndOfTime);
  if (default_cutoff(store, corpus_, model.relation) > model.until) corpus_ = {};
  first_ = papers_until(corpus_.months, model.until);
  if (model.relation.empty() || first_ == corpus_.months.size()) return;
  const Statements statements = load_statements(store, corpus_);
  const std::uint32_t relation = require_relation(store, statements, model.relation, {});
  std::ranges::copy_if(statements.claims, std::back_inserter(claims_), [&](const Claim& claim) {
    return claim.relation == relation && claim.paper >= first_;
  });
}

std::optional<StrayPapers::Link> StrayPapers::link_of(Pair pair) const {
  if (first_ == corpus_.months.size()) return std::nullopt;
  const Graph& graph = now_->graph;
  const auto term_of = [&](TermId id) {
    const auto found = std::ranges::lower_bound(corpus_.keys, graph.key(id));
    return found != corpus_.keys.end() && *found == graph.key(id)
               ? static_cast<std::uint32_t>(found - corpus_.keys.begin())
               : kNotInCorpus;
  };
  const std::uint32_t a = term_of(pair.a);
  const std::uint32_t b = term_of(pair.b);
  std::vector<SharedPaper> papers;
  std::size_t needed = 1;
  if (const auto& relation = now_->relation) {
    for (const Claim& claim : claims_) {
      const Pair ends{claim.subject, claim.object};
      if (ends == Pair{a, b} || (relation->statements.is_symmetric() && ends == Pair{b, a}))
        papers.push_back({claim.paper, a, b});
    }
  } else {
    needed =
        graph.min_papers() - count_shared(graph.term_papers().row(pair.a), graph.term_papers().row(pair.b));
    for (auto paper = static_cast<std::uint32_t>(first_); paper < corpus_.months.size(); ++paper) {
      const auto terms = corpus_.mentions.row(paper);
      if (std::ranges::binary_search(terms, a) && std::ranges::binary_search(terms, b))
        papers.push_back({paper, a, b});
    }
  }
  if (papers.size() < needed) return std::nullopt;
  return Link{corpus_.months[papers[needed - 1].paper], papers};
}

}  // namespace forelink
