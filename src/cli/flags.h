#pragma once

#include <fmt/ranges.h>

#include "cli/arguments.h"
#include "cli/flag_kinds.h"

namespace forelink::cli {

inline const std::vector<std::pair<std::string, Format>> kFormats{
    {"table", Format::kTable}, {"tsv", Format::kTsv}, {"csv", Format::kCsv},
    {"json", Format::kJson},   {"ris", Format::kRis}, {"graphml", Format::kGraphml}};

/// Declares the flags of one command.
class Flags : private FlagKinds {
 public:
  Flags(CLI::App& app, Command command, const std::string& name, const std::string& help,
        Arguments& arguments)
      : FlagKinds(app.add_subcommand(name, help)), arguments_(&arguments) {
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

    list("input", "FILE",
         "An export of papers or an edge list, zipped, gzipped or plain; a folder of them; or - for standard "
         "input",
         [&options](const auto& paths) { options.inputs.assign(paths.begin(), paths.end()); })
        ->allow_extra_args()
        ->required(required);
    group_ = "Reading";
    files("--vocab", "MeSH, OBO, MRCONSO, a table of terms, a list or vectors; mesh for the fetched MeSH",
          options.vocabularies);
    files("--extra-terms", "Terms of your own, which are always tagged", options.extra_terms);
    files("--stop-list", "Terms and phrases to leave out, one on each line", options.stop_lists);
    choice<TermsFrom>("--terms-from",
                      {{"given", TermsFrom::kGiven}, {"text", TermsFrom::kText}, {"both", TermsFrom::kBoth}},
                      "The records' own terms as spelled, those in title and abstract, or both (default)",
                      options.terms_from);
    number("--max-terms", 2, INT32_MAX, "A paper with more terms makes no links (default 200)",
           options.max_terms);
    return columns();
  }

  Flags& columns() {
    ReadOptions& read = arguments_->ingest.read;
    group_ = "Reading";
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
    toggle("--strict", "Stop at a broken record, rather than skip and count it", read.strict);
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
    number("--min-papers", 1, INT32_MAX, "How many shared papers make a link (default 1)",
           options.min_papers);
    number("--max-links", 1, 1'000'000,
           "Walk only each term's N strongest links (default: all, unless they are millions)",
           options.max_links);
    return *this;
  }

  Flags& training() {
    window(arguments_->train, "the latest paper");
    text("--model", "walk|trp", "The model (default walk)",
         [&model = arguments_->train.model](const auto& name) { model = name; });
    return trp();
  }

  Flags& trp() {
    TrpOptions& options = arguments_->train.trp;
    group_ = "The model trp";
    choice<Risk>("--risk", {{"upu", Risk::kUpu}, {"nnpu", Risk::kNnpu}, {"pn", Risk::kPn}},
                 "The risk (default upu)", options.risk);
    real("--prior", "Fix the share of positives, rather than estimate it", options.prior);
    choice<Aggregator>("--aggregator", {{"mean", Aggregator::kMean}, {"maxpool", Aggregator::kMaxPool}},
                       "Of a term's neighbors (default mean)", options.aggregator);
    choice<bool>("--neighbors", {{"exact", false}, {"sampled", true}}, "All (default), or 10 and 20 of each",
                 options.sample_neighbors);
    text("--window", "SPAN", "The length of a window (default: the horizon)",
         [&options](const auto& value) { options.window = parse_span(value); });
    number("--windows", 2, 100, "The most windows (default 4)", options.windows);
    number("--epochs", 1, 10'000, "By default 3, or with --validate at most 10", options.epochs);
    number("--batch", 16, INT32_MAX, "Pairs in a step (default 4096)", options.batch);
    real("--learning-rate", "Of Adam (default 0.005)", options.learning_rate);
    real("--elbo-weight", "How much the prior's mixture shapes the embeddings (default 0)",
         options.elbo_weight);
    toggle("--validate", "Stop early, by the last window before the cut-off", options.validate);
    toggle("--rate-grid", "Also choose the learning rate there", options.rate_grid);
    return *this;
  }

  Flags& stored_model(ModelChoice& choice) {
    group_ = "Forecast";
    text("--model", "walk|trp", "The model (default: the one trained last)",
         [&choice](const auto& name) { choice.model = name; });
    text("--as-of,--until", "DATE",
         "Forecast from this past cut-off, with a model trained for it, and mark what came true",
         [&choice](const auto& value) { choice.as_of = parse_cutoff(value); });
    number("--min-papers", 1, INT32_MAX,
           "How many shared papers make a link, if not as the model was trained", choice.min_papers);
    return *this;
  }

  Flags& query() {
    PredictOptions& options = arguments_->predict;
    group_ = "Forecast";
    auto* term = list("--term", "TERM",
                      "Only pairs with this term: a name, synonym or id. Several are asked about as one",
                      [&options](const auto& names) {
                        options.term = names[0];
                        options.group.assign(names.begin() + 1, names.end());
                      });
    toggle("--subtypes", "Ask about all that lies below it in the tree as well", options.with_subtypes)
        ->needs(term);
    auto* candidates = path("--candidates", "FILE", "Only pairs with one of these terms, a name on each line",
                            arguments_->candidates);
    auto* types = text("--types", "KIND[,KIND]", "Only these kinds of term, such as drug,disease",
                       [&options](const auto& value) { options.types = split(value, ','); });
    number("--top", 1, INT64_MAX, "How many rows (default 20)", options.top);
    choice<Rank>("--rank", {{"useful", Rank::kUseful}, {"likely", Rank::kLikely}},
                 "useful (default) leaves out what goes without saying; likely leaves out nothing",
                 options.rank);
    text("--keep", "FILTER[,FILTER]",
         fmt::format("Turn off filters of useful: {}", fmt::join(kFilterNames, ", ")),
         [&options](const auto& value) { options.keep = parse_filters(value); });
    choice<Sort>("--sort", {{"probability", Sort::kProbability}, {"surprise", Sort::kSurprise}},
                 "surprise is the probability over what popularity alone predicts", options.sort);
    path("--report", "FILE", "Also write a page of HTML, with the evidence, to send to a colleague",
         arguments_->report);
    auto* shortlist = number("--shortlist", 1, INT64_MAX,
                             "Score only so many pairs, chosen by an untrained walk", options.shortlist);
    auto* prune = app_->add_flag_callback(
        "--prune", [&options] { options.prune = true; },
        "Pass over the pairs that promise least (default beyond a billion)");
    app_->add_flag_callback(
            "--exact", [&options] { options.prune = false; }, "Score every pair")
        ->group(group_)
        ->excludes(prune->group(group_));
    text("--pairs", "FILE", "Score the rows of this table, which has the columns term_a and term_b",
         [&pairs = arguments_->pairs](const auto& path) { pairs = path; })
        ->excludes(term)
        ->excludes(types)
        ->excludes(candidates)
        ->excludes(shortlist);
    list("--new-term", "NAME", "Forecast for a term that has no links, with trp; may be repeated",
         [&options](const auto& names) {
           for (const auto& name : names) options.new_terms.push_back({name, ""});
         })
        ->excludes(shortlist);
    list("--description", "TEXT", "What the new term is; one for each --new-term",
         [&texts = arguments_->descriptions](const auto& values) { texts = values; });
    return *this;
  }

  Flags& shard(const std::string& help) {
    group_ = "Shards";
    text("--shard", "K/N", help,
         [&shard = arguments_->shard](const auto& value) { shard = parse_shard(value); });
    return *this;
  }

  Flags& from_shards() {
    app_->get_option("--shard")->excludes("--pairs");
    files("--from-shards", "What all the shards wrote, for the same query", arguments_->parts)
        ->allow_extra_args()
        ->excludes("--shard", "--pairs");
    return *this;
  }

  Flags& merging() {
    list("part", "FILE", "A study to add",
         [&parts = arguments_->parts](const auto& paths) { parts.assign(paths.begin(), paths.end()); })
        ->allow_extra_args()
        ->required();
    return *this;
  }

  void example() { path("folder", "FOLDER", "By default forelink-example", arguments_->example_folder); }

  void shell() {
    text("shell", "bash|zsh|fish", "As in: source <(forelink completion bash)",
         [&shell = arguments_->shell](const auto& name) { shell = name; })
        ->required();
  }

  Flags& switch_for(const std::string& name, const std::string& help, bool& target) {
    toggle(name, help, target);
    return *this;
  }

  Flags& checking() {
    group_ = "PubMed";
    toggle("--check-pubmed", "Ask PubMed how many papers had both terms by the cut-off",
           arguments_->check_pubmed);
    return pubmed(arguments_->fetch.pubmed);
  }

  Flags& pair() {
    TermPair& pair = arguments_->pair;
    text("term_a", "TERM", "A name, synonym or id", [&pair](const auto& name) { pair.a = name; })->required();
    text("term_b", "TERM", "Another", [&pair](const auto& name) { pair.b = name; })->required();
    stored_model(arguments_->explain);
    number("--bridges", 0, 10'000, "How many (default 5)", arguments_->explain.bridges);
    number("--papers", 0, 10'000, "For each side of a bridge (default 3)", arguments_->explain.papers);
    return checking();
  }

  void serving() {
    number("--port", 0, UINT16_MAX, "On 127.0.0.1 (default 8741); 0 takes any that is free",
           arguments_->serve.port);
    number("--max-upload", 1, 1'000'000, "In MiB (default 4096)", arguments_->serve.max_upload_megabytes);
    running();
  }

  Flags& track_record() {
    app_->add_flag_callback(
            "--no-backtest", [&wanted = arguments_->track_record] { wanted = false; },
            "Skip the closing sentence on how such forecasts fared, which takes half the time")
        ->group(group_);
    return *this;
  }

  Flags& backtest() {
    PaperBacktestOptions& options = arguments_->backtest;
    window(options, "a horizon before the latest paper");
    list("--model", "walk|trp",
         "A model to train and test (default: walk, or the paper's whole table); may be repeated",
         [&options](const auto& names) { options.models = names; });
    group_ = "Testing";
    choice<bool>(
        "--protocol", {{"strict", false}, {"paper", true}},
        "strict (default) ranks every unlinked pair of known terms; paper samples pairs, with new terms",
        arguments_->paper_protocol);
    number("--cutoffs", 1, 1000, "Test at so many cut-offs, of which --until is the last (default 1)",
           options.cutoffs);
    text("--step", "SPAN", "The time between them (default: the horizon)",
         [&options](const auto& value) { options.step = parse_span(value); });
    toggle("--groups", "Split the precision by popularity and by kind of term", arguments_->groups);
    path("--report", "FILE", "Also write a page of HTML, with charts", arguments_->report);
    path("--export-split", "FOLDER", "Write the graphs, features, pairs and labels, for other programs",
         options.export_split);
    list("--scores", "NAME=FILE", "Add a row for another program's scores; may be repeated",
         [&options](const auto& values) {
           for (const std::string& value : values) {
             const auto equals = value.find('=');
             if (equals == 0 || equals >= value.size() - 1)
               throw UsageError(fmt::format("--scores takes NAME=FILE, not '{}'.", value));
             options.scores.push_back({value.substr(0, equals), value.substr(equals + 1)});
           }
         });
    group_ = "The paper protocol";
    text("--node-embedding", "NAME[,NAME]",
         "What the PU baselines read: lsi, node2vec, dynae, graphsage (default node2vec,lsi)",
         [&options](const auto& value) {
           options.node_embeddings.clear();
           for (const auto& name : split(fold_case(value), ',')) {
             options.node_embeddings.push_back(
                 chosen<NodeEmbedding>("--node-embedding",
                                       {{"lsi", NodeEmbedding::kLsi},
                                        {"node2vec", NodeEmbedding::kNode2vec},
                                        {"dynae", NodeEmbedding::kDynAe},
                                        {"graphsage", NodeEmbedding::kGraphSage}},
                                       name));
           }
         });
    toggle("--incremental", "Repeat the test on up to three earlier windows", options.incremental);
    toggle("--stability", "Test trp's risks at four learning rates after each epoch", options.stability);
    path("--embeddings", "FILE", "Write trp's embedding of each test pair, as TSV", options.embeddings);
    return trp();
  }

  Flags& screening() {
    ScreenOptions& options = arguments_->screen;
    group_ = "Screening";
    files("--positives", "Papers known to be relevant, or svmlight rows", options.positives)
        ->allow_extra_args()
        ->required();
    files("--unlabeled", "The pile to rank", options.unlabeled)->allow_extra_args()->required();
    files("--negatives", "Papers known not to be", options.negatives)->allow_extra_args();
    number("--top", 1, INT64_MAX, "How many rows (default all)", arguments_->screen_top);
    path("--summary", "FILE", "Also write the estimates, as JSON", arguments_->summary);
    path("--report", "FILE", "Also write a page of HTML, with the calibration plot", arguments_->report);
    toggle("--labels", "Each term of the positives is a label, and each paper's labels are ranked",
           options.many_labels);
    text("--label-column", "NAME", "The same, with the labels in this column or key",
         [&options](const auto& name) {
           options.label_column = name;
           options.many_labels = true;
         });
    number("--labels-per-paper", 1, INT32_MAX, "How many of a paper's labels are kept (default 5)",
           options.labels_per_paper);
    group_ = "Method";
    text("--estimator", join(share_estimators(), "|"), "Of the share of positives (default bayes)",
         [&options](const auto& name) { options.estimator = fold_case(name); });
    toggle("--all-estimators", "Report the slow ones too", options.all_estimators);
    choice<Classifier>("--classifier", {{"logistic", Classifier::kLogistic}, {"svm", Classifier::kSvm}},
                       "By default logistic", options.classifier);
    number("--folds", 2, 100, "Of cross-validation (default 5)", options.folds);
    number("--em", 0, 100, "Rounds of EM, which learns from the pile's likely positives (default 0)",
           options.em_rounds);
    group_ = "Reviewing";
    files("--decisions", "A table of id and decision (include or exclude), in the order of screening",
          options.decisions)
        ->allow_extra_args();
    real("--recall", "What the stopping test asks for (default 0.95)", options.recall);
    real("--confidence", "Of the stopping test (default 0.95)", options.confidence);
    return columns();
  }

  Flags& fetching() {
    FetchOptions& options = arguments_->fetch;
    auto* query = text("query", "TEXT", "As in PubMed's search box",
                       [&options](const auto& value) { options.query = value; });
    group_ = "Fetching";
    path("--out", "FOLDER", "Where the papers go; what it has is not fetched again", options.folder);
    auto* expand =
        toggle("--expand", "Also fetch papers on the topic's most specific neighbor terms", options.expand);
    number("--neighbors", 1, 1000, "How many go on the list, when it is first written (default 30)",
           options.neighbors)
        ->needs(expand);
    number("--budget", 0, INT32_MAX, "The most papers on them (default 50000); 0 only writes the list",
           options.budget)
        ->needs(expand);
    toggle("--mesh", "Fetch the current MeSH instead, for --vocab mesh", arguments_->fetch_mesh)
        ->excludes(query)
        ->excludes(expand);
    return pubmed(options.pubmed);
  }

  Flags& pubmed(PubmedOptions& options) {
    text("--base-url", "URL", "Of the service (default: NCBI's)",
         [&options](const auto& url) { options.base_url = url; });
    text("--email", "ADDRESS",
         "At which NCBI can reach you (default: NCBI_EMAIL). An API key is read from NCBI_API_KEY",
         [&options](const auto& address) { options.email = address; });
    number("--retries", 0, 20, "Of a failed request (default 5)", options.retries);
    return *this;
  }

  /// `own` is a format that only this command writes.
  void common(Format own = Format::kTable) {
    Arguments& arguments = *arguments_;
    group_ = "General";
    auto formats = kFormats;
    std::erase_if(formats,
                  [&](const auto& each) { return each.second > Format::kJson && each.second != own; });
    choice<Format>("--format", formats, "By default table, or what the ending of --out says",
                   arguments.format);
    if (app_->get_option_no_throw("--out") == nullptr) {
      text("--out", "FILE", "Write the result here rather than to standard output",
           [&arguments](const auto& path) {
             if (path != "-") arguments.out = path;
           });
    }
    number("--seed", 0, INT64_MAX, "Of training and of breaking ties (default 0)", arguments.train.seed);
    running();
  }

  void running() {
    Arguments& arguments = *arguments_;
    number("--threads", 1, 1024, "By default every core; results do not depend on it", arguments.threads);
    text("--memory", "SIZE", "The most to use, such as 8G; training scales down to it",
         [&arguments](const auto& size) { arguments.memory = parse_memory(size); });
    text("--device", "cpu", "Where to compute", [](const auto& device) {
      if (device == "cuda") throw Error("this build has no CUDA back end. Use --device cpu.");
      if (device != "cpu") throw UsageError(fmt::format("'{}' is not a device. Use --device cpu.", device));
    });
    toggle("-q,--quiet", "No progress or notes; warnings and errors remain", arguments.quiet);
  }

 private:
  Arguments* arguments_;
};

}  // namespace forelink::cli
