#include <fmt/format.h>

#include "api/history.h"
#include "base/text.h"
#include "forelink/study.h"
#include "models/model.h"
#include "models/trp/trp.h"
#include "study/load_corpus.h"
#include "study/stored_models.h"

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

ModelInfo Study::train(const TrainOptions& options) {
  constexpr std::size_t kFewExamples = 200;
  const Model& model = find_model(options.model);
  check_trp_options(context_, options.trp, model.name == "trp");
  const Corpus corpus = load_corpus(context_, *store_, options.until.value_or(kEndOfTime), model.texts);
  const Timeline timeline = require_links(*store_, corpus, options.until);
  const Month until = options.until.value_or(corpus.months.back());
  const Span horizon = choose_horizon(*store_, corpus, options.horizon);
  require_history(*store_, timeline, horizon);
  require_measurable(*store_, corpus, options.trp.window, "window");
  context_.note(fmt::format("Training {} with --until {}{} and --horizon {}{}, to forecast {}.", model.name,
                            format_cutoff(until), options.until ? "" : " (the default)", format_span(horizon),
                            options.horizon ? "" : " (the default)", describe_window(until, horizon)));

  const Graph graph(context_, corpus, until);
  warn_if_one_topic(context_, graph);
  warn_if_incomplete(context_, corpus, until, horizon);
  const ModelInfo info{options.model,        until,        horizon,           options.seed,
                       corpus.months.size(), graph.size(), graph.link_count()};
  StoredModel stored{info, model.version, graph.fingerprint()};
  const Checkpoint checkpoint(*store_, stored, options.trp);
  const Trained trained =
      train_resumably(context_, model, graph, {horizon, options.seed, options.trp}, checkpoint);
  if (trained.examples < kFewExamples) {
    context_.warn(fmt::format(
        "the model had only {} to learn from, so its probabilities are rough. More papers would help.",
        counted(trained.examples, "past new link")));
  }
  stored.info.examples = trained.examples;
  stored.info.trp = trained.trp;
  save_model(*store_, stored, trained.matrices);
  checkpoint.drop();
  return stored.info;
}

}  // namespace forelink
