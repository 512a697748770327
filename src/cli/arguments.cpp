#include "cli/arguments.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <functional>
#include <iostream>
#include <map>

#include "base/text.h"

namespace forelink::cli {
namespace {

const std::vector<std::pair<std::string, Format>> kFormats{
    {"table", Format::kTable}, {"tsv", Format::kTsv}, {"csv", Format::kCsv}, {"json", Format::kJson}};

/// Declares the flags of one command.
class Flags {
 public:
  Flags(CLI::App& app, Command command, const std::string& name, const std::string& help,
        Arguments& arguments)
      : app_(app.add_subcommand(name, help)), arguments_(&arguments) {
    app_->callback([&arguments, command] { arguments.command = command; });
  }

  Flags& study(const std::string& name, bool required) {
    text(name, "FILE", "The study: one file of papers, terms and models",
         [&study = arguments_->study](const auto& path) { study = path; })
        ->required(required);
    return *this;
  }

  Flags& inputs(bool required) {
    IngestOptions& options = arguments_->ingest;
    ReadOptions& read = options.read;
    list("input", "FILE",
         "JSON Lines, CSV, TSV or PubMed XML, gzipped or not; a folder of them; or - for standard input",
         [&options](const auto& paths) { options.inputs.assign(paths.begin(), paths.end()); })
        ->allow_extra_args()
        ->required(required);
    group_ = "Reading";
    list("--vocab", "FILE", "A table of terms with ids, synonyms and descriptions; may be repeated",
         [&options](const auto& paths) { options.vocabularies.assign(paths.begin(), paths.end()); });
    choice<TermsFrom>("--terms-from",
                      {{"given", TermsFrom::kGiven}, {"text", TermsFrom::kText}, {"both", TermsFrom::kBoth}},
                      "given keeps the records' terms as spelled; both (default) also resolves synonyms",
                      options.terms_from);
    number("--max-terms", 2, INT32_MAX, "A paper with more terms makes no links (default 200)",
           options.max_terms);
    column("--id-column", "each paper's id, or none", read.id_column);
    column("--year-column", "the year or date", read.year_column);
    column("--title-column", "the title", read.title_column);
    column("--abstract-column", "the abstract", read.abstract_column);
    list("--terms-column", "NAME", "The column or key of the terms; may be repeated",
         [&read](const auto& names) { read.terms_columns = names; });
    text("--term-separator", "CHAR", "What separates the terms in a cell (default | or ;)",
         [&read](const auto& value) {
           if (value.size() != 1)
             throw UsageError(fmt::format("--term-separator takes one character, not '{}'.", value));
           read.term_separator = value[0];
         });
    app_->add_flag("--strict", read.strict, "Stop at a broken record, rather than skip and count it")
        ->group(group_);
    return *this;
  }

  template <typename Options>
  Flags& window(Options& options, const std::string& default_cutoff) {
    group_ = "Training";
    text("--until", "DATE",
         "The cut-off, such as 2007 or 2020-06, itself included (default: " + default_cutoff + ")",
         [&options](const auto& value) { options.until = parse_cutoff(value); });
    text("--horizon", "SPAN", "How far to look ahead, such as 5 (years) or 6m (default: from the papers)",
         [&options](const auto& value) { options.horizon = parse_span(value); });
    return *this;
  }

  Flags& training() {
    window(arguments_->train, "the latest paper");
    text("--model", "NAME", "The model (default walk)",
         [&model = arguments_->train.model](const auto& name) { model = name; });
    return *this;
  }

  Flags& stored_model() {
    group_ = "Forecast";
    text("--model", "NAME", "The model (default: the one trained last)",
         [&model = arguments_->predict.model](const auto& name) { model = name; });
    return *this;
  }

  Flags& query() {
    PredictOptions& options = arguments_->predict;
    group_ = "Forecast";
    auto* term = text("--term", "TERM", "Only pairs with this term: a name, synonym or id",
                      [&options](const auto& value) { options.term = value; });
    auto* types = text("--types", "KIND[,KIND]", "Only these kinds of term, such as drug,disease",
                       [&options](const auto& value) { options.types = split(value, ','); });
    number("--top", 1, INT64_MAX, "How many rows (default 20)", options.top);
    choice<Rank>(
        "--rank", {{"useful", Rank::kUseful}, {"likely", Rank::kLikely}},
        "useful (default) drops hubs and tree relatives, and allows 3 rows a term; likely drops nothing",
        options.rank);
    text("--pairs", "FILE", "Score the rows of this table, which has the columns term_a and term_b",
         [&pairs = arguments_->pairs](const auto& path) { pairs = path; })
        ->excludes(term)
        ->excludes(types);
    return *this;
  }

  Flags& track_record() {
    app_->add_flag_callback(
            "--no-backtest", [&wanted = arguments_->track_record] { wanted = false; },
            "Skip the closing sentence on how such forecasts fared, which takes half the time")
        ->group(group_);
    return *this;
  }

  Flags& backtest() {
    window(arguments_->backtest, "a horizon before the latest paper");
    list("--model", "NAME", "A model to train and test (default walk); may be repeated",
         [&models = arguments_->backtest.models](const auto& names) { models = names; });
    text("--protocol", "strict", "Ranks every unlinked pair of known terms", [](const auto& value) {
      if (value != "strict")
        throw UsageError(fmt::format("this version has no protocol '{}'. Use strict.", value));
    });
    return *this;
  }

  void common() {
    Arguments& arguments = *arguments_;
    group_ = "General";
    choice<Format>("--format", kFormats, "By default table, or what the ending of --out says",
                   arguments.format);
    text("--out", "FILE", "Write the result here rather than to standard output",
         [&arguments](const auto& path) {
           if (path != "-") arguments.out = path;
         });
    number("--threads", 1, 1024, "By default every core; results do not depend on it", arguments.threads);
    number("--seed", 0, INT64_MAX, "Of training and of breaking ties (default 0)", arguments.train.seed);
    text("--device", "cpu", "Where to compute", [](const auto& device) {
      if (device == "cuda") throw Error("this build has no CUDA back end. Use --device cpu.");
      if (device != "cpu") throw UsageError(fmt::format("'{}' is not a device. Use --device cpu.", device));
    });
    app_->add_flag("-q,--quiet", arguments.quiet, "No progress or notes; warnings and errors remain")
        ->group(group_);
  }

 private:
  CLI::Option* text(const std::string& name, const std::string& type, const std::string& help,
                    const std::function<void(const std::string&)>& take) {
    return app_->add_option_function<std::string>(name, take, help)->type_name(type)->group(group_);
  }

  CLI::Option* list(const std::string& name, const std::string& type, const std::string& help,
                    const std::function<void(const std::vector<std::string>&)>& take) {
    auto* option = app_->add_option_function<std::vector<std::string>>(name, take, help);
    return option->type_name(type)->group(group_)->allow_extra_args(false);
  }

  void column(const std::string& name, const std::string& content, std::string& target) {
    text(name, "NAME", "The column or key of " + content, [&target](const auto& value) { target = value; });
  }

  template <typename Target>
  void number(const std::string& name, std::int64_t least, std::int64_t most, const std::string& help,
              Target& target) {
    text(name, "N", help, [=, &target](const auto& value) {
      const auto parsed = parse_whole(value);
      if (!parsed || *parsed < least || *parsed > most) {
        const std::string range = most < INT32_MAX ? fmt::format("from {} to {}", least, most)
                                                   : fmt::format("of {} or more", least);
        throw UsageError(fmt::format("{} takes a whole number {}, not '{}'.", name, range, value));
      }
      target = static_cast<Target>(*parsed);
    });
  }

  template <typename Value, typename Target>
  void choice(const std::string& name, const std::vector<std::pair<std::string, Value>>& values,
              const std::string& help, Target& target) {
    std::vector<std::string> names;
    names.reserve(values.size());
    for (const auto& value : values) names.push_back(value.first);
    text(name, join(names, "|"), help, [=, &target](const auto& typed) {
      const auto found = std::ranges::find(values, typed, &std::pair<std::string, Value>::first);
      if (found == values.end())
        throw UsageError(fmt::format("{} takes one of {}, not '{}'.", name, join(names, ", "), typed));
      target = found->second;
    });
  }

  CLI::App* app_;
  Arguments* arguments_;
  std::string group_ = "Options";
};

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
      .common();
  command(Command::kIngest, "ingest", "Add papers and vocabularies to a study")
      .study("study", true)
      .inputs(false)
      .common();
  command(Command::kTrain, "train", "Learn how the study's links have grown")
      .study("study", true)
      .training()
      .common();
  command(Command::kPredict, "predict", "Rank the pairs that are not linked yet")
      .study("study", true)
      .stored_model()
      .query()
      .common();
  command(Command::kBacktest, "backtest", "Forecast a past window, and count what came true")
      .study("study", true)
      .backtest()
      .common();
  command(Command::kInfo, "info", "Show a study's contents, or without one this build")
      .study("study", false)
      .common();
  command(Command::kPapers, "papers", "Show what would be read from files, as JSON Lines")
      .inputs(true)
      .common();
}

void complete(Arguments& arguments) {
  arguments.backtest.seed = arguments.train.seed;
  const IngestOptions& ingest = arguments.ingest;
  if (arguments.command == Command::kIngest && ingest.inputs.empty() && ingest.vocabularies.empty() &&
      !ingest.terms_from && !ingest.max_terms) {
    throw UsageError(
        "ingest needs a study and then the files to add, as in: forelink ingest my.forelink papers.csv");
  }
  if (!arguments.out) return;
  for (const auto& [name, format] : kFormats) {
    if (!arguments.format && fold_case(arguments.out->extension().string()) == "." + name)
      arguments.format = format;
  }
  auto sources = ingest.inputs;
  sources.insert(sources.end(), ingest.vocabularies.begin(), ingest.vocabularies.end());
  sources.insert(sources.end(), {arguments.study.value_or(""), arguments.pairs.value_or("")});
  for (const auto& source : sources) {
    std::error_code ignored;
    const bool same_name = std::filesystem::absolute(source, ignored).lexically_normal() ==
                           std::filesystem::absolute(*arguments.out, ignored).lexically_normal();
    if (!source.empty() && (same_name || std::filesystem::equivalent(source, *arguments.out, ignored))) {
      throw UsageError(fmt::format("--out would overwrite {}, which this command reads. Name another file.",
                                   source.string()));
    }
  }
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
  complete(arguments);
  return arguments;
}

}  // namespace forelink::cli
