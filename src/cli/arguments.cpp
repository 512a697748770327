#include "cli/arguments.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <functional>
#include <iostream>
#include <map>

#include "base/text.h"
#include "cli/completion.h"
#include "cli/flags.h"

namespace forelink::cli {
namespace {

void declare_commands(CLI::App& app, Arguments& arguments) {
  const auto command = [&](Command which, const std::string& name, const std::string& help) {
    return Flags(app, which, name, help, arguments);
  };
  command(Command::kDiscover, "discover", "Read papers, train and forecast, in one step")
      .study("--study", false)
      .inputs(true)
      .training()
      .query()
      .track_record()
      .checking()
      .common();
  command(Command::kIngest, "ingest", "Add papers and vocabularies to a study")
      .study("study", true)
      .inputs(false)
      .shard("Read only this part of the files, into a study of its own, for merge")
      .common();
  command(Command::kMerge, "merge", "Add other studies, or the shards of an ingest, to a study")
      .study("study", true)
      .merging()
      .common();
  command(Command::kTrain, "train", "Learn how the study's links have grown")
      .study("study", true)
      .training()
      .common();
  command(Command::kPredict, "predict", "Rank the pairs that are not linked yet")
      .study("study", true)
      .stored_model(arguments.predict)
      .query()
      .switch_for("--backtest", "Train a model on the window before, for the track record of this query",
                  arguments.backtests)
      .shard("Score only this part of the pairs, into --out, for --from-shards")
      .from_shards()
      .checking()
      .common();
  command(Command::kExplain, "explain", "Show the evidence for a pair")
      .study("study", true)
      .pair()
      .common(Format::kGraphml);
  command(Command::kServe, "serve", "Explore a study in a web page on this computer")
      .study("study", true)
      .serving();
  command(Command::kBacktest, "backtest", "Forecast a past window, and count what came true")
      .study("study", true)
      .backtest()
      .common();
  command(Command::kScreen, "screen", "Rank a pile of papers by their likeness to relevant ones")
      .screening()
      .common(Format::kRis);
  command(Command::kFetch, "fetch", "Download the papers of a PubMed query, or MeSH").fetching().common();
  command(Command::kInfo, "info", "Show a study's contents, or without one this build")
      .study("study", false)
      .common();
  command(Command::kPapers, "papers", "Show what would be read from files, as JSON Lines")
      .inputs(true)
      .common();
  command(Command::kExample, "example", "Write the bundled papers on human genes to a folder").example();
  command(Command::kCompletion, "completion", "Print a script that lets a shell complete commands and flags")
      .shell();
}

/// Throws if the command would write over a file that it reads, or write two results to one file.
void check_outputs(const Arguments& arguments) {
  namespace fs = std::filesystem;
  const IngestOptions& ingest = arguments.ingest;
  auto taken = ingest.inputs;
  taken.insert(taken.end(), {arguments.study.value_or(""), arguments.pairs.value_or(""),
                             arguments.candidates.value_or("")});
  const ScreenOptions& screen = arguments.screen;
  for (const auto* set : {&ingest.vocabularies, &ingest.extra_terms, &ingest.stop_lists, &screen.positives,
                          &screen.unlabeled, &screen.negatives, &screen.decisions, &arguments.parts})
    taken.insert(taken.end(), set->begin(), set->end());
  for (const ScoreFile& file : arguments.backtest.scores) taken.push_back(file.path);
  for (const auto& [flag, output] : {std::pair("--out", arguments.out),
                                     {"--report", arguments.report},
                                     {"--summary", arguments.summary},
                                     {"--embeddings", arguments.backtest.embeddings}}) {
    if (!output) continue;
    for (const auto& other : taken) {
      std::error_code ignored;
      const bool same_name = fs::absolute(other, ignored).lexically_normal() ==
                             fs::absolute(*output, ignored).lexically_normal();
      if (!other.empty() && (same_name || fs::equivalent(other, *output, ignored))) {
        throw UsageError(fmt::format("{} would overwrite {}, which this command uses. Name another file.",
                                     flag, other.string()));
      }
    }
    taken.push_back(*output);
  }
}

void complete(const CLI::App& command, Arguments& arguments) {
  IngestOptions& ingest = arguments.ingest;
  for (auto& path : ingest.vocabularies) {
    if (path == "mesh" && !std::filesystem::exists(path)) path = cached_mesh();
  }
  if (arguments.command == Command::kIngest && ingest.inputs.empty() && ingest.vocabularies.empty() &&
      ingest.extra_terms.empty() && ingest.stop_lists.empty() && !ingest.terms_from && !ingest.max_terms) {
    throw UsageError(
        "ingest needs a study and then the files to add, as in: forelink ingest my.forelink papers.csv");
  }
  ingest.shard = arguments.shard;
  if (arguments.command == Command::kPredict && arguments.shard &&
      (!arguments.out || arguments.report || arguments.backtests || arguments.check_pubmed))
    throw UsageError(
        "a shard only writes its pairs to --out FILE. --report, --backtest and --check-pubmed go with "
        "--from-shards.");
  PaperBacktestOptions& backtest = arguments.backtest;
  backtest.seed = arguments.train.seed;
  backtest.trp = arguments.train.trp;
  backtest.map = arguments.report.has_value();
  if (!arguments.paper_protocol && (backtest.incremental || backtest.stability || backtest.embeddings)) {
    throw UsageError(
        "--incremental, --stability and --embeddings belong to the paper protocol. Add --protocol paper.");
  }
  if (arguments.paper_protocol && arguments.groups)
    throw UsageError("--groups belongs to the strict protocol. Leave out --protocol paper.");
  auto& new_terms = arguments.predict.new_terms;
  if (!arguments.descriptions.empty() && arguments.descriptions.size() != new_terms.size()) {
    throw UsageError("give one --description for each --new-term, in the same order.");
  }
  for (std::size_t k = 0; k < arguments.descriptions.size(); ++k)
    new_terms[k].description = arguments.descriptions[k];
  if (!new_terms.empty() && command.count("--model") == 0) arguments.train.model = "trp";
  if (arguments.command == Command::kDiscover) arguments.predict.model = arguments.train.model;
  for (const auto& [name, format] : kFormats) {
    if (arguments.out && !arguments.format && fold_case(arguments.out->extension().string()) == "." + name)
      arguments.format = format;
  }
  if (arguments.format == Format::kRis && arguments.command != Command::kScreen)
    throw UsageError("only screen writes RIS. Give --out another ending.");
  if (arguments.format == Format::kGraphml && arguments.command != Command::kExplain)
    throw UsageError("only explain writes GraphML. Give --out another ending.");
  arguments.serve.study = arguments.study.value_or("");
  arguments.screen.read = ingest.read;
  arguments.screen.seed = arguments.train.seed;
  check_outputs(arguments);
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Forelink forecasts which terms of a field will be studied together next.", "forelink");
  app.set_version_flag("--version", "forelink " + build_info().version);
  app.footer("Start with: forelink discover PAPERS\nEach command has its own --help.");
  app.require_subcommand(1);
  declare_commands(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    if (!chosen.empty())
      throw UsageError(fmt::format("{}. See: forelink {} --help", error.what(), chosen[0]->get_name()));
    const std::string problem = argc > 1 ? fmt::format("'{}' is not a command.", argv[1]) : "name a command.";
    throw UsageError(fmt::format("{}\n\n{}", problem, trim(app.help())));
  }
  if (arguments.command == Command::kCompletion) {
    std::cout << completion_script(app, arguments.shell);
    return std::nullopt;
  }
  complete(*app.get_subcommands()[0], arguments);
  return arguments;
}

}  // namespace forelink::cli
