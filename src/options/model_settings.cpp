#include "options/model_settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "options/read.h"

namespace forelink {
namespace {

/// A setting's value is a number, so the baseline's name follows this in the setting's own.
constexpr std::string_view kBaselineSetting = "baseline:";

Arguments arguments_with(const TrainOptions& options) {
  Arguments arguments;
  arguments.train = options;
  return arguments;
}

/// The rows that are stored with a model of this name.
std::vector<const Option*> stored_options(std::string_view model) {
  std::vector<const Option*> options;
  for (const auto& [section, option] : rows_for(kTrain, kTraining)) {
    if (!option.traits.stored_as.empty() && (section.model.empty() || section.model == model))
      options.push_back(&option);
  }
  return options;
}

}  // namespace

TrainOptions options_of(const ModelInfo& model) {
  return {model, model.name, model.until, model.horizon};
}

Message relation_flag(const std::string& relation) {
  const bool is_plain =
      std::ranges::all_of(relation, [](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
  if (relation.empty()) return "";
  return is_plain ? message(" <relation {}>", relation) : message(" <relation '{}'>", relation);
}

void check_model_settings(const Context& context, const TrainOptions& options,
                          const std::vector<std::string>& models) {
  // The general options are left out: the library takes wider ranges for them than the fronts do.
  Arguments own = arguments_with({{.trp = options.trp}});
  check_ranges(kTrain, kTraining, own);
  if (!options.trp.follows_paper() && options.trp.has_paper_settings())
    throw UsageError(message(
        "<risk>, <prior>, <elbo-weight> and <ascent> belong to the paper's recipe. Add <recipe paper>."));
  Arguments defaults;
  for (const Section& section : option_table()) {
    const auto is_set = [&](const Option& each) {
      return each.value.write(own) != each.value.write(defaults);
    };
    if (section.model.empty() || std::ranges::count(models, section.model) > 0 ||
        std::ranges::none_of(section.options, is_set))
      continue;
    context.warn(message("<{0}> and the other settings of {1} have no effect without <model {1}>.",
                         section.options[0].name, section.model));
  }
}

std::vector<std::pair<std::string_view, Span>> spans_in(const TrainOptions& options) {
  Arguments arguments = arguments_with(options);
  std::vector<std::pair<std::string_view, Span>> spans;
  for (const auto& [section, option] : rows_for(kTrain, kTraining)) {
    if (section.model.empty() || option.value.placeholder != "SPAN") continue;
    for (const std::string& text : option.value.write(arguments))
      spans.emplace_back(option.name, parse_span(text));
  }
  return spans;
}

StoredSettings stored_settings(const ModelInfo& model) {
  Arguments arguments = arguments_with(options_of(model));
  StoredSettings settings;
  for (const Option* option : stored_options(model.name))
    settings.emplace(option->traits.stored_as, option->value.to_number(arguments));
  if (!model.baseline.empty()) settings.emplace(std::string(kBaselineSetting) + model.baseline, 1);
  if (const auto& trp = model.trp_info) {
    settings.insert({{"final_prior", trp->prior},
                     {"labeled_share", trp->labeled_share},
                     {"final_windows", trp->windows},
                     {"final_epochs", trp->epochs},
                     {"final_learning_rate", trp->learning_rate}});
  }
  return settings;
}

void restore_settings(StoredSettings settings, ModelInfo& model) {
  // These rows have no checksum, and a damaged number must still fit its member.
  for (auto& [name, number] : settings) number = std::clamp<double>(number, 0, INT32_MAX);
  for (const auto& [name, number] : settings) {
    if (name.starts_with(kBaselineSetting)) model.baseline = name.substr(kBaselineSetting.size());
  }
  Arguments arguments = arguments_with(options_of(model));
  arguments.train.trp = {};
  for (const Option* option : stored_options(model.name)) {
    const auto found = settings.find(std::string(option->traits.stored_as));
    if (found != settings.end()) option->value.from_number(arguments, found->second);
  }
  static_cast<TrainSettings&>(model) = arguments.train;
  if (!settings.contains("final_prior")) return;
  // Format 1 names no recipe, since there was only the paper's. Zero left the choice to the other settings.
  const bool is_of_paper =
      !settings.contains("recipe") || settings["recipe"] > 1 || model.trp.has_paper_settings();
  model.trp.recipe = is_of_paper ? Recipe::kPaper : Recipe::kForecast;
  model.trp_info = {settings["final_prior"], settings["labeled_share"],
                    static_cast<std::size_t>(settings["final_windows"]),
                    static_cast<std::size_t>(settings["final_epochs"]), settings["final_learning_rate"]};
}

std::vector<std::pair<std::string, ShownValue>> shown_settings(const ModelInfo& model) {
  if (!model.trp_info) return {};
  const auto& [prior, labeled_share, windows, epochs, learning_rate] = *model.trp_info;
  const TrpOptions& options = model.trp;
  const bool of_paper = options.follows_paper();
  return {{"prior", of_paper ? std::optional(prior) : std::nullopt},
          {"prior_estimated", of_paper && !options.prior},
          {"labeled_share", labeled_share},
          {"risk", std::string(of_paper ? risk_name(options.risk) : "logistic")},
          {"aggregator", options.aggregator == Aggregator::kMean ? "mean" : "maxpool"},
          {"neighbors", options.sample_neighbors ? "sampled" : "exact"},
          {"window", format_span(options.window.value_or(model.horizon))},
          {"windows", windows},
          {"epochs", epochs},
          {"learning_rate", learning_rate},
          {"recipe", of_paper ? "paper" : "forecast"}};
}

std::string describe_settings(const ModelInfo& model) {
  if (!model.trp_info) return "";
  const TrpInfo& trp = *model.trp_info;
  if (!model.trp.follows_paper())
    return fmt::format(" It learned from {} in {}, by the forecast recipe.", counted(trp.windows, "window"),
                       counted(trp.epochs, "epoch"));
  return fmt::format(
      " Over {} and {} of {}, the positive prior was {} {:.3f}; the labeled share of its pairs was {:.3f}.",
      counted(trp.windows, "window"), counted(trp.epochs, "epoch"), risk_name(model.trp.risk),
      model.trp.prior ? "fixed at" : "estimated at", trp.prior, trp.labeled_share);
}

}  // namespace forelink
