#include <cstdint>

#include "base/text.h"
#include "forelink/report.h"
#include "server/routes.h"
#include "server/upload.h"

namespace forelink::server {
namespace {

/// With the last model's settings. Its cut-off stays too, unless papers were added.
void train(const Context& context, Study& study, const StudyInfo& info, bool keeps_cutoff) {
  if (info.models.empty()) context.note(describe_model(study.train()));
  // The page switches between the relations and shared papers, so all those models must fit. The last stays
  // last.
  for (auto model = info.models.rbegin(); model != info.models.rend(); ++model) {
    if (model->name != "walk" && &*model != info.models.data()) continue;
    TrainOptions options = options_of(*model);
    if (!keeps_cutoff) options.until.reset();
    context.note(describe_model(study.train(options)));
  }
}

void ingest(const Context& context, Workspace& workspace, const Upload& upload, bool is_vocabulary,
            bool trains) {
  workspace.change(context, [&](Study& study) {
    IngestOptions options;
    (is_vocabulary ? options.vocabularies : options.inputs).emplace_back(upload.path());
    options.trains_next = trains;
    const IngestSummary summary = study.ingest(options);
    const StudyInfo info = study.quick_info();
    for (const auto& line : describe_ingest(summary, info, as_parameter)) context.note(line);
    if (const auto warning = describe_incomplete_year(info, as_parameter)) context.warn(*warning);
    if (trains && info.papers > 0) train(context, study, info, is_vocabulary);
  });
}

/// Lists the options of a training, each with the value that the last model has, unless that is the default.
Json training_settings(Workspace& workspace) {
  Arguments defaults;
  Arguments last;
  if (const auto forecaster = workspace.forecaster_if_any()) last.train = options_of(model_of(*forecaster));
  Json rows = Json::array();
  for (const auto& [section, option] : rows_for(kTrain, kTraining)) {
    const auto texts = option.value.write(last);
    rows.push_back({{"name", names_on(Front::kServer, option)[0]},
                    {"help", help_for(option, as_parameter)},
                    {"model", section.model},
                    {"choices", option.value.choices},
                    {"is_switch", option.value.count == Value::Count::kSwitch},
                    {"value", texts != option.value.write(defaults) ? join(texts, ",") : ""}});
  }
  return rows;
}

}  // namespace

void add_changes(httplib::Server& server, Workspace& workspace, Jobs& jobs) {
  // The server's guards limit each body. From version 0.31 the library has a lower limit of its own.
  server.set_payload_max_length(SIZE_MAX);
  server.Get("/api/job", [&](const Request&, Response& response) { send(response, jobs.status()); });
  server.Delete("/api/job", [&](const Request&, Response& response) {
    jobs.cancel();
    send(response, jobs.status());
  });
  server.Post("/api/upload", [&](const Request& request, Response& response, const ContentReader& read) {
    const Parameters parameters(request, "name as train");
    const bool is_vocabulary = parameters.choice("as", "papers vocabulary") == "vocabulary";
    const bool trains = parameters.choice("train", "1 0") == "1";
    const auto upload = std::make_shared<Upload>(parameters.text("name").value_or("upload"), read);
    jobs.start(response, [=, &workspace](const Context& context) {
      with_names_of({upload}, context,
                    [&](const Context& named) { ingest(named, workspace, *upload, is_vocabulary, trains); });
    });
  });
  server.Post("/api/train", [&](const Request& request, Response& response) {
    const TrainOptions options = Parameters(request, "", kTrain, kTraining).arguments().train;
    jobs.start(response, [&, options, has_settings = !request.params.empty()](const Context& context) {
      Study study = workspace.open(context);
      has_settings ? context.note(describe_model(study.train(options)))
                   : train(context, study, study.info(), false);
    });
  });
  server.Get("/api/train", [&](const Request& request, Response& response) {
    const Parameters parameters(request, "");
    send(response, training_settings(workspace));
  });
}

}  // namespace forelink::server
