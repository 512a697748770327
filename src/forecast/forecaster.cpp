#include "forecast/forecaster.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.h"
#include "base/message.h"
#include "forecast/renewal.h"
#include "forecast/target_kind.h"
#include "forecast/targets/new_terms.h"
#include "forecast/views.h"
#include "options/model_settings.h"
#include "study/load_corpus.h"
#include "terms/relation_names.h"

namespace forelink {
namespace {

/// A stored model comes without its matrices.
FreshModel load_or_train(const Context& context, const Store& store, const ModelChoice& choice) {
  if (store.view()) {
    ModelInfo settings = choose_settings(context, store, choice).info;
    settings.until = choice.as_of.value_or(settings.until);
    settings.min_papers = min_papers_for(choice, settings.min_papers);
    return model_of_view(context, store, settings);
  }
  renew_tags(context, store);
  TrainOptions options{{}, choice.model.value_or("walk"), choice.as_of};
  const auto kind = kind_of(choice.relation);
  const auto name = kind->chosen_model(choice);
  const bool is_stored = std::ranges::any_of(
      list_models(store), [&](const StoredModel& each) { return !name || stored_name(each.info) == *name; });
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
    throw ShortHistory(message("the papers of {} end in {}. Give <as-of> that or an earlier date.",
                               store.name(), format_cutoff(last)));
  }
  options.min_papers = min_papers_for(choice, options.min_papers);
  FreshModel fresh = train_model(context, store, options, Training::kForOneQuery);
  if (is_lacking) {
    context.note(
        message("The study has no model of {}, so one was trained for this query. ['forelink train "
                "{}{}'|Training it] stores one.",
                kind->words.name, store.name(), relation_flag(choice.relation)));
  }
  return fresh;
}

}  // namespace

StoredModel choose_model(const Store& store, const ModelChoice& choice) {
  if (choice.model) find_model(*choice.model);
  if (store.view()) return choose_settings({}, store, choice);
  const auto name = kind_of(choice.relation)->chosen_model(choice);
  auto models = list_models(store);
  for (auto& model : models) {
    if (relation_key(model.info.relation) == relation_key(choice.relation) &&
        (!name || model.info.name == *name))
      return std::move(model);
  }
  if (!models.empty() && !name) {
    const ModelInfo& last = models[0].info;
    return {{{.seed = last.seed, .relation = choice.relation}, "walk", last.until, last.horizon}};
  }
  throw Untrained(message("{0} has no trained model{1}. [Run: forelink train {0}{2}{3}|Train one.]",
                          store.name(), name ? " named " + *name : "",
                          name ? message(" <model {}>", *name) : "", relation_flag(choice.relation)));
}

Forecaster::Forecaster(const Context& context, const Store& store, const ModelChoice& choice,
                       std::span<const NewTerm> new_terms)
    : Forecaster(context, store, load_or_train(context, store, choice)) {
  if (!new_terms.empty()) {
    auto added = std::make_unique<NewTerms>(graph, model.info.horizon);
    scores_.push_back(added->place(context, store, finder, new_terms, scores()));
    targets_.push_back(std::move(added));
  }
  if (choice.as_of)
    hindsight.emplace(context, store, target(), load_outcome(context, store, graph.cutoff(), kEndOfTime));
}

Forecaster::Forecaster(const Context& context, const Store& store, FreshModel source)
    : view(store.view()),
      model(std::move(source.stored)),
      corpus(std::move(source.corpus)),
      graph(context, corpus, model.info.until, source.cache),
      finder(graph) {
  const ModelInfo& info = model.info;
  const auto stale = [&](std::string_view cause) {
    return Untrained(
        message("the {0} model in {1} is stale: {2}. [Run: forelink train {1} <model {0}> <until {3}> "
                "<horizon {4}>{5}{6}|Train it again.]",
                info.name, store.name(), cause, format_cutoff(info.until), format_span(info.horizon),
                info.min_papers > 1 ? message(" <min-papers {}>", info.min_papers) : "",
                relation_flag(info.relation)));
  };
  const Target& own = *targets_.emplace_back(kind_of(info.relation)->at(store, graph, info.horizon));
  const Cache& cache = source.cache;
  Trained trained{std::move(source.matrices), 0, {}};
  const auto load = [&] {
    if (model.fingerprint != own.fingerprint())
      throw stale(fmt::format("the papers or terms up to {} have changed since it was trained",
                              format_cutoff(info.until)));
    if (trained.matrices.empty()) trained.matrices = load_matrices(store, stored_name(info));
    for (const auto& [name, matrix] : trained.matrices)
      checksum = hash_values(std::span<const float>(matrix.values()), checksum);
  };
  cache.keep("matrices", load, trained.matrices, checksum);
  auto census = Census::take(trained.matrices, own);
  TargetScores& scores =
      *scores_.emplace_back(own.scores(context, find_model(info.name), std::move(trained), info.seed));
  scores.stored_census = std::move(census);
  scores.cache = cache;
  // Once the scores are known to load, a query that needs only stored or remembered ones does without.
  if (!cache.get("fits", [&] { return scores.load(context); }))
    throw stale("its numbers do not fit the study's terms");
}

TermFinder::Found Forecaster::find(const std::string& text) const {
  const auto added = target().find_new(text);
  return added ? TermFinder::Found{&target().term(*added), added} : finder.find(text);
}

Hypothesis Forecaster::describe(const ScoredPair& candidate) const {
  const Term& a = target().term(candidate.pair.a);
  const Term& b = target().term(candidate.pair.b);
  Hypothesis row;
  std::tie(row.term_a, row.id_a, row.term_b, row.id_b) = std::tie(a.name, a.id, b.name, b.id);
  row.probability = probability_of(candidate.score);
  if (const auto usual = target().by_popularity(candidate.pair)) row.surprise = *row.probability / *usual;
  for (const TermId bridge : target().bridges(candidate.pair)) row.bridges.push_back(graph.term(bridge).name);
  target().describe(candidate.pair, row);
  if (hindsight) hindsight->mark(candidate.pair, row);
  return row;
}

const Matrix* Forecaster::term_vectors(const Context& context) const {
  const Scorer* scorer = own_scores().scorer(context);
  return scorer == nullptr || scorer->embeddings().empty() ? nullptr : scorer->embeddings()[0].second;
}

}  // namespace forelink
