#pragma once

#include <httplib.h>

#include <optional>
#include <string>
#include <vector>

#include "options/read.h"
#include "options/wording.h"
#include "output/rows.h"

namespace forelink::server {

using httplib::ContentReader;
using httplib::Request;
using httplib::Response;

/// The library would spend longer on compressing plain "application/json" than loopback on sending it.
inline constexpr auto kJsonType = "application/json;charset=utf-8";

class Refusal : public Error {
 public:
  Refusal(int code, const std::string& reason) : Error(reason), status(code) {}
  int status;
};

/// A request's parameters. Each method throws `UsageError` for one that is wrong.
class Parameters {
 public:
  /// The route takes the command's options in these scopes, and the parameters in `own`, between spaces.
  Parameters(const httplib::Request& request, std::string_view own, Command command = kServe,
             unsigned scopes = 0);

  /// The options that the request gives.
  [[nodiscard]] const Arguments& arguments() const { return arguments_; }
  /// An empty one counts as absent.
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  /// Returns all the values of a parameter that may be repeated.
  [[nodiscard]] std::vector<std::string> texts(const std::string& name) const;
  [[nodiscard]] std::string required(const std::string& name) const;
  /// One of the words, of which the first is the default.
  [[nodiscard]] std::string choice(const std::string& name, std::string_view words) const;

  /// The path and all the parameters.
  [[nodiscard]] std::string key() const;

 private:
  const httplib::Request* request_;
  GivenOptions given_;
  Arguments arguments_;
};

/// Reads a request's body as a note of at most so many bytes.
std::string read_note(const httplib::ContentReader& read, std::size_t longest);

void send(httplib::Response& response, const Json& body);
void send_file(httplib::Response& response, const std::string& content, const std::string& name);

}  // namespace forelink::server
