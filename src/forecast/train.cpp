#include "forecast/train.h"

#include <fmt/format.h>

#include "base/message.h"
#include "base/text.h"
#include "forecast/contest.h"
#include "forecast/default_cutoff.h"
#include "forecast/history.h"
#include "forecast/renewal.h"
#include "forecast/target_kind.h"
#include "forecast/views.h"
#include "study/stored_models.h"
#include "study/term_decisions.h"

namespace forelink {

namespace {

Trained train_resumably(const Context& context, const Model& model, const Target& target,
                        TrainRequest request, const Checkpoint& checkpoint) {
  request.resume = checkpoint.load();
  bool can_resume = !request.resume.empty();
  request.save_checkpoint = [&](const Matrices& state) {
    checkpoint.save(state);
    can_resume = true;
  };
  try {
    return target.train(context, model, request);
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
  const auto kind = kind_of(options.relation);
  kind->check(context, options);
  if (!store.view() && store.needs_topic()) return {settings_of_views(context, store, options), {}, {}};
  const std::uint64_t rules = term_rules(store);
  auto [corpus, until] =
      load_to_cutoff(context, store, options.until, options.relation, model.texts, options.min_papers);
  require_links(store, corpus, options.until);
  const Span horizon = choose_horizon(store, corpus, options.horizon);
  const Graph graph(context, corpus, until);
  const auto target = kind->at(store, graph, horizon);
  context.note(message("Training {} with <until {}>{} and <horizon {}>{}, to forecast {}.",
                       kind_of(target->relation())->title_of(model), format_cutoff(until),
                       options.until ? "" : " (the default)", format_span(horizon),
                       options.horizon ? "" : " (the default)", describe_window(until, horizon)));
  target->check_training(context, store, options);

  const ModelInfo info{options,      options.model,         until, horizon, graph.papers_at_large(),
                       graph.size(), target->counts().links};
  StoredModel stored{info, kind->versions(model).current, target->fingerprint(), rules};
  stored.info.relation = target->relation();
  const TrainRequest request = request_of(options, horizon);
  Trained trained = purpose == Training::kForStore
                        ? train_resumably(context, model, *target, request, Checkpoint(store, stored))
                        : target->train(context, model, request);
  trained = unless_beaten(context, store, *target, model, request, std::move(trained));
  if (trained.examples < kFewExamples) {
    context.warn(fmt::format(
        "the model had only {} to learn from, so its probabilities are rough. More papers would help.",
        counted(trained.examples, "past new link")));
  }
  trained.add_to(stored.info);
  if (model.stores_top_pairs && purpose != Training::kForOneQuery) {
    Trained shown;
    shown.scorer = std::move(trained.scorer);
    if (!shown.scorer) shown.matrices = trained.matrices;
    Census(context, *target->scores(context, model, std::move(shown), options.seed)).store(trained.matrices);
  }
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
