#include "forecast/views.h"

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "graph/vast_dates.h"
#include "options/model_settings.h"
#include "study/index/scope.h"
#include "study/load_corpus.h"
#include "study/notes.h"
#include "study/study_cache.h"
#include "terms/relation_names.h"

namespace forelink {
namespace {

/// The note has a line for each topic, the latest first, with tabs between its terms.
constexpr auto kTopicsNote = "topics";
constexpr std::size_t kTopicsRemembered = 5;

void remember_topic(const Store& store, const std::vector<std::string>& topic) {
  auto lines = split(read_note(store, kTopicsNote), '\n');
  std::erase(lines, join(topic, "\t"));
  lines.insert(lines.begin(), join(topic, "\t"));
  lines.resize(std::min(lines.size(), kTopicsRemembered));
  store.database().try_writing([&] { save_note(store, kTopicsNote, join(lines, "\n")); });
}

/// Returns the names whose terms the topic's view would lack.
std::vector<std::string> names_outside(const Context& context, const Store& store,
                                       const std::vector<std::string>& topic,
                                       const std::vector<std::string>& names, Month cutoff) {
  const auto scope = scope_of(context, store, topic, cutoff);
  const auto keys = keys_of_names(context, store, names, cutoff);
  std::vector<std::string> outside;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (!keys[k].empty() && !std::ranges::binary_search(scope, keys[k])) outside.push_back(names[k]);
  }
  return outside;
}

/// A pair is most often asked about because it was on a list, so it is judged by the model of that list.
std::vector<std::string> topic_of_names(const Context& context, const Store& store,
                                        const std::vector<std::string>& names, Month cutoff) {
  for (const std::string& line : split(read_note(store, kTopicsNote), '\n')) {
    try {
      auto topic = split(line, '\t');
      if (!names_outside(context, store, topic, names, cutoff).empty()) continue;
      context.note(message("Using the field of '{}', which was asked about before. <within> names another.",
                           join(topic, "' or '")));
      return topic;
    } catch (const ShortHistory&) {  // NOLINT(bugprone-empty-catch): that topic is younger than the cut-off.
    }
  }
  std::vector<std::string> known;
  const auto keys = keys_of_names(context, store, names, cutoff);
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (!keys[k].empty() && !list_has(known, names[k])) known.push_back(names[k]);
  }
  return known.empty() ? names : known;
}

}  // namespace

ModelChoice choice_of(const PredictOptions& options) {
  ModelChoice choice = options;
  if (options.term) choice.about.push_back(*options.term);
  std::ranges::copy(options.group, std::back_inserter(choice.about));
  std::ranges::copy(options.candidates.value_or(std::vector<std::string>()),
                    std::back_inserter(choice.named));
  for (const NewTerm& each : options.new_terms)
    std::ranges::copy(each.like, std::back_inserter(choice.named));
  return choice;
}

ModelChoice settle_choice(const Context& context, const Store& store, ModelChoice choice) {
  auto topic = std::exchange(choice.within, {});
  const auto about = std::exchange(choice.about, {});
  auto names = std::exchange(choice.named, {});
  if (!(topic.empty() ? store.needs_topic() : store.is_vast())) return choice;
  if (topic.empty()) topic = about;
  if (topic.empty() && names.empty()) fail_without_topic(store);
  const Month cutoff = choice.as_of ? *choice.as_of : choose_settings(context, store, choice).info.until;
  if (topic.empty()) topic = topic_of_names(context, store, names, cutoff);
  std::ranges::copy_if(about, std::back_inserter(names),
                       [&](const std::string& name) { return !list_has(topic, name); });
  choice.named = names_outside(context, store, topic, names, cutoff);
  remember_topic(store, topic);
  choice.within = std::move(topic);
  return choice;
}

std::optional<View> view_for(const Context& context, const Store& store, const ModelChoice& choice) {
  const ModelChoice settled = settle_choice(context, store, choice);
  return settled.within.empty() ? std::nullopt : std::optional(View{settled.within, settled.named});
}

std::optional<View> view_of_topic(const Store& store, const std::vector<std::string>& topic) {
  if (topic.empty() && store.needs_topic()) fail_without_topic(store);
  return !topic.empty() && store.is_vast() ? std::optional(View{topic}) : std::nullopt;
}

StoredModel settings_of_views(const Context& context, const Store& store, const TrainOptions& options) {
  if (options.model != "walk")
    throw UsageError(
        message("the topics of a study as vast as {} are forecast by the walk model. Leave out <model {}>.",
                store.name(), options.model));
  const VastDates dates(context, store);
  const Month until = options.until.value_or(dates.last_real());
  return {{options, options.model, until, options.horizon.value_or(dates.horizon(until)),
           dates.papers_until(until)}};
}

StoredModel choose_settings(const Context& context, const Store& store, const ModelChoice& choice) {
  TrainOptions options;
  const auto models = list_models(store);
  const auto own = std::ranges::find_if(models, [&](const StoredModel& each) {
    return each.info.name == options.model &&
           relation_key(each.info.relation) == relation_key(choice.relation);
  });
  if (own != models.end()) {
    options = options_of(own->info);
  } else if (!models.empty()) {
    std::tie(options.seed, options.until, options.horizon) =
        std::tie(models[0].info.seed, models[0].info.until, models[0].info.horizon);
  }
  options.model = choice.model.value_or(options.model);
  options.relation = choice.relation;
  return settings_of_views(context, store, options);
}

FreshModel model_of_view(const Context& context, const Store& store, const ModelInfo& settings) {
  FreshModel model{{settings}, {}, {}, cache_of(context, store, {settings})};
  const Cache cache = model.cache;
  const auto train = [&] {
    model = train_model(context, store, options_of(settings), Training::kForRenewal);
  };
  ModelInfo& info = model.stored.info;
  cache.keep("model", train, model.corpus, model.matrices, model.stored.version, model.stored.fingerprint,
             info.relation, info.papers, info.terms, info.links, info.examples, info.max_links,
             info.expected_papers, info.baseline);
  model.cache = cache;
  return model;
}

}  // namespace forelink
