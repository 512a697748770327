// The one table of options. It drives the command line with its help and completions, Python's keywords, the
// server's parameters, a stored model's settings, and the hashes of checkpoints and shards. An option's
// default is that of its member. CONTRIBUTING.md walks through adding a row.

#include "options/table.h"

#include "base/message.h"
#include "options/values.h"

/// Names a member of `Arguments`, with its type.
#define AT(member) (+[](Arguments& arguments) -> auto& { return arguments.member; })

namespace forelink {
namespace {

constexpr std::array<CommandInfo, 22> kCommandTable{{
    {kDiscover, "discover", "Read papers, train and forecast, in one step"},
    {kIngest, "ingest", "Add papers and vocabularies to a study"},
    {kMerge, "merge", "Add other studies, or the shards of an ingest, to a study"},
    {kConcepts, "concepts", "Show which spellings are one term, or merge and split terms"},
    {kTrain, "train", "Learn how the study's links have grown"},
    {kPredict, "predict", "Rank the pairs that are not linked yet"},
    {kExplain, "explain", "Show the evidence for a pair"},
    {kTerm, "term", "Show a term's papers, partners, similar terms and best leads"},
    {kTrends, "trends", "Forecast which terms will gain the most share of the papers"},
    {kMap, "map", "Lay out the terms in a plane, with related terms close together"},
    {kMark, "mark", "Shortlist or dismiss a pair, mark it as known, or list your marks"},
    {kUpdate, "update", "Add or fetch new papers, train again, and show what changed"},
    {kChanges, "changes", "Show which leads came true, are new, rose or dropped"},
    {kServe, "serve", "Explore a study in a web page on this computer"},
    {kBacktest, "backtest", "Forecast a past window, and count what came true"},
    {kScreen, "screen", "Rank a pile of papers by their likeness to relevant ones"},
    {kFindings, "findings", "Read what papers found about pairs of terms"},
    {kFetch, "fetch", "Download the papers of a PubMed query, all of PubMed, trials, or MeSH"},
    {kInfo, "info", "Show a study's contents, or without one this build"},
    {kPapers, "papers", "Show what would be read from files, as JSON Lines"},
    {kExample, "example", "Write the bundled papers on human genes to a folder"},
    {kCompletion, "completion", "Print a script that lets a shell complete commands and flags"},
}};

constexpr unsigned kReads = kDiscover | kIngest | kPapers | kUpdate;
constexpr unsigned kTrains = kDiscover | kTrain | kBacktest;
constexpr unsigned kForecasts = kDiscover | kPredict;
constexpr unsigned kCompares = kUpdate | kChanges;
constexpr unsigned kRuns = ~unsigned{kExample | kCompletion};
constexpr unsigned kWrites = kRuns & ~unsigned{kServe};
constexpr int kMostThreads = 512;

// clang-format off
std::vector<Section> make_table() {
  using namespace value;
  constexpr auto kIn = Value::Role::kInputFile;
  constexpr auto kOut = Value::Role::kOutputFile;
  constexpr auto kPlain = Value::Role::kPlain;
  const std::vector<std::string> models{"walk", "trp"};
  const auto between_0_and_1 = [](double x) { return x > 0 && x < 1; };
  const auto study = [](OptionTraits traits) {
    return Option{"study", text(AT(study), "FILE"), "The study: one file of papers, terms and models", traits};
  };
  const auto inputs = [=](bool is_required) {
    return Option{"input", path(AT(ingest.inputs), kIn),
                  "An export of papers, a table of statements or an edge list, zipped, gzipped or plain; a folder of them; or - for standard input",
                  {.is_positional = true, .is_required = is_required, .takes_many = true}};
  };
  const auto format = [](const std::string& ris, const std::string& graphml) {
    return Option{"format", choice(AT(format), {"table", "tsv", "csv", "json", ris, graphml}),
                  "How to write the result (default table, or what the ending of <out> says)"};
  };
  const auto shortlist = [](std::string_view excludes) {
    return Option{"shortlist", whole(AT(predict.shortlist), 1, INT64_MAX), "Score only so many pairs, chosen by an untrained walk",
                  {.excludes = excludes, .most_on_server = 1'000'000}};
  };
  const auto within = [](auto member) {
    return Option{"within", text(member, "TERM"), "Keep to the field of this topic: the terms that go with it far more than with papers at large"};
  };
  const Option background{"background", path(AT(predict.background), kIn, "STUDY"),
                          "Leave out the pairs that this wider study links. The study remembers it, until you give none"};
  constexpr OptionTraits kRequired{.is_positional = true, .is_required = true};

  return {
    {"", kIngest | kMerge | kConcepts | kTrain | kPredict | kExplain | kServe | kBacktest | kCompares | kMark | kTerm | kTrends | kMap,
     kCommandLineOnly, {study(kRequired)}},
    {"", kInfo, kCommandLineOnly, {study({.is_positional = true})}},
    {"Options", kDiscover, kCommandLineOnly, {study({})}},
    {"", kDiscover | kPapers | kFindings, kCommandLineOnly, {inputs(true)}},
    {"", kIngest | kUpdate, kReading, {inputs(false)}},
    {"", kMerge, kCommandLineOnly, {
      {"part", path(AT(parts), kIn), "A study to add", {.is_positional = true, .is_required = true, .takes_many = true}}}},
    {"", kExplain, kCommandLineOnly, {
      {"term_a", text(AT(pair.a), "TERM"), "A name, synonym or id", kRequired},
      {"term_b", text(AT(pair.b), "TERM"), "The other term", kRequired}}},
    {"", kTerm, kQuery, {{"term", text(AT(predict.term), "TERM"), "A name, synonym or id", kRequired}}},
    {"", kMark, kCommandLineOnly, {
      {"term_a", text(AT(pair.a), "TERM"), "A name, synonym or id (default: list the marks)", {.is_positional = true}},
      {"term_b", text(AT(pair.b), "TERM"), "The other term", {.is_positional = true}}}},
    {"", kExample, kCommandLineOnly, {
      {"folder", path(AT(example_folder), kPlain, "FOLDER"), "Where the files go", {.is_positional = true}}}},
    {"", kCompletion, kCommandLineOnly, {
      {"shell", word(AT(shell), {"bash", "zsh", "fish"}), "As in: source \\<(forelink completion bash)", kRequired}}},

    {"Concepts", kConcepts, kConceptChoice, {
      {"term", text(AT(concepts.term), "TERM"), "A spelling, synonym or id (default: every term with several spellings)",
       {.is_positional = true}},
      {"until", cutoff(AT(concepts.until)), "Show the terms as they were at this cut-off"}}},
    {"Concepts", kConcepts, kCommandLineOnly, {
      {"merge", text(AT(terms_to_merge), "TERM"), "Make these terms one, under the name of the first",
       {.takes_many = true, .excludes = "term until split undo decisions"}},
      {"split", text(AT(spelling_to_split), "SPELLING"), "Make this spelling a term of its own",
       {.excludes = "term until undo decisions"}},
      {"decisions", toggle(AT(lists_decisions)), "List your merges and splits", {.excludes = "term until"}},
      {"undo", whole(AT(decision_to_undo), 1), "Take back the merge or split with this number", {.excludes = "term until"}}}},

    {"Marks", kMark, kCommandLineOnly, {
      {"as", choice(AT(mark), {kMarkNames.begin(), kMarkNames.end()}),
       "Lists leave out what is dismissed or known, and changes always reports what is shortlisted"},
      {"note", text(AT(note), "TEXT"), "A note on a shortlisted pair", {.needs = "as", .excludes = "undo"}},
      {"relation", text(AT(predict.relation), "NAME"), "Mark the pair only in forecasts of this relation (default: in all)"},
      {"undo", toggle(AT(takes_mark_back)), "Take back the pair's mark, or the one that <as> names"}}},

    {"Updating", kUpdate, kUpdating, {
      {"until", cutoff(AT(update.until)), "The new cut-off (default: the last date with a real volume of papers)"},
      {"query", text(AT(fetch.query), "TEXT"), "Fetch this PubMed query, and follow it from now on"},
      {"expand", toggle(AT(fetch.expand)), "Follow the query's neighboring subjects too", {.needs = "query"}},
      {"budget", whole(AT(fetch.budget), 0), "The most papers on those subjects", {.needs = "expand"}},
      {"no-changes", toggle(AT(update.reports_changes), false), "Only add and train; changes can report later"}}},
    {"Updating", kUpdate, kCommandLineOnly, {
      {"queries", toggle(AT(lists_queries)), "Only list the PubMed queries that the study follows", {.excludes = "input query"}},
      {"unfollow", text(AT(query_to_unfollow), "TEXT"), "Only stop following this query", {.excludes = "input query"}}}},
    {"Changes", kChanges, kComparing, {
      {"since", cutoff(AT(update.changes.since)), "Compare with the forecast from this cut-off (default: the one before the last update)"}}},
    {"Changes", kCompares, kCommandLineOnly, {
      {"report", path(AT(report), kOut), "Also write the changes as a page of HTML", {.alias = "digest"}},
      {"feed", path(AT(feed), kOut), "Also write them as an Atom feed"}}},

    {"Trends", kTrends, kTrending, {
      {"until", cutoff(AT(trends.until)), "The cut-off (default: the model's, or else as for train)"},
      {"horizon", span(AT(trends.horizon)), "How far to look ahead (default: as the model does, or else from the papers)"},
      {"types", with_commas(text(AT(trends.types), ""), "KIND"), "Only these kinds of term, such as drug"},
      within(AT(trends.within)),
      {"top", whole(AT(trends.top), 1, INT64_MAX), "How many rows", {.most_on_server = 10'000}},
      {"rank", choice(AT(trends.rank), {"useful", "likely"}), "useful leaves out check tags and generic terms"}}},
    {"Trends", kTrends, kCommandLineOnly, {
      {"track-record", toggle(AT(shows_trend_record)), "Write the track record in place of the terms"}}},

    {"Findings", kFindings, kCommandLineOnly, {
      {"pairs", path(AT(pairs_file), kIn), "A table with the columns term_a and term_b, and id to ask one paper rather than all",
       {.is_required = true}}}},

    {"Screening", kScreen, kCommandLineOnly, {
      {"positives", path(AT(screen.positives), kIn), "Papers known to be relevant, or svmlight rows",
       {.is_required = true, .takes_many = true}},
      {"unlabeled", path(AT(screen.unlabeled), kIn), "The pile to rank", {.is_required = true, .takes_many = true}},
      {"negatives", path(AT(screen.negatives), kIn), "Papers known to be irrelevant", {.takes_many = true}},
      {"decisions", path(AT(screen.decisions), kIn),
       "A table of key or id, and decision (include or exclude), with a time or in the order of screening", {.takes_many = true}},
      {"serve", toggle(AT(serves_screening)), "Screen in a web page, which adds to the last file of <decisions>",
       {.needs = "decisions", .excludes = "labels label-column out summary report prisma list top format"}},
      {"port", whole(AT(port), 0, UINT16_MAX), "The port on 127.0.0.1; 0 takes any that is free", {.needs = "serve"}},
      {"summary", path(AT(summary), kOut), "Also write the estimates, as JSON"},
      {"report", path(AT(report), kOut), "Also write a page of HTML, with the calibration plot"},
      {"prisma", path(AT(prisma), kOut), "Also write the PRISMA 2020 flow diagram, as SVG"}}},
    {"Screening", kScreen, kScreening, {
      {"list", choice(AT(screen_list), {"undecided", "screened", "included", "excluded", "conflicts", "duplicates"}),
       "Which papers to write"},
      {"top", whole(AT(screen_top), 1, INT64_MAX), "How many rows (default all)"},
      {"reviewer", text(AT(screen.reviewer), "NAME"), "Who is screening; the name goes beside each decision"},
      {"labels", toggle(AT(screen.many_labels)), "Take each term of the positives for a label, and rank each paper's labels"},
      {"label-column", text(AT(screen.label_column), "NAME"), "The same, with the labels in this column or key"},
      {"labels-per-paper", whole(AT(screen.labels_per_paper), 1), "How many of a paper's labels are kept"},
      {"estimator", word(AT(screen.estimator), share_estimators()), "How to estimate the share of positives"},
      {"all-estimators", toggle(AT(screen.all_estimators)), "Report the slow estimators too"},
      {"classifier", choice(AT(screen.classifier), {"logistic", "svm"}), "What ranks the papers"},
      {"folds", whole(AT(screen.folds), 2, 100), "The folds of the cross-validation"},
      {"em", whole(AT(screen.em_rounds), 0, 100), "Rounds of EM, which learns from the pile's likely positives"},
      {"recall", real(AT(screen.recall), "above 0 and at most 1", [](double x) { return x > 0 && x <= 1; }),
       "The recall that the stopping test asks for"},
      {"confidence", real(AT(screen.confidence), "between 0 and 1", between_0_and_1), "The confidence of the stopping test"}}},

    {"Reading", kReads, kReading, {
      {"vocab", path(AT(ingest.vocabularies), kIn),
       "MeSH, OBO, MRCONSO, a table of terms, a list or vectors; mesh for the fetched MeSH, genes for human genes"},
      {"extra-terms", path(AT(ingest.extra_terms), kIn), "Terms of your own, which are always tagged"},
      {"stop-list", path(AT(ingest.stop_lists), kIn), "Terms and phrases to leave out, one on each line"},
      {"terms-from", choice(AT(ingest.terms_from), {"given", "text", "both"}),
       "The records' own terms as spelled, those in title and abstract, or both (default both)"},
      {"max-terms", whole(AT(ingest.max_terms), 2), "A paper with more terms makes no links (default 200)"}}},
    {"Reading", kDiscover | kIngest, kReading, {
      {"lean", toggle(AT(ingest.is_lean)), "Start a study that keeps no abstracts, for many millions of papers. It needs a vocabulary"}}},
    {"Reading", kIngest | kPapers, kReading, {
      {"show-joins", toggle(AT(ingest.shows_joins)), "Show which records count as one paper, and why"}}},
    {"Reading", kReads | kScreen | kFindings, kReading, {
      {"id-column", text(AT(ingest.read.id_column), "NAME"), "The column or key of each paper's id, or none"},
      {"year-column", text(AT(ingest.read.year_column), "NAME"), "The column or key of the year or date"},
      {"title-column", text(AT(ingest.read.title_column), "NAME"), "The column or key of the title"},
      {"abstract-column", text(AT(ingest.read.abstract_column), "NAME"), "The column or key of the abstract"},
      {"terms-column", text(AT(ingest.read.terms_columns), "NAME"), "The column or key of the terms"},
      {"term-separator", character(AT(ingest.read.term_separator)), "What separates the terms in a cell (default | or ;)"},
      {"encoding", text(AT(ingest.read.encoding), "NAME"), "The encoding of the paper files, such as GBK (default: told from the bytes)"},
      {"strict", toggle(AT(ingest.read.strict)), "Stop at a broken record, rather than skip and count it"}}},

    {"Training", kDiscover | kTrain, kTraining, {
      {"model", word(AT(train.model), models), "The model to train"},
      {"until", cutoff(AT(train.until)), "The cut-off, such as 2007 or 2020-06, itself included (default: the last date with a real volume of papers)",
       {.label = "cut-off"}}}},
    {"Training", kBacktest, kTesting, {
      {"model", word(AT(backtest.models), models), "A model to train and test (default walk, or the paper's whole table)"},
      {"until", cutoff(AT(train.until)),
       "The cut-off, such as 2007 or 2020-06, itself included (default: a horizon before that of train)"}}},
    {"Training", kTrains, kTraining, {
      {"horizon", span(AT(train.horizon)), "How far to look ahead, such as 5 (years) or 6m (default: from the papers)", {.label = "horizon"}},
      {"relation", text(AT(train.relation), "NAME"), "Forecast statements of this relation, such as treats, rather than shared papers"},
      {"min-papers", whole(AT(train.min_papers), 1), "How many shared papers make a link"},
      {"max-links", whole(AT(train.max_links), 1, 1'000'000),
       "Walk only each term's N strongest links (default all, unless they are millions)"}}},
    {"Training", kTrain, kCommandLineOnly, {
      {"rising", toggle(AT(predict.rising)), "Store the model that predict <rising> asks, which is that of <min-papers 3>"}}},
    {"The model trp", kTrains, kTraining, {
      {"risk", choice(AT(train.trp.risk), {"upu", "nnpu", "pn"}), "The risk of the paper's recipe",
       {.needs = "recipe paper", .stored_as = "risk"}},
      {"recipe", choice(AT(train.trp.recipe), {"", "forecast", "paper"}),
       "Learn which pairs link next, or train exactly as the paper does", {.stored_as = "recipe"}},
      {"ascent", toggle(AT(train.trp.ascent)), "With nnpu, take Kiryo's ascent step rather than the paper's clamp",
       {.needs = "recipe paper", .stored_as = "ascent"}},
      {"prior", real(AT(train.trp.prior), "between 0 and 1", between_0_and_1),
       "Fix the share of positives, rather than estimate it", {.needs = "recipe paper", .stored_as = "prior"}},
      {"aggregator", choice(AT(train.trp.aggregator), {"mean", "maxpool"}), "How a term's neighbors are combined",
       {.stored_as = "aggregator"}},
      {"neighbors", choice(AT(train.trp.sample_neighbors), {"exact", "sampled"}),
       "Use all neighbors, or sample 10 and 20 of each", {.stored_as = "sample_neighbors"}},
      {"window", span(AT(train.trp.window)), "The length of a window (default: the horizon)", {.stored_as = "window"}},
      {"windows", whole(AT(train.trp.windows), 2, 100), "The most windows", {.stored_as = "windows"}},
      {"epochs", whole(AT(train.trp.epochs), 1, 10'000),
       "Passes over the training pairs (default 2, in the paper's recipe 3, with <validate> at most 10)", {.stored_as = "epochs"}},
      {"batch", whole(AT(train.trp.batch), 16), "The pairs in one step", {.stored_as = "batch"}},
      {"learning-rate", real(AT(train.trp.learning_rate), "above 0", [](double x) { return x > 0; }),
       "Adam's learning rate", {.stored_as = "learning_rate"}},
      {"elbo-weight", real(AT(train.trp.elbo_weight), "of 0 or more", [](double x) { return x >= 0; }),
       "How much the prior's mixture shapes the embeddings", {.needs = "recipe paper", .stored_as = "elbo_weight"}},
      {"validate", toggle(AT(train.trp.validate)), "Stop early, by the last window before the cut-off", {.stored_as = "validate"}},
      {"rate-grid", toggle(AT(train.trp.rate_grid)), "Also choose the learning rate there", {.stored_as = "rate_grid"}}},
     "trp"},

    {"Forecast", kPredict | kExplain | kCompares | kTerm | kMap, kModelChoice, {
      {"model", word(AT(predict.model), models), "The model that answers (default: the one trained last)"},
      {"relation", text(AT(predict.relation), "NAME"), "Ask the model of this relation, such as treats: term_a is the subject"}}},
    {"Forecast", kPredict | kExplain | kChanges | kTerm | kMap, kModelChoice, {
      {"as-of", cutoff(AT(predict.as_of)),
       "Forecast from this past cut-off, with a model trained for it, and mark what came true"},
      {"min-papers", whole(AT(predict.min_papers), 1), "How many shared papers make a link, if not as the model was trained"}}},
    {"Forecast", kForecasts | kExplain | kChanges | kTerm | kMap, kModelChoice, {
      {"rising", toggle(AT(predict.rising)), "Rank the pairs with one or two papers by their chance of reaching three"}}},
    {"Forecast", kForecasts | kExplain | kCompares | kTerm | kMap, kModelChoice, {within(AT(predict.within))}},
    {"Forecast", kIngest | kTrain | kExplain, kCommandLineOnly, {background}},
    {"Forecast", kForecasts | kCompares, kQuery, {
      {"term", text(AT(terms), "TERM"), "Only pairs with this term: a name, synonym or id. Several are asked about as one"},
      {"subtypes", toggle(AT(predict.with_subtypes)), "Ask about all that lies below the term in the tree as well",
       {.needs = "term"}}}},
    {"Forecast", kForecasts | kCompares | kTerm, kQuery, {
      {"candidate", text(AT(predict.candidates), "TERM"), "Only pairs with one of these terms", {.keyword = "candidates"}},
      {"types", with_commas(text(AT(predict.types), ""), "KIND"), "Only these kinds of term, such as drug,disease"},
      {"top", whole(AT(predict.top), 1, INT64_MAX), "How many rows", {.most_on_server = 10'000}},
      {"rank", choice(AT(predict.rank), {"useful", "likely"}),
       "useful leaves out what goes without saying; likely leaves out nothing"},
      {"keep", filters(AT(predict.keep)), "Turn off these filters of <rank useful>"},
      background,
      {"sort", choice(AT(predict.sort), {"probability", "surprise"}),
       "surprise is the probability over what popularity alone predicts"},
      {"prune", toggle(AT(predict.prune)), "Skip unlikely pairs (default beyond four million pairs, or with trp a billion)"}}},
    {"Forecast", kForecasts, kQuery, {shortlist("new-term")}},
    {"Forecast", kCompares | kTerm, kQuery, {shortlist("")}},
    {"Forecast", kForecasts | kExplain, kNewTerms, {
      {"new-term", text(AT(new_terms), "NAME"), "Forecast for a term that has no links, by those of similar terms"},
      {"description", text(AT(descriptions), "TEXT"), "What the new term is; one for each <new-term>"},
      {"like", text(AT(related_terms), "TERM"), "A known term that is related to the new one; with several new terms, one list A|B for each"}}},
    {"Forecast", kForecasts | kCompares, kCommandLineOnly, {
      {"exact", toggle(AT(predict.prune), false), "Score every pair", {.excludes = "prune"}},
      {"candidates", path(AT(candidates_file), kIn), "Only pairs with one of these terms, a name on each line"}}},
    {"Forecast", kForecasts, kCommandLineOnly, {
      {"pairs", path(AT(pairs_file), kIn), "Score the rows of this table, which has the columns term_a and term_b",
       {.excludes = "term types candidate candidates shortlist"}},
      {"report", path(AT(report), kOut), "Also write a page of HTML, with the evidence, to send to a colleague"}}},
    {"Forecast", kDiscover, kCommandLineOnly, {
      {"no-backtest", toggle(AT(discover_backtests), false),
       "Skip the closing sentence on how such forecasts fared, which takes half the time"}}},
    {"Forecast", kPredict, kCommandLineOnly, {
      {"backtest", toggle(AT(predict_backtests)), "Train a model on the window before, for the track record of this query"}}},
    {"Evidence", kExplain, kExplaining, {
      {"bridges", whole(AT(explain.bridges), 0, 10'000), "How many bridges to show", {.most_on_server = 100}},
      {"papers", whole(AT(explain.papers), 0, 10'000), "How many papers to cite for each side of a bridge",
       {.most_on_server = 100}}}},

    {"Evidence", kIngest | kExplain | kPredict, kCommandLineOnly, {
      {"abstracts", path(AT(abstracts), kIn, "STUDY|FOLDER"),
       "Let a lean study quote the abstracts of this study or fetched folder. It remembers them, until you give none"}}},
    {"Testing", kBacktest, kTesting, {
      {"protocol", choice(AT(paper_protocol), {"strict", "paper"}),
       "strict ranks every unlinked pair of known terms; paper samples pairs, with new terms"},
      within(AT(backtest.within)),
      {"cutoffs", whole(AT(backtest.cutoffs), 1, 1000), "Test at so many cut-offs, of which <until> is the last"},
      {"step", span(AT(backtest.step)), "The time between the cut-offs (default: the horizon)"},
      {"export-split", path(AT(backtest.export_split), kPlain, "FOLDER"),
       "Write the graphs, features, pairs and labels, for other programs"}}},
    {"Testing", kBacktest, kCommandLineOnly, {
      {"scores", score_files(AT(backtest.scores)), "Add a row for another program's scores"},
      {"groups", toggle(AT(shows_groups)), "Split the precision by popularity and by kind of term"},
      {"report", path(AT(report), kOut), "Also write a page of HTML, with charts"}}},
    {"The paper protocol", kBacktest, kTesting, {
      {"node-embedding", with_commas(choice(AT(backtest.node_embeddings), {"lsi", "node2vec", "dynae", "graphsage"}), "NAME"),
       "What the PU baselines read"},
      {"incremental", toggle(AT(backtest.incremental)), "Repeat the test on up to three earlier windows"},
      {"stability", toggle(AT(backtest.stability)), "Test trp's risks at four learning rates after each epoch"},
      {"embeddings", path(AT(backtest.embeddings), kOut), "Write trp's embedding of each test pair, as TSV"}}},

    {"Shards", kIngest, kReading, {
      {"shard", shard(AT(shard)), "Read only this part of the files, into a study of its own, for merge"}}},
    {"Shards", kPredict, kCommandLineOnly, {
      {"shard", shard(AT(shard)), "Score only this part of the pairs, into <out>, for <from-shards>", {.excludes = "pairs"}},
      {"from-shards", path(AT(parts), kIn), "What all the shards wrote, for the same query",
       {.takes_many = true, .excludes = "shard pairs"}}}},

    {"Fetching", kFetch, kCommandLineOnly, {
      {"query", text(AT(fetch.query), "TEXT"), "As in PubMed's search box", {.is_positional = true}},
      {"out", path(AT(fetch.folder), kPlain, "FOLDER"), "Where the papers go; what it has is not fetched again"},
      {"expand", toggle(AT(fetch.expand)), "Also fetch papers on the topic's most specific neighbor terms"},
      {"neighbors", whole(AT(fetch.neighbors), 1, 1000), "How many go on the list, when it is first written", {.needs = "expand"}},
      {"budget", whole(AT(fetch.budget), 0), "The most papers on the neighbors; 0 only writes the list", {.needs = "expand"}},
      {"trials", text(AT(trials_query), "TEXT"), "Fetch the trials of this query from ClinicalTrials.gov instead",
       {.excludes = "query expand mesh"}},
      {"pubmed", toggle(AT(fetches_pubmed)), "Fetch all of PubMed instead, into a lean study. It goes on where it stopped",
       {.needs = "study", .excludes = "query expand mesh trials out"}},
      study({.needs = "pubmed"}),
      {"mesh", toggle(AT(fetches_mesh)), "Fetch the current MeSH instead, for <vocab mesh>", {.excludes = "query expand"}}}},
    {"PubMed", kForecasts | kExplain | kCompares | kTerm, kChecking, {
      {"check-pubmed", toggle(AT(checks_pubmed)), "Ask PubMed how many papers had both terms by the cut-off, even about your own terms"}}},
    {"PubMed", kDiscover | kUpdate | kServe, kChecking, {
      {"offline", toggle(AT(is_offline)), "Do not ask PubMed about the rows of a fetched topic"}}},
    {"PubMed", kForecasts | kCompares | kTerm | kServe, kChecking, {
      {"max-requests", whole(AT(predict.check.most_requests), 1), "The most requests that a fetched topic's list may take"}}},
    {"PubMed", kForecasts | kExplain | kFetch | kCompares | kTerm | kServe, kCommandLineOnly, {
      {"base-url", text(AT(fetch.pubmed.base_url), "URL"), "The service's address (default: the public one)"},
      {"email", text(AT(fetch.pubmed.email), "ADDRESS"),
       "Where NCBI can reach you (default: NCBI_EMAIL). An API key is read from NCBI_API_KEY"},
      {"retries", whole(AT(fetch.pubmed.retries), 0, 20), "How often a failed request is tried again"}}},

    {"Options", kServe, kCommandLineOnly, {
      {"port", whole(AT(port), 0, UINT16_MAX), "The port on 127.0.0.1; 0 takes any that is free"},
      background,
      {"max-upload", whole(AT(max_upload_mebibytes), 1, 1'000'000), "The largest upload, in MiB"}}},

    {"General", kWrites & ~unsigned{kScreen | kExplain}, kCommandLineOnly, {format("", "")}},
    {"General", kScreen, kCommandLineOnly, {format("ris", "")}},
    {"General", kExplain, kCommandLineOnly, {format("", "graphml")}},
    {"General", kWrites & ~unsigned{kFetch}, kCommandLineOnly, {
      {"out", path(AT(out), kOut), "Write the result here rather than to standard output"}}},
    {"General", kWrites, kTraining, {
      {"seed", whole(AT(train.seed), 0, INT64_MAX), "The seed for training and for breaking ties"}}},
    {"General", kRuns, kRunning, {
      {"threads", whole(AT(context.threads), 1, kMostThreads), "How many threads (default: every core); results do not depend on it"},
      {"memory", memory(AT(context.memory)), "The most to use, such as 8G; training scales down to it"},
      {"device", choice(AT(context.device), {"cpu", "cuda"}), "Where models train and score"}}},
    {"General", kRuns, kCommandLineOnly, {
      {"quiet", toggle(AT(quiet)), "No progress or notes; warnings and errors remain", {.alias = "q"}}}},
  };
}
// clang-format on

}  // namespace

std::span<const CommandInfo> command_table() {
  return kCommandTable;
}

const std::vector<Section>& option_table() {
  static const std::vector<Section> kTable = make_table();
  return kTable;
}

std::vector<TableRow> rows_for(unsigned commands, unsigned scopes) {
  std::vector<TableRow> rows;
  for (const Section& section : option_table()) {
    if ((section.commands & commands) == 0 || (section.scope & scopes) == 0) continue;
    for (const Option& option : section.options) rows.push_back({section, option});
  }
  return rows;
}

std::string help_for(const Option& option, Wording wording) {
  const Value& value = option.value;
  std::string help = message(fmt::runtime(option.help)).text(wording);
  const bool has_commas = value.placeholder.ends_with(']');
  if (has_commas && !value.choices.empty()) help += ": " + join(value.choices, ", ");
  Arguments defaults;
  const auto texts = value.write(defaults);
  // A default outside the range stands for "unset".
  if (value.count != Value::Count::kSwitch && !join(texts, "").empty() &&
      value.read(defaults, texts) == nullptr)
    help += " (default " + join(texts, ",") + ")";
  const bool repeats = value.count == Value::Count::kRepeated && !has_commas && !option.traits.is_positional;
  return repeats ? help + "; may be repeated" : help;
}

}  // namespace forelink
