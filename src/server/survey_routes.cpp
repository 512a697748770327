#include "output/survey_rows.h"
#include "server/client.h"
#include "server/routes.h"

namespace forelink::server {
namespace {

using httplib::Request;
using httplib::Response;

void send_profile(Workspace& workspace, const Request& request, Response& response) {
  PredictOptions options = Parameters(request, "", kTerm, kModelChoice | kQuery).arguments().predict;
  options.background = workspace.background();
  Context context = workspace.context();
  context.threads = 1;
  send(response, profile_fields(workspace.open(context).profile(*workspace.forecaster(options), options),
                                as_parameter));
}

void send_trends(Workspace& workspace, const Request& request, Response& response) {
  const Parameters parameters(request, "format", kTrends, kTrending);
  const bool as_json = parameters.choice("format", "json csv") == "json";
  const auto answer = [&] {
    std::vector<std::string> warnings;
    Context context = workspace.context();
    context.on_warning = [&](std::string_view text) { warnings.emplace_back(text); };
    const Trends trends = workspace.open(context).trends(parameters.arguments().trends);
    return as_json ? compact(trends_fields(trends).update({{"warnings", warnings}}))
                   : csv_of(trend_rows(trends));
  };
  const std::string body = workspace.remembered(parameters.key(), answer, false);
  as_json ? response.set_content(body, kJsonType) : send_file(response, body, "trends.csv");
}

void send_map(Workspace& workspace, const Request& request, Response& response) {
  const Parameters parameters(request, "", kMap, kModelChoice);
  const auto forecaster = workspace.forecaster(parameters.arguments().predict);
  const auto answer = [&] {
    return compact(rows_of(workspace.open(workspace.context()).map(*forecaster), map_point_fields));
  };
  response.set_content(workspace.remembered(parameters.key(), answer, false), kJsonType);
}

}  // namespace

void add_surveys(httplib::Server& server, Workspace& workspace) {
  for (const auto& [path, handler] :
       {std::pair("/api/term", &send_profile), {"/api/trends", &send_trends}, {"/api/map", &send_map}}) {
    server.Get(path, [&workspace, handle = handler](const Request& request, Response& response) {
      const ClientWatch watch(&request);
      handle(workspace, request, response);
    });
  }
}

}  // namespace forelink::server
