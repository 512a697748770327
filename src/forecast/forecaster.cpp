#include "forecast/forecaster.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "forecast/default_cutoff.h"
#include "forecast/renewal.h"
#include "forelink/error.h"
#include "models/baselines.h"
#include "models/contest.h"
#include "options/model_settings.h"
#include "study/load_corpus.h"
#include "terms/relation_names.h"

namespace forelink {
namespace {

/// A stored model comes without its matrices.
FreshModel load_or_train(const Context& context, const Store& store, const ModelChoice& choice) {
  renew_tags(context, store);
  TrainOptions options{{}, choice.model.value_or("walk"), choice.as_of};
  const bool is_stored = std::ranges::any_of(list_models(store), [&](const StoredModel& each) {
    return !choice.relation.empty() || !choice.model || stored_name(each.info) == *choice.model;
  });
  bool is_lacking = false;
  if (is_stored || !choice.as_of) {
    StoredModel stored = choose_model(store, choice);
    const ModelInfo& info = stored.info;
    if (stored.row != 0 && choice.as_of.value_or(info.until) == info.until &&
        min_papers_for(choice, info.min_papers) == info.min_papers)
      return load_or_renew(context, store, std::move(stored));
    is_lacking = stored.row == 0 && !choice.as_of;
    options = options_of(info);
    options.until = choice.as_of.value_or(info.until);
  }
  options.relation = choice.relation;
  if (const Month last = store.last_month();
      choice.as_of && last > 0 && year_of(*choice.as_of) > year_of(last)) {
    throw ShortHistory(fmt::format("the papers of {} end in {}. Give --as-of that or an earlier date.",
                                   store.name(), format_cutoff(last)));
  }
  options.min_papers = min_papers_for(choice, options.min_papers);
  FreshModel fresh = train_model(context, store, options, Training::kForOneQuery);
  if (is_lacking) {
    context.note(fmt::format(
        "The study has no model of {}, so one was trained for this query. 'forelink train {}{}' stores one.",
        choice.relation.empty() ? "shared papers, only of relations (--relation)" : "this relation",
        store.name(), relation_flag(choice.relation)));
  }
  return fresh;
}

Graph graph_before(const Context& context, const Graph& now, Span horizon) {
  Graph graph = now.as_of(context, now.cutoff() - horizon.months);
  if (graph.size() > 0) return graph;
  throw ShortHistory(fmt::format("no link is older than {}.", describe_window(graph.cutoff(), horizon)));
}

Corpus all_papers(const Context& context, const Store& store, const ModelInfo& model) {
  Corpus corpus = load_outcome(context, store, model.until, kEndOfTime);
  corpus.min_papers = model.min_papers;
  return corpus;
}

}  // namespace

StoredModel choose_model(const Store& store, const ModelChoice& choice) {
  const auto& name = choice.model;
  if (name) find_model(*name);
  if (!choice.relation.empty())
    check_relation_settings({{.min_papers = min_papers_for(choice, 1)}, name.value_or("walk")});
  auto models = list_models(store);
  for (auto& model : models) {
    if (relation_key(model.info.relation) == relation_key(choice.relation) &&
        (!name || model.info.name == *name))
      return std::move(model);
  }
  if (!models.empty() && (!choice.relation.empty() || !name)) {
    const ModelInfo& last = models[0].info;
    return {{{.seed = last.seed, .relation = choice.relation}, "walk", last.until, last.horizon}};
  }
  throw Untrained(fmt::format("{0} has no trained model{1}. Run: forelink train {0}{2}{3}", store.name(),
                              name ? " named " + *name : "", name ? " --model " + *name : "",
                              relation_flag(choice.relation)));
}

Past::Past(const Context& context, const Graph& now, const ModelInfo& model, bool by_model)
    : graph(graph_before(context, now, model.horizon)),
      ranker(graph, model.horizon, model.seed),
      scorer(by_model ? train_shown_scorer(context, find_model(model.name), graph, request_of(model))
                      : decayed_walk(context, graph, model.horizon)) {}

PastPlacer::PastPlacer(const Context& context, const Graph& now, const ModelInfo& model)
    : graph(graph_before(context, now, model.horizon)),
      ranker(graph, model.horizon, model.seed),
      placer(context, graph, model.horizon) {}

Hindsight::Hindsight(const Context& context, const Store& store, const ModelInfo& model)
    : window_end_(model.until + model.horizon.months),
      corpus_(all_papers(context, store, model)),
      graph_(context, corpus_, kEndOfTime),
      covers_window_(default_cutoff(store, corpus_, "") >= window_end_) {}

std::string Hindsight::key_of(const Term& new_term) const {
  const std::string name = fold_case(new_term.name);
  for (TermId id = 0; id < graph_.size(); ++id) {
    const Term& term = graph_.term(id);
    if ((!term.id.empty() && term.id == new_term.id) || fold_case(term.name) == name) return graph_.key(id);
  }
  return "";
}

void Hindsight::mark(const std::string& key_a, const std::string& key_b, Hypothesis& row) const {
  const auto a = graph_.find(key_a);
  const auto b = graph_.find(key_b);
  if (const auto link = a && b ? graph_.link(*a, *b) : std::nullopt)
    row.linked_in = graph_.first_linked()[*link];
  if (row.linked_in || covers_window_) row.came_true = row.linked_in && *row.linked_in <= window_end_;
}

Forecaster::Forecaster(const Context& context, const Store& store, const ModelChoice& choice)
    : Forecaster(context, store, load_or_train(context, store, choice)) {
  if (choice.as_of && relation) relation->later.emplace(context, store, relation->statements, kEndOfTime);
  if (choice.as_of && !relation) hindsight.emplace(context, store, model.info);
}

Forecaster::Forecaster(const Context& context, const Store& store, FreshModel source)
    : model(std::move(source.stored)),
      corpus(std::move(source.corpus)),
      graph(context, corpus, model.info.until),
      finder(corpus, graph),
      ranker(graph, model.info.horizon, model.info.seed),
      bridges(ranker.bridges(context)) {
  const ModelInfo& info = model.info;
  const Model& kind = find_model(info.name);
  const auto stale = [&](std::string_view cause) {
    return Untrained(
        fmt::format("the {0} model in {1} is stale: {2}. Run: forelink train {1} --model {0} --until {3} "
                    "--horizon {4}{5}{6}",
                    info.name, store.name(), cause, format_cutoff(info.until), format_span(info.horizon),
                    info.min_papers > 1 ? fmt::format(" --min-papers {}", info.min_papers) : "",
                    relation_flag(info.relation)));
  };
  if (!info.relation.empty()) relation = std::make_unique<RelationModel>(store, corpus, graph, info);
  if (model.fingerprint != (relation ? relation->statements.fingerprint() : graph.fingerprint()))
    throw stale(fmt::format("the papers or terms up to {} have changed since it was trained",
                            format_cutoff(info.until)));
  if (source.matrices.empty()) source.matrices = load_matrices(store, stored_name(info));
  stored_census = Census::take(source.matrices, graph);
  for (const auto& [name, matrix] : source.matrices)
    checksum = hash_values(std::span<const float>(matrix.values()), checksum);
  if (!relation) scorer = kind.make_scorer(context, graph, info.horizon, std::move(source.matrices));
  if (relation ? !relation->load(context, source.matrices) : !scorer)
    throw stale("its numbers do not fit the study's terms");
}

std::optional<TermId> Forecaster::find_new(std::string_view name) const {
  const auto found = std::ranges::find(new_terms, fold_case(trim(name)),
                                       [](const Term& each) { return fold_case(each.name); });
  if (found == new_terms.end()) return std::nullopt;
  return graph.size() + static_cast<TermId>(found - new_terms.begin());
}

std::optional<Month> Forecaster::linked_since(Pair pair) const {
  if (relation) {
    const auto ends = relation->statements.ends_of(pair);
    return ends ? relation->statements.first_stated(*ends) : std::nullopt;
  }
  const auto link = graph.link(pair.a, pair.b);
  return link ? std::optional(graph.first_linked()[*link]) : std::nullopt;
}

std::string Forecaster::objection(Pair pair) const {
  if (relation) return relation->objection(pair);
  if (pair.a == pair.b) return "the same term";
  const auto since = linked_since(pair);
  return since ? fmt::format("already linked in {}", year_of(*since)) : "";
}

std::vector<float> Forecaster::score_pairs(const Context& context, std::span<const Pair> pairs) const {
  if (relation) return relation->score_pairs(context, pairs);
  if (!placer) return scorer->score_pairs(context, pairs);
  std::vector<Pair> known;
  std::ranges::copy_if(pairs, std::back_inserter(known),
                       [&](Pair pair) { return pair.sorted().b < graph.size(); });
  const auto known_scores = scorer->score_pairs(context, known);
  auto next_known = known_scores.begin();
  std::vector<float> scores(pairs.size());
  std::ranges::transform(pairs, scores.begin(), [&](Pair pair) {
    const auto [a, b] = pair.sorted();
    if (b < graph.size()) return *next_known++;
    const PlacedTerm& added = placed[b - graph.size()];
    return a < graph.size() ? added.scores[a] : placer->score_between(placed[a - graph.size()], added);
  });
  return scores;
}

std::vector<TermId> Forecaster::lending_terms(Pair pair) const {
  const auto [partner, added] = pair.sorted();
  std::vector<TermId> terms;
  if (!placer || partner >= graph.size()) return terms;
  for (const NearTerm& near : placed[added - graph.size()].similar) {
    if (graph.link(near.term, partner)) terms.push_back(near.term);
  }
  return terms;
}

Hypothesis Forecaster::describe(const ScoredPair& candidate) const {
  const auto [a, b] = candidate.pair;
  Hypothesis row;
  std::tie(row.term_a, row.id_a, row.term_b, row.id_b) =
      std::tie(term(a).name, term(a).id, term(b).name, term(b).id);
  row.probability = probability_of(candidate.score);
  if (relation) {
    relation->describe(candidate.pair, row);
    return row;
  }
  const auto key_of = [&](TermId id) {
    return id < graph.size() ? graph.key(id) : new_term_keys[id - graph.size()];
  };
  if (hindsight) hindsight->mark(key_of(a), key_of(b), row);
  if (std::max(a, b) >= graph.size()) {
    constexpr std::size_t kListed = 3;
    for (const TermId lender : lending_terms(candidate.pair)) {
      if (row.bridges.size() < kListed) row.bridges.push_back(term(lender).name);
    }
    return row;
  }
  row.surprise = ranker.surprise(candidate);
  for (const TermId bridge : bridges.listed(candidate.pair)) row.bridges.push_back(term(bridge).name);
  return row;
}

}  // namespace forelink
