#include "server/exchange.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "read/decoder.h"

namespace forelink::server {

Parameters::Parameters(const httplib::Request& request, std::string_view own, Command command,
                       unsigned scopes)
    : request_(&request) {
  auto names = split(own, ' ');
  for (const auto& [section, option] : rows_for(command, scopes))
    std::ranges::copy(names_on(Front::kServer, option), std::back_inserter(names));
  for (const auto& [name, value] : request.params) {
    if (std::ranges::count(names, name) == 0)
      throw UsageError(fmt::format("'{}' is no parameter of {}. It takes: {}.", name, request.path,
                                   names.empty() ? "none" : join(names, ", ")));
    if (!trim(value).empty()) given_[name].push_back(value);
  }
  arguments_ = read_arguments(Front::kServer, command, given_, scopes);
}

std::optional<std::string> Parameters::text(const std::string& name) const {
  const auto found = given_.find(name);
  if (found == given_.end()) return std::nullopt;
  if (found->second.size() > 1) throw UsageError(fmt::format("'{}' is given more than once.", name));
  return found->second[0];
}

std::vector<std::string> Parameters::texts(const std::string& name) const {
  const auto found = given_.find(name);
  return found != given_.end() ? found->second : std::vector<std::string>();
}

std::string Parameters::required(const std::string& name) const {
  if (auto value = text(name)) return *value;
  throw UsageError(fmt::format("{} needs the parameter '{}'.", request_->path, name));
}

std::string Parameters::choice(const std::string& name, std::string_view words) const {
  const auto allowed = split(words, ' ');
  std::string value = text(name).value_or(allowed[0]);
  if (std::ranges::count(allowed, value) > 0) return value;
  throw UsageError(fmt::format("'{}' takes one of {}, not '{}'.", name, join(allowed, ", "), value));
}

std::string Parameters::key() const {
  return compact(Json{request_->path, request_->params});
}

std::string read_note(const httplib::ContentReader& read, std::size_t longest) {
  std::string note;
  const bool is_whole = read([&](const char* bytes, std::size_t size) {
    note.append(bytes, size);
    return true;
  });
  if (!is_whole) throw Refusal(400, "the note was cut short. Send it again.");
  if (note.size() > longest)
    throw Refusal(413, fmt::format("the note is over the limit of {} bytes.", grouped(longest)));
  return as_utf8(note);
}

void send(httplib::Response& response, const Json& body) {
  response.set_content(compact(body), kJsonType);
}

void send_file(httplib::Response& response, const std::string& content, const std::string& name) {
  const bool is_csv = name.ends_with(".csv");
  response.set_header("Content-Disposition", fmt::format("attachment; filename=\"{}\"", name));
  // Without the mark, Excel reads UTF-8 as Windows-1252.
  response.set_content(is_csv ? "\uFEFF" + content : content,
                       is_csv ? "text/csv;charset=utf-8" : "application/octet-stream");
}

}  // namespace forelink::server
