#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <sstream>

#include "base/temporary_file.h"
#include "base/text.h"
#include "forelink/report.h"
#include "read/decoder.h"
#include "server/routes.h"

namespace forelink::server {
namespace {

using httplib::ContentReader;
using httplib::Request;
using httplib::Response;

constexpr std::size_t kLongestNote = 100'000;

/// A request's body as a temporary file, which nothing leaves behind.
class Upload {
 public:
  Upload(std::string name, const ContentReader& read) try : name_(std::move(name)) {
    std::ranges::replace_if(name_, [](char c) { return c == '/' || c == '\\'; }, '_');
    name_ = name_.size() > 200 || name_.starts_with('.') ? "upload" : printable(name_);
    const bool whole = read([&](const char* bytes, std::size_t size) {
      file_.append({bytes, size});
      return true;
    });
    if (!whole) throw Refusal(400, "the upload was cut short. Send it again.");
  } catch (const Refusal&) {
    throw;
  } catch (const Error& error) {
    throw Refusal(507, error.what());
  }

  [[nodiscard]] std::string path() const { return file_.path(); }

  /// A message that names the file as the user knows it.
  [[nodiscard]] std::string plain(std::string_view message) const {
    std::string text(message);
    for (auto at = text.find(path()); at != kNotFound; at = text.find(path(), at + name_.size()))
      text.replace(at, path().size(), name_);
    return text;
  }

 private:
  std::string name_;
  TemporaryFile file_;
};

/// With the last model's settings. Its cut-off stays too, unless papers were added.
void train(const Context& context, Study& study, const StudyInfo& info, bool keeps_cutoff) {
  TrainOptions options;
  if (!info.models.empty()) {
    options = options_of(info.models[0]);
    if (!keeps_cutoff) options.until.reset();
  }
  context.note(describe_model(study.train(options)));
}

void ingest(Context context, Workspace& workspace, const Upload& upload, bool is_vocabulary, bool trains) {
  for (auto* report : {&context.on_note, &context.on_warning})
    *report = [&upload, pass_on = *report](std::string_view text) { pass_on(upload.plain(text)); };
  try {
    workspace.change(context, [&](Study& study) {
      IngestOptions options;
      (is_vocabulary ? options.vocabularies : options.inputs).emplace_back(upload.path());
      options.trains_next = trains;
      const IngestSummary summary = study.ingest(options);
      const StudyInfo info = study.quick_info();
      for (const auto& line : describe_ingest(summary, info)) context.note(line);
      if (const auto warning = describe_incomplete_year(info)) context.warn(*warning);
      if (trains && info.papers > 0) train(context, study, info, is_vocabulary);
    });
  } catch (const Error& error) {
    throw Error(upload.plain(error.what()));
  }
}

Json shortlist_rows(Workspace& workspace) {
  Json rows = Json::array();
  if (!workspace.exists()) return rows;
  for (const SavedPair& each : workspace.open({}).shortlist(workspace.forecaster_if_any().get()))
    rows.push_back({{"term_a", each.term_a},
                    {"term_b", each.term_b},
                    {"note", each.note},
                    {"pubmed", pubmed_search(each.term_a, each.term_b)}});
  return rows;
}

void add_shortlist(httplib::Server& server, Workspace& workspace) {
  server.Get("/api/shortlist", [&](const Request& request, Response& response) {
    if (Parameters(request, "format").choice("format", "json csv") == "json")
      return send(response, shortlist_rows(workspace));
    std::ostringstream table;
    write_rows(table, Format::kCsv, {"term_a", "term_b", "note", "pubmed"}, shortlist_rows(workspace));
    send_file(response, table.str(), "shortlist.csv");
  });
  server.Put("/api/shortlist", [&](const Request& request, Response& response, const ContentReader& read) {
    std::string note;
    if (!read([&](const char* bytes, std::size_t size) {
          note.append(bytes, size);
          return true;
        }))
      throw Refusal(400, "the note was cut short. Send it again.");
    if (note.size() > kLongestNote)
      throw Refusal(413, fmt::format("the note is over the limit of {} bytes.", grouped(kLongestNote)));
    const Parameters parameters(request, "a b");
    SavedPair pair{parameters.required("a"), parameters.required("b"), ""};
    Decoder().decode(note, true, pair.note);
    if (pair.term_a == pair.term_b) throw UsageError("a pair needs two terms.");
    workspace.open({}).save(pair, workspace.forecaster_if_any().get());
    send(response, shortlist_rows(workspace));
  });
  server.Delete("/api/shortlist", [&](const Request& request, Response& response) {
    const Parameters parameters(request, "a b");
    if (!workspace.open({}).remove({parameters.required("a"), parameters.required("b")},
                                   workspace.forecaster_if_any().get()))
      throw Refusal(404, "the pair is not on the shortlist.");
    send(response, shortlist_rows(workspace));
  });
}

}  // namespace

void add_changes(httplib::Server& server, Workspace& workspace, Jobs& jobs) {
  // The server's guards limit each body. From version 0.31 the library has a lower limit of its own.
  server.set_payload_max_length(SIZE_MAX);
  const auto start = [&](Response& response, std::function<void(const Context&)> work) {
    if (!jobs.start(std::move(work)))
      throw Refusal(409, "the study is being changed. Wait for /api/job to finish.");
    response.status = 202;
    send(response, jobs.status());
  };
  server.Get("/api/job", [&](const Request&, Response& response) { send(response, jobs.status()); });
  server.Post(
      "/api/upload", [&, start](const Request& request, Response& response, const ContentReader& read) {
        const Parameters parameters(request, "name as train");
        const bool is_vocabulary = parameters.choice("as", "papers vocabulary") == "vocabulary";
        const bool trains = parameters.choice("train", "1 0") == "1";
        const auto upload = std::make_shared<Upload>(parameters.text("name").value_or("upload"), read);
        start(response, [=, &workspace](const Context& context) {
          ingest(context, workspace, *upload, is_vocabulary, trains);
        });
      });
  server.Post("/api/train", [&, start](const Request& request, Response& response) {
    const Parameters parameters(request, "");
    start(response, [&](const Context& context) {
      Study study = workspace.open(context);
      train(context, study, study.info(), false);
    });
  });
  add_shortlist(server, workspace);
}

}  // namespace forelink::server
