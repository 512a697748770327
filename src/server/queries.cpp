#include "base/text.h"
#include "forelink/report.h"
#include "output/results.h"
#include "output/survey_rows.h"
#include "server/client.h"
#include "server/routes.h"

namespace forelink::server {
namespace {

Json study_state(Workspace& workspace) {
  Json state{{"name", workspace.path().filename().string()},
             {"papers", 0},
             {"model", nullptr},
             {"kinds", Json::array()},
             {"verbs", Json::object()},
             {"trainable_relations", Json::array()},
             {"notes", Json::array()},
             {"problem", nullptr},
             {"may_ask", workspace.check().asking != Asking::kNever}};
  try {
    const Study study = workspace.open(workspace.context());
    state.update(study_fields(study.info()));
    if (const StudyInfo info = study.info(); info.needs_topic) {
      const auto terms = workspace.terms();
      for (const auto& [relation, count] : info.relations) state["verbs"][relation] = verb_of(relation);
      state.update({{"model", model_fields(terms->settings)},
                    {"kinds", terms->kinds},
                    {"trainable_relations", keys_of(state["relations"])}});
      return state;
    }
    const auto forecaster = workspace.forecaster({});
    state.update({{"model", model_fields(model_of(*forecaster))}, {"kinds", kinds_of(*forecaster)}});
    state["notes"] = workspace.notes();
    state["trainable_relations"] = study.trainable_relations(*forecaster);
    for (const auto& relation : keys_of(state["relations"])) state["verbs"][relation] = verb_of(relation);
  } catch (const Untrained& problem) {
    state["problem"] = problem.message().text(as_parameter);
  }
  return state;
}

std::vector<std::string> track_record_of(const Study& study, const Forecaster& forecaster,
                                         const PredictOptions& options) {
  try {
    return {options.term && has_term_record(forecaster)
                ? describe_term_record(study.term_record(forecaster, options, true))
                : describe_track_record(study.track_record(options))};
  } catch (const ShortHistory& cause) {
    return {describe_no_record(cause, as_words)};
  }
}

/// Asks PubMed about a list's rows, and answers with the list. That can take minutes, and needs no core.
void check_hypotheses(Workspace& workspace, const Request& request, Response& response) {
  const ClientWatch watch(&request);
  const Parameters parameters(request, "", kPredict, kModelChoice | kQuery | kChecking);
  if (workspace.check().asking == Asking::kNever)
    throw Refusal(403, "the server was started offline, so it does not ask PubMed about rows.");
  PredictOptions options = parameters.arguments().predict;
  options.background = workspace.background();
  options.check = workspace.check();
  if (parameters.arguments().checks_pubmed) options.check.asking = Asking::kAlways;
  const auto forecaster = workspace.forecaster_for(options);
  if (scores_slowly(*forecaster) && !options.term && !options.shortlist) options.shortlist = kSlowModelsPairs;
  send(response,
       forecast_fields(workspace.open(workspace.context()).predict(*forecaster, options), as_parameter));
}

void hypotheses(Workspace& workspace, const Request& request, Response& response) {
  const Parameters parameters(request, "format", kPredict, kModelChoice | kQuery | kNewTerms);
  PredictOptions options = parameters.arguments().predict;
  options.background = workspace.background();
  const std::string format = parameters.choice("format", "json csv html");
  const bool has_new_terms = !options.new_terms.empty();
  const bool is_quick = options.term && !has_new_terms && format != "html";
  const auto answer_by = [&](std::shared_ptr<const Forecaster> forecaster) {
    // All pairs would take it many minutes.
    if (scores_slowly(*forecaster) && !options.term && !has_new_terms && !options.shortlist)
      options.shortlist = kSlowModelsPairs;
    std::vector<std::string> warnings;
    Context context = workspace.context();
    if (is_quick) context.threads = 1;
    context.on_warning = [&](std::string_view text) { warnings.emplace_back(text); };
    const Study study = workspace.open(context);
    if (has_new_terms) forecaster = study.load(options, options.new_terms);
    const Forecast forecast = study.predict(*forecaster, options);
    if (format == "json")
      return compact(forecast_fields(forecast, as_parameter)
                         .update({{"warnings", warnings}, {"notes", workspace.notes()}}));
    if (format == "html")
      return html_report(gather_report(
          study, *forecaster, forecast,
          has_new_terms ? std::vector<std::string>() : track_record_of(study, *forecaster, options)));
    return csv_of(hypothesis_rows(forecast));
  };
  // The model is asked for only if the answer is not remembered, since that of another year is soon dropped.
  const auto answer = [&] {
    const auto forecaster = workspace.forecaster_for(options);
    if (is_quick) return answer_by(forecaster);
    std::string made;
    workspace.run_heavy([&] { made = answer_by(forecaster); });
    return made;
  };
  const std::string body =
      is_quick && !options.as_of
          ? answer()
          : workspace.remembered(parameters.key() + set_aside_key(workspace, options), answer, false);
  format == "json" ? response.set_content(body, kJsonType)
                   : send_file(response, body, "hypotheses." + format);
}

void explain(Workspace& workspace, const Request& request, Response& response) {
  const Parameters parameters(request, "a b format", kExplain, kModelChoice | kExplaining);
  const TermPair pair{parameters.required("a"), parameters.required("b")};
  ExplainOptions options = parameters.arguments().explain;
  options.named = {pair.a, pair.b};
  const bool as_json = parameters.choice("format", "json graphml") == "json";
  const auto explanation =
      workspace.open(workspace.context()).explain(*workspace.forecaster(options), pair, options);
  as_json ? send(response, explanation_fields(explanation, as_parameter))
          : send_file(response, graphml(explanation), "pair.graphml");
}

void terms(Workspace& workspace, const Request& request, Response& response) {
  const Parameters parameters(request, "q top");
  const std::string typed = parameters.text("top").value_or("10");
  const auto top = parse_whole(typed).value_or(0);
  if (top < 1 || top > 100) throw UsageError("top takes a whole number from 1 to 100, not '" + typed + "'.");
  const std::string text = parameters.required("q");
  send(response, rows_of(workspace.needs_topic() ? workspace.terms()->completer.complete(text, top)
                                                 : complete(*workspace.forecaster({}), text, top),
                         completion_fields));
}

// Too short a history is an answer to these two, and no fault of the request.

void term_record(Workspace& workspace, const Request& request, Response& response) {
  const Parameters parameters(request, "", kPredict, kModelChoice | kQuery);
  PredictOptions options = parameters.arguments().predict;
  options.background = workspace.background();
  try {
    const auto forecaster = workspace.forecaster_for(options);
    if (!has_term_record(*forecaster) || (!options.term && !options.within.empty())) {
      const auto answer = [&] {
        return compact(
            {{"summary", describe_track_record(workspace.open(workspace.context()).track_record(options))}});
      };
      return response.set_content(workspace.remembered(parameters.key(), answer), kJsonType);
    }
    const TermRecord record = workspace.open(workspace.context()).term_record(*forecaster, options, true);
    send(response, {{"summary", describe_term_record(record)},
                    {"papers", record.papers},
                    {"terms", record.terms},
                    {"fewest_papers", record.fewest_papers},
                    {"most_papers", record.most_papers},
                    {"listed", record.listed},
                    {"came_true", record.came_true}});
  } catch (const ShortHistory& cause) {
    send(response, {{"summary", describe_no_record(cause, as_parameter)}});
  }
}

void track_record(Workspace& workspace, const Request& request, Response& response) {
  const Parameters parameters(request, "", kPredict, kModelChoice);
  const auto answer = [&] {
    const ModelInfo model = model_of(*workspace.forecaster(parameters.arguments().predict));
    BacktestOptions options;
    static_cast<TrainOptions&>(options) = options_of(model);
    options.until = model.until - model.horizon.months;
    options.within = parameters.arguments().predict.within;
    try {
      Backtest backtest;
      workspace.run_heavy([&] { backtest = workspace.open(workspace.context()).backtest(options); });
      const std::string caveat = backtest.has_trials ? " " + std::string(kTrialsCaveat) : "";
      return compact({{"summary", describe_backtest(backtest) + caveat}, {"rows", backtest_rows(backtest)}});
    } catch (const ShortHistory& cause) {
      return compact({{"summary", describe_no_record(cause, as_parameter)}, {"rows", Json::array()}});
    }
  };
  response.set_content(workspace.remembered(parameters.key(), answer, false), kJsonType);
}

void study(Workspace& workspace, const Request& request, Response& response) {
  const Parameters parameters(request, "");
  const auto answer = [&] { return compact(study_state(workspace)); };
  response.set_content(workspace.exists() ? workspace.remembered(parameters.key(), answer, false) : answer(),
                       kJsonType);
}

void send_profile(Workspace& workspace, const Request& request, Response& response) {
  PredictOptions options = Parameters(request, "", kTerm, kModelChoice | kQuery).arguments().predict;
  options.background = workspace.background();
  Context context = workspace.context();
  context.threads = 1;
  send(response, profile_fields(workspace.open(context).profile(*workspace.forecaster_for(options), options),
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
    return compact(
        rows_of(workspace.open(workspace.context()).map(*forecaster, parameters.arguments().predict.within),
                map_point_fields));
  };
  response.set_content(workspace.remembered(parameters.key(), answer, false), kJsonType);
}

}  // namespace

void add_queries(httplib::Server& server, Workspace& workspace) {
  server.Post("/api/hypotheses", [&](const Request& request, Response& response) {
    check_hypotheses(workspace, request, response);
  });
  for (const auto& [path, handler] : {std::pair("/api/study", &study),
                                      {"/api/terms", &terms},
                                      {"/api/hypotheses", &hypotheses},
                                      {"/api/explain", &explain},
                                      {"/api/term-record", &term_record},
                                      {"/api/track-record", &track_record},
                                      {"/api/term", &send_profile},
                                      {"/api/trends", &send_trends},
                                      {"/api/map", &send_map}}) {
    server.Get(path, [&workspace, handle = handler](const Request& request, Response& response) {
      const ClientWatch watch(&request);
      handle(workspace, request, response);
    });
  }
}

}  // namespace forelink::server
