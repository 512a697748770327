#include "base/text.h"
#include "output/results.h"
#include "server/routes.h"

namespace forelink::server {
namespace {

void send_concepts(Workspace& workspace, const Request& request, Response& response) {
  const Parameters parameters(request, "format", kConcepts, kConceptChoice);
  const bool as_json = parameters.choice("format", "json csv") == "json";
  const auto answer = [&] {
    const Rows rows = rows_of(workspace.open(workspace.context()).concepts(parameters.arguments().concepts),
                              concept_fields);
    return as_json ? compact(rows.json) : csv_of(rows);
  };
  const std::string body = workspace.remembered(parameters.key(), answer, false);
  as_json ? response.set_content(body, kJsonType) : send_file(response, body, "concepts.csv");
}

}  // namespace

void add_concepts(httplib::Server& server, Workspace& workspace) {
  const auto open = [&] { return workspace.open(workspace.context()); };
  server.Get("/api/concepts", [&](const Request& request, Response& response) {
    send_concepts(workspace, request, response);
  });
  server.Post("/api/concepts/merge", [open](const Request& request, Response& response) {
    send(response, decision_fields(open().merge_terms(Parameters(request, "term").texts("term"))));
  });
  server.Post("/api/concepts/split", [open](const Request& request, Response& response) {
    send(response, decision_fields(open().split_term(Parameters(request, "spelling").required("spelling"))));
  });
  server.Get("/api/concepts/decisions", [open](const Request& request, Response& response) {
    const Parameters parameters(request, "");
    send(response, rows_of(open().term_decisions(), decision_fields));
  });
  server.Delete("/api/concepts/decisions", [open](const Request& request, Response& response) {
    const std::string typed = Parameters(request, "number").required("number");
    const auto number = parse_whole(typed);
    if (!number) throw UsageError("number takes the number of a decision, not '" + typed + "'.");
    Study study = open();
    study.undo_term_decision(*number);
    send(response, rows_of(study.term_decisions(), decision_fields));
  });
}

}  // namespace forelink::server
