#include "forecast/train.h"

#include <fmt/format.h>

#include "base/text.h"
#include "forecast/census.h"
#include "forecast/default_cutoff.h"
#include "forecast/history.h"
#include "forecast/relations/relation_model.h"
#include "forecast/renewal.h"
#include "forelink/error.h"
#include "models/contest.h"
#include "options/model_settings.h"
#include "study/stored_models.h"
#include "study/term_decisions.h"

namespace forelink {

namespace {

Trained train_resumably(const Context& context, const Model& model, const Graph& graph, TrainRequest request,
                        const Checkpoint& checkpoint) {
  request.resume = checkpoint.load();
  bool can_resume = !request.resume.empty();
  request.save_checkpoint = [&](const Matrices& state) {
    checkpoint.save(state);
    can_resume = true;
  };
  try {
    return model.train(context, graph, request);
  } catch (const Cancelled&) {
    if (!can_resume) throw;
    throw Cancelled(
        "interrupted. The same command, on the same study file, resumes after the last whole epoch.");
  } catch (const Diverged&) {
    checkpoint.drop();
    throw;
  }
}

}  // namespace

FreshModel train_model(const Context& context, const Store& store, const TrainOptions& options,
                       Training purpose) {
  constexpr std::size_t kFewExamples = 200;
  const Model& model = find_model(options.model);
  if (!options.relation.empty()) return train_relation_model(context, store, options);
  check_model_settings(context, options, {options.model});
  const std::uint64_t rules = term_rules(store);
  auto [corpus, until] = load_to_cutoff(context, store, options.until, "", model.texts, options.min_papers);
  const Timeline timeline = require_links(store, corpus, options.until);
  const Span horizon = choose_horizon(store, corpus, options.horizon);
  require_history(store, timeline, horizon);
  require_measurable(store, corpus, options);
  context.note(fmt::format("Training {} with --until {}{} and --horizon {}{}, to forecast {}.", model.name,
                           format_cutoff(until), options.until ? "" : " (the default)", format_span(horizon),
                           options.horizon ? "" : " (the default)", describe_window(until, horizon)));

  const Graph graph(context, corpus, until);
  require_min_papers(graph, options.min_papers);
  if (const auto topic = dominant_topic(graph)) context.warn(describe_topic(graph, *topic));
  warn_if_incomplete(context, corpus, until, horizon);
  warn_of_stray_dates(context, graph, horizon);
  const ModelInfo info{options,      options.model,     until, horizon, corpus.months.size(),
                       graph.size(), graph.link_count()};
  StoredModel stored{info, model.version, graph.fingerprint(), rules};
  const Checkpoint checkpoint(store, stored);
  const TrainRequest request = request_of(options, horizon);
  Trained trained = purpose == Training::kForStore
                        ? train_resumably(context, model, graph, request, checkpoint)
                        : model.train(context, graph, request);
  trained = unless_beaten(context, model, graph, request, std::move(trained));
  if (trained.examples < kFewExamples) {
    context.warn(fmt::format(
        "the model had only {} to learn from, so its probabilities are rough. More papers would help.",
        counted(trained.examples, "past new link")));
  }
  trained.add_to(stored.info);
  if (trained.scorer && purpose != Training::kForOneQuery)
    Census(context, graph, *trained.scorer, RankOrder(options.seed)).store(trained.matrices);
  return {std::move(stored), std::move(corpus), std::move(trained.matrices)};
}

ModelInfo train_and_store(const Context& context, const Store& store, const TrainOptions& options) {
  renew_tags(context, store);
  const FreshModel fresh = train_model(context, store, options, Training::kForStore);
  save_model(store, fresh.stored, fresh.matrices);
  Checkpoint(store, fresh.stored).drop();
  return fresh.stored.info;
}

}  // namespace forelink
