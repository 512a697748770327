#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/safe_file.h"
#include "base/text.h"
#include "output/screen_rows.h"
#include "read/decoder.h"
#include "report/prisma.h"
#include "server/routes.h"

namespace forelink::server {
namespace {

Screener screener_of(const Parameters& parameters) {
  return {squeeze_spaces(as_utf8(parameters.text("reviewer").value_or(""))),
          parameters.choice("second", "0 1") == "1"};
}

void add_review_decisions(httplib::Server& server, ReviewDesk& desk) {
  server.Get("/api/screen", [&](const Request& request, Response& response) {
    const Parameters parameters(request, "reviewer second key");
    send(response,
         review_fields(desk.review()->state(screener_of(parameters), parameters.text("key").value_or(""))));
  });
  server.Post("/api/screen/decisions", [&](const Request& request, Response& response,
                                           const ContentReader& read) {
    constexpr std::size_t kLongestReviewNote = 10'000;
    const std::string note = read_note(read, kLongestReviewNote);
    const Parameters parameters(request, "reviewer second key decision");
    if (!parameters.text("decision")) throw UsageError("give decision=include or decision=exclude.");
    const bool includes = parameters.choice("decision", "include exclude") == "include";
    const auto review = desk.review();
    review->decide(screener_of(parameters), parameters.required("key"), includes, std::string(trim(note)));
    send(response, review_fields(review->state(screener_of(parameters))));
  });
  server.Delete("/api/screen/decisions", [&](const Request& request, Response& response) {
    const Screener screener = screener_of(Parameters(request, "reviewer second"));
    const auto review = desk.review();
    const auto [key, note] = review->undo(screener);
    Json fields = review_fields(review->state(screener, key));
    fields["note"] = note;
    send(response, fields);
  });
}

void add_review_exports(httplib::Server& server, ReviewDesk& desk) {
  server.Get("/api/screen/export", [&](const Request& request, Response& response) {
    // These are in the order of `ScreenList`, after its first.
    constexpr auto kLists = "screened included excluded conflicts duplicates";
    const Parameters parameters(request, "list format");
    const std::string name = parameters.choice("list", kLists);
    const std::string format = parameters.choice("format", "csv ris");
    const auto names = split(kLists, ' ');
    const auto list = static_cast<ScreenList>(1 + (std::ranges::find(names, name) - names.begin()));
    const Screening screening = desk.review()->screening();
    std::ostringstream text;
    ScreenListing(screening, list, SIZE_MAX).write(text, format == "csv" ? Format::kCsv : Format::kRis);
    send_file(response, text.str(), name + "." + format);
  });
  server.Get("/api/screen/prisma", [&](const Request& request, Response& response) {
    const Parameters parameters(request, "");
    response.set_content(prisma_diagram(desk.review()->state({}).counts), "image/svg+xml;charset=utf-8");
  });
}

void add_review_files(httplib::Server& server, ReviewDesk& desk) {
  const auto place_of = [&](const Request& request) {
    const Parameters parameters(request, "as name");
    return desk.place_of(parameters.choice("as", kReviewSets), parameters.required("name"));
  };
  server.Get("/api/screen/setup", [&](const Request& request, Response& response) {
    const Parameters parameters(request, "");
    send(response, desk.describe());
  });
  server.Post("/api/screen/upload", [&, place_of](const Request& request, Response& response,
                                                  const ContentReader& read) {
    const auto path = place_of(request);
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored))
      throw Refusal(409, fmt::format("the review has a file named {}. Remove it, or rename this one.",
                                     path.filename().string()));
    desk.make_room_for(path);
    SafeFile file(path);
    const bool is_whole = read([&](const char* bytes, std::size_t size) {
      return file.stream().write(bytes, static_cast<std::streamsize>(size)).good();
    });
    if (!is_whole) throw Refusal(400, "the upload was cut short, or the disk is full. Send it again.");
    file.commit();
    desk.forget();
    send(response, desk.describe());
  });
  server.Delete("/api/screen/upload", [&, place_of](const Request& request, Response& response) {
    if (std::error_code ignored; !std::filesystem::remove(place_of(request), ignored))
      throw Refusal(404, "the review has no such file.");
    desk.forget();
    send(response, desk.describe());
  });
}

}  // namespace

void add_review(httplib::Server& server, ReviewDesk& desk) {
  add_review_decisions(server, desk);
  add_review_exports(server, desk);
  add_review_files(server, desk);
}

}  // namespace forelink::server
