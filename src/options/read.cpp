#include "options/read.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "options/model_settings.h"

namespace forelink {
namespace {

std::string spelled(Front front, std::string_view name) {
  if (front != Front::kCommandLine) return replace_all(name, "-", "_");
  return (name.size() == 1 ? "-" : "--") + std::string(name);
}

void read_option(Front front, const Option& option, const std::string& name,
                 const std::vector<std::string>& texts, Arguments& arguments) {
  const Value& value = option.value;
  if (value.count == Value::Count::kOne && texts.size() > 1)
    throw UsageError(fmt::format("{} is given more than once.", name));
  if (value.count != Value::Count::kRepeated && texts.empty())
    throw UsageError(fmt::format("{} needs {}.", name, value.allowed));
  if (const std::string* wrong = value.read(arguments, texts))
    throw UsageError(fmt::format("{} takes {}, not '{}'.", name, value.allowed, *wrong));
  const std::int64_t most = option.traits.most_on_server;
  if (front == Front::kServer && most < INT64_MAX && parse_whole(texts[0]) > most)
    throw UsageError(
        fmt::format("{} takes a whole number up to {} in a request, not '{}'.", name, most, texts[0]));
}

/// Copies what one option gave to each struct that needs it, and checks what no single row can.
void complete(Command command, Arguments& arguments) {
  for (auto& path : arguments.ingest.vocabularies) {
    if (path == "mesh" && !std::filesystem::exists(path)) path = cached_mesh();
  }
  arguments.ingest.shard = arguments.shard;

  PredictOptions& predict = arguments.predict;
  if (const auto& terms = arguments.terms) {
    if (terms->empty()) throw UsageError("term is an empty list. Name a term, or leave it out.");
    predict.term = terms->front();
    predict.group.assign(terms->begin() + 1, terms->end());
  }
  auto& descriptions = arguments.descriptions;
  if (!descriptions.empty() && descriptions.size() != arguments.new_terms.size())
    throw UsageError(message("give one <description> for each <new-term>, in the same order."));
  descriptions.resize(arguments.new_terms.size());
  for (std::size_t k = 0; k < descriptions.size(); ++k)
    predict.new_terms.push_back({arguments.new_terms[k], descriptions[k]});
  const auto& related = arguments.related_terms;
  if (!related.empty() && descriptions.size() != 1 && related.size() != descriptions.size())
    throw UsageError(
        message("<like> needs one <new-term>. With several, give one <like> for each, as in 'A|B'."));
  for (std::size_t k = 0; k < related.size(); ++k) {
    for (const std::string& name : split(related[k], '|'))
      predict.new_terms[descriptions.size() == 1 ? 0 : k].like.push_back(name);
  }
  arguments.explain.new_terms = predict.new_terms;
  predict.check.pubmed = arguments.fetch.pubmed;
  if ((command & (kDiscover | kUpdate | kServe)) != 0 && !arguments.is_offline)
    predict.check.asking = Asking::kForTopic;
  if (arguments.checks_pubmed && arguments.is_offline)
    throw UsageError(message("<check-pubmed> asks PubMed, and <offline> forbids that. Leave out one."));
  if (arguments.checks_pubmed) predict.check.asking = Asking::kAlways;
  if (command == kDiscover) {
    predict.model = arguments.train.model;
    predict.relation = arguments.train.relation;
  }
  if (command == kDiscover || command == kTrain)
    arguments.train.min_papers = min_papers_for(predict, arguments.train.min_papers);
  static_cast<ModelChoice&>(arguments.explain) = predict;

  UpdateOptions& update = arguments.update;
  update.ingest = arguments.ingest;
  update.fetch = arguments.fetch;
  static_cast<PredictOptions&>(update.changes) = predict;

  PaperBacktestOptions& backtest = arguments.backtest;
  static_cast<TrainOptions&>(backtest) = arguments.train;
  backtest.map = arguments.report.has_value();
  if (!arguments.paper_protocol && (backtest.incremental || backtest.stability || backtest.embeddings)) {
    throw UsageError(message(
        "<incremental>, <stability> and <embeddings> belong to the paper protocol. Add <protocol paper>."));
  }

  ScreenOptions& screen = arguments.screen;
  screen.read = arguments.ingest.read;
  screen.seed = arguments.train.seed;
  screen.estimator = fold_case(screen.estimator);
  screen.many_labels = screen.many_labels || !screen.label_column.empty();
}

}  // namespace

std::vector<std::string> names_on(Front front, const Option& option) {
  const OptionTraits& traits = option.traits;
  // A request must never make the server open a file.
  if (front == Front::kServer && option.value.role != Value::Role::kPlain) return {};
  if (traits.is_positional) return {std::string(option.name)};
  if (front == Front::kPython && !traits.keyword.empty()) return {std::string(traits.keyword)};
  std::vector names{spelled(front, option.name)};
  if (!traits.alias.empty()) names.push_back(spelled(front, traits.alias));
  return names;
}

Arguments read_arguments(Front front, Command command, const GivenOptions& given, unsigned scopes) {
  Arguments arguments;
  const auto rows = rows_for(command, scopes);
  // The options that are in effect, each with the name that it was given by.
  std::map<std::string, std::string, std::less<>> used;
  for (const auto& [section, option] : rows) {
    for (const std::string& name : names_on(front, option)) {
      const auto found = given.find(name);
      if (found == given.end()) continue;
      if (const auto other = used.find(option.name); other != used.end())
        throw UsageError(fmt::format("{} is another name for {}. Give one of them.", name, other->second));
      read_option(front, option, name, found->second, arguments);
      const bool is_off =
          option.value.count == Value::Count::kSwitch && option.value.write(arguments)[0] == "0";
      if (!is_off) used.emplace(option.name, name);
    }
  }
  for (const auto& [section, option] : rows) {
    const auto own = used.find(option.name);
    if (own == used.end()) continue;
    if (auto needed = split(option.traits.needs, ' '); !needed.empty()) {
      const auto other = used.find(needed[0]);
      needed[0] = spelled(front, needed[0]);
      if (other == used.end() || (needed.size() > 1 && fold_case(given.at(other->second)[0]) != needed[1]))
        throw UsageError(fmt::format("{} requires {}.", own->second,
                                     join(needed, front == Front::kCommandLine ? " " : "=")));
    }
    for (const std::string& other : split(option.traits.excludes, ' ')) {
      // Python ignores a keyword that does not apply, so that one dictionary can serve several calls.
      if (used.contains(other) && front != Front::kPython)
        throw UsageError(fmt::format("{} excludes {}. Leave one out.", own->second, used[other]));
    }
  }
  complete(command, arguments);
  return arguments;
}

void check_ranges(Command command, unsigned scopes, Arguments arguments) {
  Arguments defaults;
  for (const auto& [section, option] : rows_for(command, scopes)) {
    const auto texts = option.value.write(arguments);
    if (texts != option.value.write(defaults))
      read_option(Front::kCommandLine, option, names_on(Front::kCommandLine, option)[0], texts, arguments);
  }
}

std::string describe_values(Command command, unsigned scopes, Arguments arguments) {
  std::string text;
  for (const auto& [section, option] : rows_for(command, scopes))
    text += fmt::format("{}={}\n", option.name, join(option.value.write(arguments), "\t"));
  return text;
}

}  // namespace forelink
