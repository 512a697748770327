#include "forecast/model_watch.h"

#include "base/message.h"
#include "forecast/renewal.h"
#include "options/model_settings.h"
#include "study/load_corpus.h"
#include "study/term_decisions.h"

namespace forelink {
namespace {

/// Up to this many records, loading the papers again takes a moment, and settles whether a change matters.
constexpr std::size_t kMostRecordsToReload = 20'000;

}  // namespace

bool still_fits(const Context& context, const Store& store, const StoredModel& stored) {
  const ModelInfo& info = stored.info;
  const Corpus corpus = load_corpus(context, store, info.until, find_model(info.name).texts, info.min_papers);
  return fits(context, store, corpus, stored);
}

ModelWatch::ModelWatch(const Store& store) : store_(&store) {
  if (store.needs_topic()) return;
  for (StoredModel& model : list_models(store)) {
    // The next query trains a model of other rules again by itself.
    if (model.term_rules != term_rules(store)) continue;
    const RecordSums before = sum_records(store, model.info.until);
    watched_.push_back({std::move(model), before});
  }
}

void ModelWatch::report(const Context& context, IngestSummary& summary) const {
  if (store_->needs_topic()) {
    const auto models = list_models(*store_);
    if (!models.empty() && summary.added > 0 && store_->last_month() > models[0].info.until) {
      context.note(
          message("Topics are forecast from the papers up to {}. To use any later ones, [run: forelink train "
                  "{}|train again.]",
                  format_cutoff(models[0].info.until), store_->name()));
    }
    return;
  }
  for (const auto& [model, before] : watched_) {
    const ModelInfo& info = model.info;
    const RecordSums now = sum_records(*store_, info.until);
    bool is_stale = now.known != before.known;
    if (now.records <= kMostRecordsToReload && (is_stale || summary.updated > 0))
      is_stale = !still_fits(context, *store_, model);
    const Message command =
        message("forelink train {} <model {}>{}", store_->name(), info.name, relation_flag(info.relation));
    const std::string name = stored_name(info);
    const Message settings = message("<horizon {}>{}", format_span(info.horizon),
                                     info.min_papers > 1 ? message(" <min-papers {}>", info.min_papers) : "");
    const std::string cutoff = format_cutoff(info.until);
    if (is_stale) {
      summary.stale_models.push_back(name);
      context.warn(
          message("the {} model is now stale: its papers or terms up to {} have changed. [Run: {} <until {}> "
                  "{}|Train it again.]",
                  name, cutoff, command, cutoff, settings));
    }
    if (now.later_records > before.later_records) {
      context.note(message(
          "The {} model sees only the papers up to {}. To use the later ones, [run: {} {}|train it again.]",
          name, cutoff, command, settings));
    }
  }
}

}  // namespace forelink
