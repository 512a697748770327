#include "python/keywords.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace forelink::python {
namespace {

namespace nb = nanobind;

class Keywords {
 public:
  explicit Keywords(const nb::dict& values) : values_(&values) {}

  template <typename Value>
  [[nodiscard]] std::optional<Value> find(const char* name) const {
    if (!values_->contains(name) || (*values_)[name].is_none()) return std::nullopt;
    const nb::object given = (*values_)[name];
    if (Value value{}; nb::try_cast(given, value)) return value;
    throw nb::type_error(fmt::format("{} cannot be {}.", name, nb::repr(given).c_str()).c_str());
  }

  template <typename Value>
  void take(const char* name, Value& target) const {
    if (auto value = find<Value>(name)) target = *std::move(value);
  }

  template <typename Target>
  void number(const char* name, std::int64_t least, std::int64_t most, Target& target) const {
    const auto value = find<std::int64_t>(name);
    if (value && (*value < least || *value > most))
      throw UsageError(
          fmt::format("{} takes a whole number from {} to {}, not {}.", name, least, most, *value));
    if (value) target = static_cast<std::size_t>(*value);
  }

  /// From a string or a number, as the command line reads it.
  template <typename Parse, typename Target>
  void parsed(const char* name, Parse parse, Target& target) const {
    if (const auto value = find<nb::object>(name)) target = parse(nb::str(nb::handle(*value)).c_str());
  }

  /// The words are in the order of the values.
  template <typename Value>
  [[nodiscard]] Value chosen(const char* name, const std::string& typed,
                             std::initializer_list<std::string_view> words) const {
    const auto* found = std::ranges::find(words, typed);
    if (found == words.end())
      throw UsageError(fmt::format("{} takes one of {}, not '{}'.", name, fmt::join(words, ", "), typed));
    return static_cast<Value>(found - words.begin());
  }

  template <typename Value, typename Target>
  void choice(const char* name, std::initializer_list<std::string_view> words, Target& target) const {
    if (const auto typed = find<std::string>(name)) target = chosen<Value>(name, *typed, words);
  }

 private:
  const nb::dict* values_;
};

TrpOptions trp_options(const Keywords& given) {
  TrpOptions options;
  given.choice<Risk>("risk", {"upu", "nnpu", "pn"}, options.risk);
  given.take("prior", options.prior);
  given.choice<Aggregator>("aggregator", {"mean", "maxpool"}, options.aggregator);
  given.choice<bool>("neighbors", {"exact", "sampled"}, options.sample_neighbors);
  given.parsed("window", parse_span, options.window);
  given.number("windows", 2, 100, options.windows);
  given.number("epochs", 1, 10'000, options.epochs);
  given.number("batch", 16, INT32_MAX, options.batch);
  given.take("learning_rate", options.learning_rate);
  given.take("elbo_weight", options.elbo_weight);
  given.take("validate", options.validate);
  given.take("rate_grid", options.rate_grid);
  return options;
}

template <typename Options>
void take_training(const Keywords& given, Options& options) {
  given.parsed("until", parse_cutoff, options.until);
  given.parsed("horizon", parse_span, options.horizon);
  given.number("seed", 0, INT64_MAX, options.seed);
  given.number("min_papers", 1, INT32_MAX, options.min_papers);
  given.number("max_links", 1, 1'000'000, options.max_links);
  options.trp = trp_options(given);
}

}  // namespace

IngestOptions ingest_options(const nb::dict& keywords) {
  const Keywords given(keywords);
  IngestOptions options;
  given.take("inputs", options.inputs);
  given.take("vocab", options.vocabularies);
  for (auto& path : options.vocabularies) {
    if (path == "mesh" && !std::filesystem::exists(path)) path = cached_mesh();
  }
  given.take("extra_terms", options.extra_terms);
  given.take("stop_list", options.stop_lists);
  given.choice<TermsFrom>("terms_from", {"given", "text", "both"}, options.terms_from);
  given.number("max_terms", 2, INT32_MAX, options.max_terms);
  given.parsed("shard", parse_shard, options.shard);
  ReadOptions& read = options.read;
  given.take("id_column", read.id_column);
  given.take("year_column", read.year_column);
  given.take("title_column", read.title_column);
  given.take("abstract_column", read.abstract_column);
  given.take("terms_column", read.terms_columns);
  given.take("strict", read.strict);
  if (const auto separator = given.find<std::string>("term_separator")) {
    if (separator->size() != 1)
      throw UsageError(fmt::format("term_separator takes one character, not '{}'.", *separator));
    read.term_separator = separator->front();
  }
  return options;
}

TrainOptions train_options(const nb::dict& keywords) {
  const Keywords given(keywords);
  TrainOptions options;
  given.take("model", options.model);
  take_training(given, options);
  return options;
}

ModelChoice model_choice(const nb::dict& keywords) {
  const Keywords given(keywords);
  ModelChoice choice;
  given.take("model", choice.model);
  given.parsed("as_of", parse_cutoff, choice.as_of);
  given.number("min_papers", 1, INT32_MAX, choice.min_papers);
  return choice;
}

std::vector<NewTerm> new_terms(const nb::dict& keywords) {
  std::vector<std::pair<std::string, std::string>> described;
  Keywords(keywords).take("new_terms", described);
  std::vector<NewTerm> terms;
  for (const auto& [name, description] : described) terms.push_back({name, description});
  return terms;
}

PredictOptions predict_options(const nb::dict& keywords) {
  const Keywords given(keywords);
  PredictOptions options;
  static_cast<ModelChoice&>(options) = model_choice(keywords);
  options.new_terms = new_terms(keywords);
  if (const auto terms = given.find<std::vector<std::string>>("term")) {
    if (terms->empty()) throw UsageError("term is an empty list. Name a term, or leave it out.");
    options.term = terms->front();
    options.group.assign(terms->begin() + 1, terms->end());
  }
  given.take("subtypes", options.with_subtypes);
  if (options.with_subtypes && !options.term) throw UsageError("subtypes needs a term.");
  given.take("candidates", options.candidates);
  given.take("types", options.types);
  given.number("top", 1, INT64_MAX, options.top);
  given.choice<Rank>("rank", {"useful", "likely"}, options.rank);
  given.parsed("keep", parse_filters, options.keep);
  given.choice<Sort>("sort", {"probability", "surprise"}, options.sort);
  given.number("shortlist", 1, INT64_MAX, options.shortlist);
  given.take("prune", options.prune);
  return options;
}

ExplainOptions explain_options(const nb::dict& keywords) {
  const Keywords given(keywords);
  ExplainOptions options;
  given.number("bridges", 0, 10'000, options.bridges);
  given.number("papers", 0, 10'000, options.papers);
  return options;
}

PaperBacktestOptions backtest_options(const nb::dict& keywords) {
  const Keywords given(keywords);
  PaperBacktestOptions options;
  given.take("model", options.models);
  take_training(given, options);
  given.take("export_split", options.export_split);
  std::vector<std::pair<std::string, std::filesystem::path>> files;
  given.take("score_files", files);
  for (const auto& [name, path] : files) options.scores.push_back({name, path});
  given.number("cutoffs", 1, 1000, options.cutoffs);
  given.parsed("step", parse_span, options.step);
  given.take("incremental", options.incremental);
  given.take("stability", options.stability);
  return options;
}

}  // namespace forelink::python
