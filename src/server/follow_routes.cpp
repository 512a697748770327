#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/message.h"
#include "base/text.h"
#include "fetch/pubmed.h"
#include "options/wording.h"
#include "output/follow_rows.h"
#include "server/client.h"
#include "server/routes.h"
#include "server/upload.h"

namespace forelink::server {
namespace {

/// The files that wait for an update. Each has a number, so that two pages do not take each other's.
class WaitingFiles {
 public:
  std::size_t add(std::shared_ptr<const Upload> upload) {
    constexpr std::size_t kMostWaiting = 200;
    const std::scoped_lock lock(mutex_);
    files_[std::to_string(++count_)] = std::move(upload);
    if (count_ > kMostWaiting) files_.erase(std::to_string(count_ - kMostWaiting));
    return count_;
  }

  Uploads take(const std::vector<std::string>& numbers) {
    const std::scoped_lock lock(mutex_);
    Uploads uploads;
    for (const std::string& number : numbers) {
      auto file = files_.extract(number);
      if (!file)
        throw Refusal(404,
                      fmt::format("upload {} is not waiting, and at most 200 can. Send it again.", number));
      uploads.push_back(std::move(file.mapped()));
    }
    return uploads;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Upload>> files_;
  std::size_t count_ = 0;
};

/// Papers can be read without MeSH, so a failure to fetch it is only a warning.
void add_mesh(const Context& context, UpdateOptions& options) {
  try {
    options.ingest.vocabularies.push_back(fetch_mesh(context, {"", {}, options.fetch.pubmed.retries}));
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& problem) {
    context.warn(message("the study goes without MeSH, which could not be fetched: {}", problem.message()));
  }
}

void add_update(httplib::Server& server, Workspace& workspace, Jobs& jobs, const PubmedOptions& pubmed) {
  const auto waiting = std::make_shared<WaitingFiles>();
  server.Post("/api/update/upload",
              [waiting](const Request& request, Response& response, const ContentReader& read) {
                const std::string name = Parameters(request, "name").text("name").value_or("upload");
                send(response, {{"upload", waiting->add(std::make_shared<Upload>(name, read))}});
              });
  server.Post("/api/update", [&, waiting, pubmed](const Request& request, Response& response) {
    const Parameters parameters(request, "upload mesh", kUpdate, kUpdating);
    const bool wants_mesh = parameters.choice("mesh", "0 1") == "1";
    const Uploads uploads = waiting->take(parameters.texts("upload"));
    UpdateOptions asked = parameters.arguments().update;
    asked.fetch.pubmed = pubmed;
    asked.reports_changes = false;
    for (const auto& upload : uploads) asked.ingest.inputs.emplace_back(upload->path());
    jobs.start(response, [=, &workspace](const Context& reporting) {
      with_names_of(uploads, reporting, [&](const Context& context) {
        UpdateOptions options = asked;
        if (wants_mesh) add_mesh(context, options);
        workspace.change(context, [&](Study& study) {
          for (const std::string& line : describe_update(study.update(options))) context.note(line);
        });
      });
    });
  });
  server.Post("/api/pubmed", [&, retries = pubmed.retries](const Request& request, Response& response) {
    const Parameters parameters(request, "");
    jobs.start(response, [=, &workspace](const Context& context) {
      workspace.change(context, [&](Study& study) {
        PubmedOptions options;
        options.retries = retries;
        for (const std::string& line : describe_update(study.fetch_pubmed(options))) context.note(line);
      });
    });
  });
  server.Get("/api/pubmed", [&, pubmed](const Request& request, Response& response) {
    const SearchReply reply =
        Pubmed(workspace.context(), pubmed).count(Parameters(request, "query").required("query"));
    send(response, {{"papers", reply.count}, {"not_found", reply.not_found}});
  });
}

Json following(Workspace& workspace) {
  if (!workspace.exists()) return {{"queries", Json::array()}, {"updated", false}, {"all_of_pubmed", false}};
  const Study study = workspace.open({});
  return {{"queries", rows_of(study.queries(), query_fields)},
          {"updated", study.has_been_updated()},
          {"all_of_pubmed", study.follows_pubmed()}};
}

Rows marks(Workspace& workspace, std::optional<Mark> only = {}) {
  std::vector<MarkedPair> pairs;
  if (workspace.exists()) pairs = workspace.open({}).marks(workspace.forecaster_if_any().get());
  std::erase_if(pairs, [&](const MarkedPair& each) { return each.mark != only.value_or(each.mark); });
  return rows_of(pairs, mark_fields, true);
}

std::optional<Mark> mark_of(const Parameters& parameters) {
  if (!parameters.text("as")) return std::nullopt;
  const std::string name = parameters.choice("as", join({kMarkNames.begin(), kMarkNames.end()}, " "));
  return static_cast<Mark>(std::ranges::find(kMarkNames, name) - kMarkNames.begin());
}

void add_marks(httplib::Server& server, Workspace& workspace) {
  server.Get("/api/marks", [&](const Request& request, Response& response) {
    const Parameters parameters(request, "as format");
    const Rows rows = marks(workspace, mark_of(parameters));
    if (parameters.choice("format", "json csv") == "json") return send(response, rows);
    send_file(response, csv_of(rows), parameters.text("as") == "shortlisted" ? "shortlist.csv" : "marks.csv");
  });
  server.Put("/api/marks", [&](const Request& request, Response& response, const ContentReader& read) {
    constexpr std::size_t kLongestNote = 100'000;
    const std::string note = read_note(read, kLongestNote);
    const Parameters parameters(request, "a b as relation clear_note");
    const auto mark = mark_of(parameters);
    if (!mark) throw UsageError("/api/marks needs the parameter 'as'.");
    workspace.open({}).mark({parameters.required("a"), parameters.required("b"), *mark, note,
                             parameters.text("relation").value_or("")},
                            workspace.forecaster_if_any().get(),
                            parameters.choice("clear_note", "0 1") == "1");
    send(response, marks(workspace));
  });
  server.Delete("/api/marks", [&](const Request& request, Response& response) {
    const Parameters parameters(request, "a b as relation");
    if (!workspace.open({}).unmark({parameters.required("a"), parameters.required("b")}, mark_of(parameters),
                                   workspace.forecaster_if_any().get(),
                                   parameters.text("relation").value_or("")))
      throw Refusal(404, "the pair has no such mark.");
    send(response, marks(workspace));
  });
}

void send_changes(Workspace& workspace, const Request& request, Response& response) {
  const ClientWatch watch(&request);
  const Parameters parameters(request, "format", kChanges, kModelChoice | kQuery | kComparing);
  ChangeOptions options = parameters.arguments().update.changes;
  options.background = workspace.background();
  const std::string format = parameters.choice("format", "json csv html atom");
  const auto forecaster = workspace.forecaster_for(options);
  if (scores_slowly(*forecaster) && !options.term && !options.shortlist) options.shortlist = kSlowModelsPairs;
  const auto answer = [&] {
    std::vector<std::string> warnings;
    Context context = workspace.context();
    context.on_warning = [&](std::string_view text) { warnings.emplace_back(text); };
    const Changes changes = workspace.open(context).changes(*forecaster, options);
    const std::string study = workspace.path().filename().string();
    if (format == "html") return html_digest(changes, study);
    if (format == "atom") return atom_feed(changes, study);
    if (format == "csv") return csv_of(change_rows(changes));
    return compact(changes_fields(changes, as_parameter).update({{"warnings", warnings}}));
  };
  const std::string body = workspace.remembered(parameters.key() + compact(marks(workspace)), answer);
  if (format == "json" || format == "atom")
    return response.set_content(body, format == "json" ? kJsonType : "application/atom+xml;charset=utf-8");
  send_file(response, body, "changes." + format);
}

}  // namespace

std::string set_aside_key(Workspace& workspace, const PredictOptions& query) {
  std::string key;
  for (const auto& [a, b, mark, note, relation] :
       workspace.open({}).marks(workspace.forecaster_for(query).get())) {
    if (mark != Mark::kShortlisted &&
        !query.keep.contains(mark == Mark::kKnown ? Filter::kKnown : Filter::kDismissed))
      key += compact(Json{a, b, mark, relation});
  }
  return key;
}

void add_following(httplib::Server& server, Workspace& workspace, Jobs& jobs, const PubmedOptions& pubmed) {
  add_update(server, workspace, jobs, pubmed);
  add_marks(server, workspace);
  server.Get("/api/changes",
             [&](const Request& request, Response& response) { send_changes(workspace, request, response); });
  server.Get("/api/following", [&](const Request& request, Response& response) {
    const Parameters parameters(request, "");
    send(response, following(workspace));
  });
  server.Delete("/api/following", [&](const Request& request, Response& response) {
    workspace.open({}).unfollow(Parameters(request, "query").required("query"));
    send(response, following(workspace));
  });
}

}  // namespace forelink::server
