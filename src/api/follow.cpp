#include "forelink/study.h"

#include "base/message.h"
#include "base/text.h"
#include "follow/all_of_pubmed.h"
#include "follow/changes.h"
#include "follow/update.h"
#include "study/earlier_models.h"
#include "study/followed_queries.h"
#include "study/pubmed_files.h"

namespace forelink {

Update Study::fetch_pubmed(const PubmedOptions& options) {
  begin_pubmed(*store_, options);
  UpdateOptions update;
  update.fetch.pubmed = options;
  update.reports_changes = false;
  return update_study(context_, *store_, update);
}

Update Study::update(const UpdateOptions& options) {
  return update_study(context_, *store_, options);
}

Changes Study::changes(const ChangeOptions& options) const {
  return changes(*load(choice_of(options)), options);
}

Changes Study::changes(const Forecaster& forecaster, const ChangeOptions& options) const {
  const ModelInfo& model = forecaster.model.info;
  const Store store(*store_, forecaster.view);
  if (!options.since || options.as_of || options.since < model.until || options.since >= store_->last_month())
    return find_changes(context_, store, forecaster, options);
  // The study has papers after that date, but its model has not seen them.
  TrainOptions latest = options_of(model);
  latest.until.reset();
  return find_changes(
      context_, store,
      Forecaster(context_, store, train_model(context_, store, latest, Training::kForOneQuery)), options);
}

bool Study::has_been_updated() const {
  return has_earlier_models(*store_) || read_earlier_state(*store_);
}

std::vector<FollowedQuery> Study::queries() const {
  return read_queries(*store_);
}

bool Study::follows_pubmed() const {
  return !pubmed_address(*store_).empty();
}

void Study::unfollow(const std::string& query) {
  if (remove_query(*store_, squeeze_spaces(query))) return;
  throw Error(message("{} does not follow the query '{}'.[ update <queries> lists those that it follows.|]",
                      store_->name(), query));
}

}  // namespace forelink
