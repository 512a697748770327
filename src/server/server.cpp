#include "server/server.h"

#include <fmt/format.h>
#include <sys/socket.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "base/embedded.h"
#include "base/joining_thread.h"
#include "base/message.h"
#include "base/text.h"
#include "server/admission.h"
#include "server/routes.h"

namespace forelink::server {
namespace {

constexpr std::size_t kWorkers = 32;
constexpr int kWaitingConnections = 256;
constexpr std::uint64_t kLargestRequest = 1U << 20U;

/// With any port, which a tunnel may change. Another name means that a foreign site has pointed it here.
bool is_loopback(std::string host) {
  if (const auto colon = host.rfind(':'); colon != std::string::npos && parse_whole(host.substr(colon + 1)))
    host.resize(colon);
  return host == "127.0.0.1" || fold_case(host) == "localhost" || host == "[::1]";
}

void check(const httplib::Request& request, std::uint64_t largest_upload) {
  const std::string host = request.get_header_value("Host");
  if (!is_loopback(host)) throw Refusal(403, "the Host must be localhost or 127.0.0.1.");
  const bool is_foreign =
      request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host;
  const std::string site = request.get_header_value("Sec-Fetch-Site");
  if (is_foreign || (request.path != "/" && (site == "cross-site" || site == "same-site")))
    throw Refusal(403, "the request comes from another site's page (Origin).");
  const auto size = parse_whole(request.get_header_value("Content-Length"));
  const bool has_body = request.method == "POST" || request.method == "PUT" || request.method == "PATCH" ||
                        request.has_header("Content-Length");
  if (request.has_header("Transfer-Encoding") || (has_body && !size))
    throw Refusal(411, "the request needs a Content-Length.");
  if (request.has_header("Content-Encoding") || request.is_multipart_form_data())
    throw Refusal(415, "send the file or the JSON itself as the body, not a form and not encoded.");
  const std::uint64_t limit = request.path.ends_with("/upload") ? largest_upload : kLargestRequest;
  if (static_cast<std::uint64_t>(size.value_or(0)) > limit)
    throw Refusal(
        413, fmt::format("the request is over the limit of {} MiB. Larger files go in with forelink ingest.",
                         limit >> 20U));
  if (request.has_header("Range")) const_cast<httplib::Request&>(request).ranges.clear();
}

void refuse(httplib::Response& response, int status, const Message& reason) {
  response.status = status;
  send(response, {{"error", reason.text(as_parameter)}});
}

void refuse(httplib::Response& response, const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Refusal& refusal) {
    refuse(response, refusal.status, refusal.what());
  } catch (const UsageError& error) {
    refuse(response, 400, error.message());
  } catch (const Untrained& error) {
    refuse(response, 409, error.message());
  } catch (const Cancelled&) {
    refuse(response, 503, "the server is stopping.");
  } catch (const Error& error) {
    refuse(response, 422, error.message());
  } catch (const std::exception& error) {
    refuse(response, 500, error.what());
  }
}

/// Scripts, styles and the icon hold nothing of the user's, and a browser asks for them without the token.
bool is_public(const std::string& path) {
  return !path.starts_with("/api/") &&
         (path.ends_with(".js") || path.ends_with(".css") || path.ends_with(".svg"));
}

void add_guards(httplib::Server& server, Admission& admission, std::uint64_t largest_upload) {
  using Handled = httplib::Server::HandlerResponse;
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Referrer-Policy", "same-origin"},
       {"Cache-Control", "no-store"}});
  // The unread body of a refused request must never be taken for the next request.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(2);
  server.set_read_timeout(30);
  server.set_pre_routing_handler([&admission, largest_upload](const auto& request, auto& response) {
    try {
      check(request, largest_upload);
      if (!is_public(request.path)) admission.check(const_cast<httplib::Request&>(request));
      return Handled::Unhandled;
    } catch (const Refusal&) {
      refuse(response, std::current_exception());
      return Handled::Handled;
    }
  });
  server.set_exception_handler(
      [](const auto&, auto& response, const std::exception_ptr& failure) { refuse(response, failure); });
  server.set_error_handler(httplib::Server::Handler([](const auto&, auto& response) {
    if (response.body.empty())
      refuse(response, response.status,
             response.status == 404 ? "there is no such route." : "the request is malformed or too long.");
  }));
}

void add_page(httplib::Server& server, std::string_view front_page) {
  for (const EmbeddedFile& file : page_files()) {
    static const std::map<std::string, std::string> kTypes{
        {".html", "text/html"}, {".css", "text/css"}, {".js", "text/javascript"}, {".svg", "image/svg+xml"}};
    const std::string name(file.name);
    const auto known = kTypes.find(std::filesystem::path(name).extension());
    if (known == kTypes.end()) continue;
    const std::string type = known->second + "; charset=utf-8";
    server.Get(name == front_page ? "/" : "/" + name, [file, type](const auto&, auto& response) {
      response.set_content(std::string(file.content), type);
    });
  }
}

void listen_on_loopback(const Context& context, httplib::Server& server, Admission& admission,
                        int wanted_port, const std::function<void(const std::string&)>& on_ready) {
  // A browser that leaves must not end the program.
  (void)std::signal(SIGPIPE, SIG_IGN);
  server.new_task_queue = [] { return new httplib::ThreadPool(kWorkers); };
  // The library's own options would let two servers share a port, and only five clients wait.
  int listener = -1;
  server.set_socket_options([&](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
    listener = socket;
  });
  server.set_tcp_nodelay(true);
  const int port = wanted_port == 0 ? server.bind_to_any_port("127.0.0.1") : wanted_port;
  if (port < 0 || (wanted_port != 0 && !server.bind_to_port("127.0.0.1", port)))
    throw Error(
        message("port {} is in use or not allowed. Name another with <port>, or 0 for any.", wanted_port));
  listen(listener, kWaitingConnections);
  on_ready(admission.address(port));

  std::atomic<bool> is_listening = true;
  const JoiningThread watcher([&] {
    while (is_listening) {
      if (context.cancelled && context.cancelled()) server.stop();
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  });
  // Declared last, so that it ends the watcher before that is joined, even if listening throws.
  const std::shared_ptr<void> stop_watching(nullptr, [&](void*) { is_listening = false; });
  server.listen_after_bind();
}

}  // namespace

void serve(const Context& context, const ServeOptions& options,
           const std::function<void(const std::string&)>& on_ready) {
  Workspace workspace(context, options.study, options.background, options.check);
  Jobs jobs(workspace);
  ReviewDesk desk(workspace.context(), options.study);
  Admission admission(context);
  httplib::Server server;
  add_guards(server, admission, options.max_upload_mebibytes << 20U);
  add_page(server, "index.html");
  add_queries(server, workspace);
  add_concepts(server, workspace);
  add_changes(server, workspace, jobs);
  add_following(server, workspace, jobs, options.check.pubmed);
  add_review(server, desk);
  JoiningThread warmer;
  listen_on_loopback(context, server, admission, options.port, [&](const std::string& address) {
    on_ready(address);
    warmer = JoiningThread([&] { workspace.warm(); });
  });
}

void serve_review(const Context& context, const ScreenOptions& options, int port,
                  const std::function<void(const std::string&)>& on_ready) {
  ReviewDesk desk(context, options);
  Admission admission(context);
  httplib::Server server;
  add_guards(server, admission, kLargestRequest);
  add_page(server, "screen.html");
  add_review(server, desk);
  listen_on_loopback(context, server, admission, port, on_ready);
}

}  // namespace forelink::server
