#include "server/exchange.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace forelink::server {

Parameters::Parameters(const httplib::Request& request, std::string_view known) : request_(&request) {
  const auto names = split(known, ' ');
  for (const auto& [name, value] : request.params) {
    if (std::ranges::count(names, name) == 0)
      throw UsageError(fmt::format("'{}' is no parameter of {}. It takes: {}.", name, request.path,
                                   names.empty() ? "none" : join(names, ", ")));
  }
}

std::vector<std::string> Parameters::all(const std::string& name) const {
  std::vector<std::string> values;
  for (const auto& [key, value] : request_->params) {
    if (key == name && !trim(value).empty()) values.push_back(value);
  }
  return values;
}

std::optional<std::string> Parameters::text(const std::string& name) const {
  const auto values = all(name);
  if (values.size() > 1) throw UsageError(fmt::format("'{}' is given more than once.", name));
  return values.empty() ? std::nullopt : std::optional(values[0]);
}

std::string Parameters::required(const std::string& name) const {
  if (auto value = text(name)) return *value;
  throw UsageError(fmt::format("{} needs the parameter '{}'.", request_->path, name));
}

std::optional<std::size_t> Parameters::number(const std::string& name, std::size_t least,
                                              std::size_t most) const {
  const auto value = text(name);
  if (!value) return std::nullopt;
  const auto parsed = static_cast<std::size_t>(parse_whole(*value).value_or(INT64_MAX));
  if (parsed >= least && parsed <= most) return parsed;
  throw UsageError(
      fmt::format("'{}' takes a whole number from {} to {}, not '{}'.", name, least, most, *value));
}

std::string Parameters::choice(const std::string& name, std::string_view words) const {
  const auto allowed = split(words, ' ');
  std::string value = text(name).value_or(allowed[0]);
  if (std::ranges::count(allowed, value) > 0) return value;
  throw UsageError(fmt::format("'{}' takes one of {}, not '{}'.", name, join(allowed, ", "), value));
}

ModelChoice Parameters::model_choice() const {
  ModelChoice choice{.model = text("model"), .min_papers = number("min_papers", 1, 1'000'000)};
  if (const auto date = text("as_of")) choice.as_of = parse_cutoff(*date);
  return choice;
}

PredictOptions Parameters::query() const {
  PredictOptions options;
  static_cast<ModelChoice&>(options) = model_choice();
  if (const auto terms = all("term"); !terms.empty()) {
    options.term = terms[0];
    options.group.assign(terms.begin() + 1, terms.end());
  }
  options.with_subtypes = choice("subtypes", "0 1") == "1";
  if (const auto names = all("candidate"); !names.empty()) options.candidates = names;
  options.types = split(text("types").value_or(""), ',');
  options.top = number("top", 1, 10'000).value_or(options.top);
  options.rank = choice("rank", "useful likely") == "useful" ? Rank::kUseful : Rank::kLikely;
  options.keep = parse_filters(text("keep").value_or(""));
  options.sort = choice("sort", "probability surprise") == "surprise" ? Sort::kSurprise : Sort::kProbability;
  options.shortlist = number("shortlist", 1, 1'000'000);
  return options;
}

std::string Parameters::key() const {
  return compact(Json{request_->path, request_->params});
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
