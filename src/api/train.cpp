#include <fmt/format.h>

#include "api/history.h"
#include "base/text.h"
#include "forelink/study.h"
#include "models/model.h"
#include "study/load_corpus.h"
#include "study/stored_models.h"

namespace forelink {

ModelInfo Study::train(const TrainOptions& options) {
  constexpr std::size_t kFewExamples = 200;
  const Model& model = find_model(options.model);
  const Corpus corpus = load_corpus(*store_, options.until.value_or(kEndOfTime));
  const Timeline timeline = require_links(*store_, corpus, options.until);
  const Month until = options.until.value_or(corpus.months.back());
  const Span horizon = choose_horizon(*store_, corpus, options.horizon);
  require_history(*store_, timeline, horizon);
  context_.note(fmt::format("Training {} with --until {}{} and --horizon {}{}, to forecast {}.", model.name,
                            format_cutoff(until), options.until ? "" : " (the default)", format_span(horizon),
                            options.horizon ? "" : " (the default)", describe_window(until, horizon)));

  const Graph graph(context_, corpus, until);
  warn_if_one_topic(context_, graph);
  warn_if_incomplete(context_, corpus, until, horizon);
  const Trained trained = model.train(context_, graph, horizon, options.seed);
  if (trained.examples < kFewExamples) {
    context_.warn(fmt::format(
        "the model had only {} to learn from, so its probabilities are rough. More papers would help.",
        counted(trained.examples, "past new link")));
  }
  const ModelInfo info{.name = options.model,
                       .until = until,
                       .horizon = horizon,
                       .seed = options.seed,
                       .papers = corpus.months.size(),
                       .terms = graph.size(),
                       .links = graph.link_count(),
                       .examples = trained.examples};
  save_model(*store_, {info, model.version, graph.fingerprint()}, trained.matrices);
  return info;
}

}  // namespace forelink
