#include "forelink/study.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "evaluate/strict/track_record.h"
#include "explain/explain.h"
#include "follow/marks.h"
#include "forecast/predict.h"
#include "forecast/pubmed_answers.h"
#include "forecast/relations/trainable.h"
#include "forecast/views.h"
#include "options/model_settings.h"
#include "study/abstracts.h"
#include "study/notes.h"

namespace forelink {
namespace {

Forecast with_likely_relations(const Store& store, const Forecaster& forecaster, Forecast forecast) {
  forecaster.target().guess_relations(store, forecast);
  return forecast;
}

}  // namespace

ModelInfo Study::train(const TrainOptions& options) {
  return train_and_store(context_, *store_, options);
}

std::shared_ptr<const Forecaster> Study::load(ModelChoice choice,
                                              const std::vector<NewTerm>& new_terms) const {
  const auto places_new_terms = [](const StoredModel& each) {
    return stored_name(each.info) == kModelForNewTerms;
  };
  if (!new_terms.empty() && (choice.rising || !choice.relation.empty()))
    throw UsageError(
        message("a new term has no papers and no statements yet. Leave out <relation> and <rising> with "
                "<new-term>."));
  if (!choice.model && !new_terms.empty() && std::ranges::any_of(list_models(*store_), places_new_terms))
    choice.model = kModelForNewTerms;
  return std::make_shared<Forecaster>(context_, Store(*store_, view_for(context_, *store_, choice)), choice,
                                      new_terms);
}

ModelChoice Study::settle(ModelChoice choice) const {
  return settle_choice(context_, *store_, std::move(choice));
}

std::vector<std::string> Study::trainable_relations(const Forecaster& forecaster) const {
  return forelink::trainable_relations(context_, *store_, forecaster);
}

Forecast Study::predict(const PredictOptions& options) const {
  return predict(*load(choice_of(options), options.new_terms), options);
}

Forecast Study::predict(const Forecaster& forecaster, const PredictOptions& given,
                        std::span<const ScoredShard> shards) const {
  PredictOptions options = given;
  options.background = choose_background(context_, *store_, given.background);
  Forecast forecast = forelink::predict(context_, *store_, forecaster, options,
                                        marks_for(*store_, forecaster, options), shards);
  forecast.new_term_record = new_term_record(context_, Store(*store_, forecaster.view), forecaster, options);
  return with_likely_relations(*store_, forecaster, std::move(forecast));
}

ScoredShard Study::score_shard(const Forecaster& forecaster, const PredictOptions& options,
                               Shard shard) const {
  return forelink::score_shard(context_, *store_, forecaster, options, shard);
}

Forecast Study::predict_pairs(const Forecaster& forecaster, const std::vector<TermPair>& pairs,
                              const std::optional<std::filesystem::path>& background) const {
  Forecast forecast = forelink::predict_pairs(context_, forecaster, pairs,
                                              choose_background(context_, *store_, background), store_.get());
  PubmedAnswers(context_, *store_, forecast.model.until, {}).mark(forecaster, forecast.hypotheses, false);
  return with_likely_relations(*store_, forecaster, std::move(forecast));
}

Explanation Study::explain(const TermPair& pair, const ExplainOptions& options) const {
  ModelChoice choice = options;
  choice.named = {pair.a, pair.b};
  return explain(*load(choice, options.new_terms), pair, options);
}

Explanation Study::explain(const Forecaster& forecaster, const TermPair& names,
                           const ExplainOptions& options) const {
  Explanation explanation = explain_pair(context_, *store_, forecaster, names, options);
  Hypothesis& row = explanation.hypothesis;
  if (const auto background = choose_background(context_, *store_, {}); background && row.probability) {
    const Hypothesis checked =
        forelink::predict_pairs(context_, forecaster, {{row.term_a, row.term_b}}, background).hypotheses[0];
    std::tie(row.background_papers, row.background_year, row.checked, row.checked_on) =
        std::tie(checked.background_papers, checked.background_year, checked.checked, checked.checked_on);
  }
  PubmedAnswers(context_, *store_, explanation.model.until, {}).mark(forecaster, std::span(&row, 1), false);
  row = with_likely_relations(*store_, forecaster, {explanation.model, {row}}).hypotheses[0];
  return explanation;
}

void Study::check_pubmed(const Forecaster& forecaster, std::span<Hypothesis> rows,
                         const PubmedOptions& options) const {
  PubmedAnswers(context_, *store_, forecaster.model.info.until,
                {.asking = Asking::kAlways, .pubmed = options})
      .mark(forecaster, rows, true);
}

void Study::set_background(const std::filesystem::path& background) {
  check_background(background, store_->path());
  save_background(*store_, background);
}

void Study::set_abstracts(const std::vector<std::filesystem::path>& sources) {
  save_abstract_sources(*store_, sources);
}

std::string Study::check_version() const {
  const auto background = choose_background({}, *store_, {});
  return (background ? background_version(*background) : "") + pubmed_counts_version(*store_);
}

std::vector<TermSummary> terms_of(const Forecaster& forecaster) {
  std::vector<TermSummary> terms;
  for (TermId id = 0; id < forecaster.graph.size(); ++id) terms.push_back(summarize(forecaster.graph, id));
  return terms;
}

std::vector<Completion> complete(const Forecaster& forecaster, std::string_view text, std::size_t most) {
  return forecaster.finder.complete(text, most);
}

std::vector<std::string> kinds_of(const Forecaster& forecaster) {
  const auto kinds = kinds_in(forecaster.graph);
  return {kinds.begin(), kinds.end()};
}

FieldInfo field_of(const Forecaster& forecaster, const std::vector<std::string>& within) {
  if (within.empty()) throw UsageError("a field needs a topic. Name a term.");
  return forecaster.finder.field({}, within)->info;
}

const ModelInfo& model_of(const Forecaster& forecaster) {
  return forecaster.model.info;
}

bool scores_slowly(const Forecaster& forecaster) {
  return forecaster.own_scores().is_costly({});
}

Embeddings embeddings_of(const Forecaster& forecaster, std::string_view kind) {
  const Scorer* scorer = forecaster.own_scores().scorer({});
  if (scorer == nullptr)
    throw UsageError("the model of a relation has no embeddings. Leave out the relation.");
  std::vector<std::string> kinds;
  for (const auto& [name, vectors] : scorer->embeddings()) {
    kinds.emplace_back(name);
    if (!kind.empty() && kind != name) continue;
    const auto values = vectors->values().first(forecaster.graph.size() * vectors->columns());
    return {vectors->columns(), {values.begin(), values.end()}};
  }
  throw UsageError(fmt::format("the {} model has no embeddings '{}'. Choose from: {}.",
                               forecaster.model.info.name, kind, join(kinds, ", ")));
}

}  // namespace forelink
