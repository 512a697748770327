#include "options/table.h"

#include <set>

#include "base/text.h"
#include "models/model.h"
#include "options/model_settings.h"
#include "options/read.h"
#include "support.h"

namespace forelink::test {
namespace {

std::string refusal(Front front, Command command, const GivenOptions& given) {
  try {
    (void)read_arguments(front, command, given);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(OptionTable, NamesAreUniqueAndReferToRowsOfTheSameCommand) {
  for (const CommandInfo& command : command_table()) {
    std::set<std::string> names;
    for (const auto& [section, option] : rows_for(command.command)) {
      EXPECT_TRUE(names.emplace(option.name).second) << command.name << " " << option.name;
      EXPECT_TRUE(option.traits.alias.empty() || names.emplace(option.traits.alias).second) << option.name;
    }
    for (const auto& [section, option] : rows_for(command.command)) {
      const std::string_view needs = option.traits.needs;
      for (const auto list : {needs.substr(0, needs.find(' ')), option.traits.excludes}) {
        for (const auto& other : split(list, ' ')) EXPECT_TRUE(names.contains(other)) << option.name << other;
      }
    }
  }
}

TEST(OptionTable, OffersEveryModelAndStoresEachOfItsSettings) {
  for (const Section& section : option_table()) {
    for (const Option& option : section.options) {
      if (option.name == "model") {
        EXPECT_EQ(option.value.choices, model_names());
      }
      EXPECT_TRUE(section.model.empty() || (!option.traits.stored_as.empty() && option.value.to_number))
          << option.name;
    }
  }
}

TEST(OptionTable, EachFrontSpellsItsOwnNameAndGetsTheSameRange) {
  EXPECT_EQ(refusal(Front::kCommandLine, kTrain, {{"--max-links", {"0"}}}),
            "--max-links takes a whole number from 1 to 1000000, not '0'.");
  EXPECT_EQ(refusal(Front::kPython, kTrain, {{"max_links", {"0"}}}),
            "max_links takes a whole number from 1 to 1000000, not '0'.");
  EXPECT_EQ(refusal(Front::kPython, kPredict, {{"top", {"10001"}}}), "accepted");
  EXPECT_EQ(refusal(Front::kServer, kPredict, {{"top", {"10001"}}}),
            "top takes a whole number up to 10000 in a request, not '10001'.");
  EXPECT_EQ(refusal(Front::kServer, kPredict, {{"top", {"1", "2"}}}), "top is given more than once.");
  EXPECT_EQ(refusal(Front::kServer, kPredict, {{"subtypes", {"1"}}}), "subtypes requires term.");
  EXPECT_EQ(refusal(Front::kServer, kPredict, {{"subtypes", {"0"}}}), "accepted");
  EXPECT_EQ(refusal(Front::kCommandLine, kPredict, {{"--exact", {"true"}}, {"--prune", {"true"}}}),
            "--exact excludes --prune. Leave one out.");
}

TEST(OptionTable, FillsInTheLibrarysStructs) {
  const PredictOptions query = read_arguments(Front::kCommandLine, kPredict,
                                              {{"--term", {"a", "b"}},
                                               {"--as-of", {"2001-03"}},
                                               {"--types", {"drug, disease"}},
                                               {"--keep", {"hubs,Siblings"}},
                                               {"--sort", {"surprise"}},
                                               {"--exact", {"true"}}})
                                   .predict;
  EXPECT_EQ(query.term, "a");
  EXPECT_EQ(query.group, std::vector<std::string>{"b"});
  EXPECT_EQ(query.as_of, month_of(2001, 3));
  EXPECT_EQ(query.types, (std::vector<std::string>{"drug", "disease"}));
  EXPECT_EQ(query.keep, (std::set{Filter::kHubs, Filter::kSiblings}));
  EXPECT_EQ(query.sort, Sort::kSurprise);
  EXPECT_EQ(query.prune, false);
  EXPECT_EQ(query.top, 20);
}

/// The first of some texts that the option takes and that changes its member.
std::string other_value(const Option& option) {
  Arguments defaults;
  for (const std::string& text : split("0.25 17 2001 1 hubs trp " + join(option.value.choices, " "), ' ')) {
    Arguments changed;
    const bool is_filter = option.name == "keep";
    if (is_filter && text != "hubs") continue;
    if (option.value.read(changed, std::vector{text}) == nullptr &&
        option.value.write(changed) != option.value.write(defaults))
      return text;
  }
  return "";
}

TEST(OptionTable, EveryOptionOfATrainingOrAQueryChangesItsHash) {
  for (const auto& [command, scope] : {std::pair(kTrain, kTraining), {kPredict, kQuery}}) {
    std::set hashed{describe_values(command, scope, {})};
    for (const auto& [section, option] : rows_for(command, scope)) {
      Arguments changed;
      ASSERT_EQ(option.value.read(changed, std::vector{other_value(option)}), nullptr) << option.name;
      EXPECT_TRUE(hashed.insert(describe_values(command, scope, changed)).second) << option.name;
    }
  }
}

TEST(ModelSettings, SurviveTheirStoredForm) {
  Arguments arguments;
  for (const auto& [section, option] : rows_for(kTrain, kTraining)) {
    if (!section.model.empty()) option.value.read(arguments, std::vector{other_value(option)});
  }
  for (const TrpOptions& options : {TrpOptions{}, arguments.train.trp}) {
    ModelInfo trained{.name = "trp", .trp_info = TrpInfo{0.3, 0.2, 3, 2, 0.01}};
    trained.trp = options;
    ModelInfo loaded{.name = "trp"};
    restore_settings(stored_settings(trained), loaded);
    EXPECT_TRUE(options_of(loaded).trp == options);
    EXPECT_TRUE(shown_settings(loaded) == shown_settings(trained));
  }
  EXPECT_TRUE(stored_settings({.name = "walk"}).empty());
}

TEST(ModelSettings, StoredWithoutAChosenRecipeHaveTheOneThatTrainedThem) {
  const auto recipe_of = [](StoredSettings settings) {
    ModelInfo loaded{.name = "trp"};
    settings["final_prior"] = 0.2;
    restore_settings(std::move(settings), loaded);
    return loaded.trp.recipe;
  };
  EXPECT_EQ(recipe_of({}), Recipe::kPaper);
  EXPECT_EQ(recipe_of({{"recipe", 0}}), Recipe::kForecast);
  EXPECT_EQ(recipe_of({{"recipe", 0}, {"prior", 0.2}}), Recipe::kPaper);
}

TEST(ModelSettings, AreCheckedForCallersOfTheLibraryToo) {
  std::string warning;
  const Context context{.on_warning = [&](std::string_view text) { warning = text; }};
  EXPECT_THROW(check_model_settings(context, {{.trp = {.windows = 0}}}, {"trp"}), UsageError);
  EXPECT_THROW(check_model_settings(context, {{.trp = {.prior = 1.0}}}, {"trp"}), UsageError);
  EXPECT_THROW(check_model_settings(context, {{.trp = {.prior = 0.5}}}, {"trp"}), UsageError);
  check_model_settings(context, {{.trp = {.batch = 64}}}, {"trp"});
  EXPECT_EQ(warning, "");
  check_model_settings(context, {{.trp = {.batch = 64}}}, {"walk"});
  EXPECT_EQ(warning, "--risk and the other settings of trp have no effect without --model trp.");
}

}  // namespace
}  // namespace forelink::test
