#include "cli/arguments.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "forelink/version.h"
#include "options/read.h"

namespace forelink::cli {
namespace {

/// The parser only collects texts. `read_arguments` checks them, as it does for the other fronts.
void declare(CLI::App& command, const TableRow& row) {
  const auto& [section, option] = row;
  const std::string names = join(names_on(Front::kCommandLine, option), ",");
  CLI::Option* flag =
      option.value.count == Value::Count::kSwitch ? command.add_flag(names) : command.add_option(names);
  flag->description(help_for(option))->type_name(option.value.placeholder);
  flag->take_all()->required(option.traits.is_required);
  if (option.traits.takes_many) flag->expected(1, -1)->allow_extra_args();
  if (!option.traits.is_positional) flag->group(std::string(section.heading));
}

/// Throws if the command would write over a file that it reads, or write two results to one file.
void check_outputs(Command command, Arguments& arguments) {
  namespace fs = std::filesystem;
  std::vector<fs::path> taken{arguments.study.value_or("")};
  for (const ScoreFile& file : arguments.backtest.scores) taken.push_back(file.path);
  for (const auto role : {Value::Role::kInputFile, Value::Role::kOutputFile}) {
    for (const auto& [section, option] : rows_for(command)) {
      if (option.value.role != role) continue;
      for (const std::string& path : option.value.write(arguments)) {
        for (const fs::path& other : role == Value::Role::kOutputFile ? taken : std::vector<fs::path>()) {
          std::error_code ignored;
          const bool same_name = fs::absolute(other, ignored).lexically_normal() ==
                                 fs::absolute(path, ignored).lexically_normal();
          if (other.empty() || !(same_name || fs::equivalent(other, path, ignored))) continue;
          throw UsageError(fmt::format("--{} would overwrite {}, which this command uses. Name another file.",
                                       option.name, other.string()));
        }
        taken.emplace_back(path);
      }
    }
  }
}

/// Without --format, the ending of --out gives it.
void choose_format(Command command, Arguments& arguments) {
  if (!arguments.out || arguments.format) return;
  const std::string ending = fold_case(arguments.out->extension().string());
  if (ending == ".ris" && command != kScreen)
    throw UsageError("only screen writes RIS. Give --out another ending.");
  if (ending == ".graphml" && command != kExplain)
    throw UsageError("only explain writes GraphML. Give --out another ending.");
  for (const auto& [section, option] : rows_for(command)) {
    if (option.name == "format" && !ending.empty())
      option.value.read(arguments, std::vector{ending.substr(1)});
  }
}

Call read_call(Command command, const CLI::App& parsed) {
  GivenOptions given;
  for (const auto& [section, option] : rows_for(command)) {
    const std::string name = names_on(Front::kCommandLine, option)[0];
    if (const CLI::Option* flag = parsed.get_option(name); flag->count() > 0) given[name] = flag->results();
  }
  Arguments arguments = read_arguments(Front::kCommandLine, command, given);
  if (arguments.out == "-") arguments.out.reset();
  const IngestOptions& ingest = arguments.ingest;
  if (command == kIngest && ingest.inputs.empty() && ingest.vocabularies.empty() &&
      ingest.extra_terms.empty() && ingest.stop_lists.empty() && !ingest.terms_from && !ingest.max_terms) {
    throw UsageError(
        "ingest needs a study and then the files to add, as in: forelink ingest my.forelink papers.csv");
  }
  if (command == kPredict && arguments.shard &&
      (!arguments.out || arguments.report || arguments.predict_backtests || arguments.checks_pubmed))
    throw UsageError(
        "a shard only writes its pairs to --out FILE. --report, --backtest and --check-pubmed go with "
        "--from-shards.");
  const bool changes_mark = arguments.mark || arguments.takes_mark_back;
  if (command == kMark && (changes_mark ? arguments.pair.b.empty()
                                        : !arguments.pair.a.empty() || !arguments.predict.relation.empty())) {
    throw UsageError(
        "mark needs two terms and --as or --undo, as in: forelink mark my.forelink TP53 MDM2 --as known");
  }
  if (arguments.paper_protocol && arguments.shows_groups)
    throw UsageError("--groups belongs to the strict protocol. Leave out --protocol paper.");
  arguments.screen.compares_estimators = arguments.summary || arguments.report;
  choose_format(command, arguments);
  check_outputs(command, arguments);
  return {command, std::move(arguments)};
}

}  // namespace

std::optional<Call> parse_call(int argc, char** argv) {
  CLI::App app("Forelink forecasts which terms of a field will be studied together next.", "forelink");
  app.set_version_flag("--version", "forelink " + version());
  app.footer("Start with: forelink discover PAPERS\nEach command has its own --help.");
  app.require_subcommand(1);
  const CommandInfo* chosen = nullptr;
  for (const CommandInfo& each : command_table()) {
    CLI::App* command = app.add_subcommand(std::string(each.name), std::string(each.help));
    command->preparse_callback([&, command](std::size_t) {
      chosen = &each;
      for (const TableRow& row : rows_for(each.command)) declare(*command, row);
    });
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    if (chosen != nullptr)
      throw UsageError(fmt::format("{}. See: forelink {} --help", error.what(), chosen->name));
    const std::string problem = argc > 1 ? fmt::format("'{}' is not a command.", argv[1]) : "name a command.";
    throw UsageError(fmt::format("{}\n\n{}", problem, trim(app.help())));
  }
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a command is required, and its callback has run.
  return read_call(chosen->command, *app.get_subcommands()[0]);
}

}  // namespace forelink::cli
