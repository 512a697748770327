#include "forelink/study.h"

#include "explain/stated.h"
#include "forecast/views.h"
#include "survey/field_map.h"
#include "survey/profile.h"
#include "survey/trends.h"

namespace forelink {

Profile Study::profile(const Forecaster& forecaster, const PredictOptions& options) const {
  Profile profile = profile_of(context_, *store_, forecaster, options);
  PredictOptions query = options;
  query.term = profile.term.name;
  profile.leads = predict(forecaster, query);
  const TermId term = forecaster.finder.require({}, *options.term);
  profile.statements = statements_on(*store_, forecaster.graph, term, options.top);
  return profile;
}

Trends Study::trends(const TrendOptions& options) const {
  return forecast_trends(context_, Store(*store_, view_of_topic(*store_, options.within)), options);
}

std::vector<MapPoint> Study::map(const Forecaster& forecaster, const std::vector<std::string>& within) const {
  return map_of(context_, forecaster, within);
}

}  // namespace forelink
