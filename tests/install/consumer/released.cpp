// This file names all of the C++ interface of version 0.1. It is compiled and linked, but never run.
// A name may be added here, but none may be removed.

#include <forelink/backtest.h>
#include <forelink/context.h>
#include <forelink/dates.h>
#include <forelink/error.h>
#include <forelink/explain.h>
#include <forelink/fetch.h>
#include <forelink/forecast.h>
#include <forelink/paper_backtest.h>
#include <forelink/papers.h>
#include <forelink/pu.h>
#include <forelink/report.h>
#include <forelink/screen.h>
#include <forelink/shard.h>
#include <forelink/study.h>
#include <forelink/trp.h>

namespace released {

using namespace forelink;

template <typename... Values>
void use(const Values&... /*values*/) {}

// clang-format off
void members(ScoreFile x) { use(x.name, x.path); }
void members(PastGraph x) { use(x.until, x.horizon, x.names, x.ids, x.link_starts, x.link_terms,
    x.link_months, x.paper_starts, x.paper_terms, x.paper_months); }
void members(ScoreFunction x) { use(x.name, x.make); }
void members(BacktestOptions x) { use(x.models, x.until, x.horizon, x.seed, x.trp, x.min_papers, x.max_links,
    x.scores, x.functions, x.export_split, x.cutoffs, x.step); }
void members(Interval x) { use(x.low, x.high); }
void members(BacktestGroup x) { use(x.measure, x.split, x.name, x.size, x.precision, x.interval); }
void members(CalibrationBin x) { use(x.from, x.to, x.pairs, x.expected, x.linked); }
void members(BacktestRow x) { use(x.model, x.precision, x.term_precision, x.average_precision, x.auc,
    x.expected_precision, x.calibration, x.expected_papers, x.rare_term_precision, x.strong_precision, x.lead,
    x.intervals, x.term_interval, x.lead_interval, x.groups); }
void members(BacktestWindow x) { use(x.until, x.horizon, x.terms, x.candidates, x.new_links, x.rows,
    x.papers); }
void members(Backtest x) { use(x.earlier, x.means); }
void members(TrackRecord x) { use(x.until, x.horizon, x.listed, x.came_true, x.base_rate); }
void members(Context x) { use(x.threads, x.memory, x.on_progress, x.on_note, x.on_warning, x.cancelled); }
void members(Span x) { use(x.months); }
void members(ExplainOptions x) { use(x.bridges, x.papers, x.with_rank); }
void members(CitedPaper x) { use(x.year, x.pmid, x.doi, x.url, x.title, x.sentence, x.marks, x.as_therapy,
    x.as_harm); }
void members(Evidence x) { use(x.papers, x.first_year, x.last_year, x.with_qualifiers, x.as_therapy,
    x.as_harm, x.cited); }
void members(TermSummary x) { use(x.name, x.id, x.kinds, x.description, x.papers, x.links, x.papers_by_year);
    }
void members(Bridge x) { use(x.term, x.specificity, x.with_a, x.with_b); }
void members(Driver x) { use(x.name, x.factor); }
void members(Explanation x) { use(x.model, x.hypothesis, x.rank_is_exact, x.candidates, x.rank_for_a,
    x.candidates_for_a, x.a, x.b, x.together, x.all_bridges, x.bridges, x.drivers, x.looks_back); }
void members(TermRecord x) { use(x.papers, x.until, x.horizon, x.terms, x.fewest_papers, x.most_papers,
    x.listed, x.came_true, x.by_model); }
void members(Completion x) { use(x.name, x.id, x.synonym, x.papers); }
void members(SavedPair x) { use(x.term_a, x.term_b, x.note); }
void members(PubmedOptions x) { use(x.base_url, x.api_key, x.email, x.retries); }
void members(FetchOptions x) { use(x.query, x.folder, x.expand, x.neighbors, x.budget, x.pubmed); }
void members(FetchedQuery x) { use(x.query, x.matches, x.wanted, x.already_there, x.fetched, x.missing); }
void members(MeshOptions x) { use(x.base_url, x.folder, x.retries); }
void members(TrainOptions x) { use(x.model, x.until, x.horizon, x.seed, x.trp, x.min_papers, x.max_links); }
void members(ModelInfo x) { use(x.name, x.until, x.horizon, x.seed, x.papers, x.terms, x.links, x.examples,
    x.min_papers, x.trp, x.max_links, x.expected_papers); }
void members(ModelChoice x) { use(x.model, x.as_of, x.min_papers); }
void members(NewTerm x) { use(x.name, x.description); }
void members(PredictOptions x) { use(x.term, x.group, x.with_subtypes, x.candidates, x.types, x.top, x.rank,
    x.keep, x.sort, x.new_terms, x.shortlist, x.prune); }
void members(TermPair x) { use(x.a, x.b); }
void members(Hypothesis x) { use(x.rank, x.term_a, x.term_b, x.id_a, x.id_b, x.probability, x.surprise,
    x.bridges, x.note, x.linked_in, x.came_true, x.pubmed_papers); }
void members(Omission x) { use(x.filter, x.count, x.examples); }
void members(Forecast x) { use(x.model, x.hypotheses, x.left_out, x.looks_back); }
void members(PaperBacktestOptions x) { use(x.node_embeddings, x.incremental, x.stability, x.map,
    x.embeddings); }
void members(PaperMetrics x) { use(x.pairs, x.positives, x.f1_s, x.f1_m, x.f1_p, x.lrap, x.auc); }
void members(PaperRow x) { use(x.model, x.until, x.groups, x.new_term_auc, x.prior, x.labeled_share,
    x.learning_rate, x.epoch); }
void members(MappedPair x) { use(x.term_a, x.term_b, x.linked, x.predicted, x.x, x.y); }
void members(PaperBacktest x) { use(x.until, x.horizon, x.known_terms, x.new_terms, x.rows, x.incremental,
    x.stability, x.map); }
void members(ReadOptions x) { use(x.id_column, x.year_column, x.title_column, x.abstract_column,
    x.terms_columns, x.term_separator, x.strict, x.needs_dates); }
void members(IngestOptions x) { use(x.inputs, x.vocabularies, x.extra_terms, x.stop_lists, x.terms_from,
    x.max_terms, x.read, x.shard); }
void members(IngestSummary x) { use(x.files, x.files_skipped, x.vocabulary_entries, x.records, x.added,
    x.updated, x.unchanged, x.deleted, x.broken, x.left_out); }
void members(TermMention x) { use(x.term, x.in_title, x.start, x.end, x.text); }
void members(PaperRecord x) { use(x.id, x.pmid, x.doi, x.year, x.month, x.title, x.abstract, x.terms,
    x.term_ids, x.mentions, x.left_out); }
void members(PuData x) { use(x.columns, x.values, x.starts, x.indices, x.labels); }
void members(PuOptions x) { use(x.estimator, x.share, x.classifier, x.cost, x.seed); }
void members(PuModel x) { use(x.weights, x.bias, x.ceiling, x.share); }
void members(ForecastReport x) { use(x.forecast, x.explanations, x.track_record); }
void members(ScreenOptions x) { use(x.positives, x.unlabeled, x.negatives, x.decisions, x.read, x.estimator,
    x.all_estimators, x.classifier, x.folds, x.em_rounds, x.many_labels, x.label_column, x.labels_per_paper,
    x.recall, x.confidence, x.seed); }
void members(ScreenedPaper x) { use(x.paper, x.label, x.label_rank, x.probability, x.expected_recall,
    x.words); }
void members(ScoreBin x) { use(x.score, x.papers, x.labeled_share, x.plain_model, x.labeling_model); }
void members(LabelSummary x) { use(x.name, x.positives, x.remaining, x.remaining_low, x.remaining_high,
    x.positive_share, x.estimates, x.estimators_disagree, x.auc, x.label_frequency, x.plain_label_frequency,
    x.calibration); }
void members(StoppingTest x) { use(x.screened, x.included, x.recall, x.confidence, x.p_value, x.may_stop); }
void members(Screening x) { use(x.estimator, x.pile, x.undecided, x.negatives, x.left_out, x.labels, x.rows,
    x.stopping); }
void members(Shard x) { use(x.number, x.count); }
void members(ScoredShard x) { use(x.name, x.bytes); }
void members(StudyInfo x) { use(x.format_version, x.terms_from, x.max_terms, x.papers, x.papers_without_terms,
    x.papers_over_max_terms, x.records_merged, x.records_left_out, x.terms, x.linked_terms, x.links,
    x.vocabulary_entries, x.is_tagged, x.everyday_mentions, x.papers_by_year, x.last_month, x.years_estimated,
    x.models); }
void members(Embeddings x) { use(x.columns, x.values); }
void members(ExampleFiles x) { use(x.papers, x.vocabulary); }
void members(BuildInfo x) { use(x.version, x.study_format_version, x.compiler, x.simd, x.threads, x.devices,
    x.models, x.formats); }
void members(TrpOptions x) { use(x.risk, x.prior, x.aggregator, x.sample_neighbors, x.window, x.windows,
    x.epochs, x.batch, x.learning_rate, x.elbo_weight, x.validate, x.rate_grid); }
void members(TrpInfo x) { use(x.options, x.prior, x.labeled_share, x.windows, x.epochs, x.learning_rate); }
// clang-format on

void constants() {
  use(kBacktestDepths, kRareTermPapers, kStrongLinkPapers, kMonthsPerYear, kFilterNames, kPairGroups,
      kDefaultMaxTerms);
  use(Rank::kUseful, Rank::kLikely);
  use(Filter::kCheckTags, Filter::kGeneric, Filter::kHubs, Filter::kSynonyms, Filter::kAncestors,
      Filter::kSiblings, Filter::kClasses, Filter::kRepeats);
  use(Sort::kProbability, Sort::kSurprise);
  use(NodeEmbedding::kLsi, NodeEmbedding::kNode2vec, NodeEmbedding::kDynAe, NodeEmbedding::kGraphSage);
  use(TermsFrom::kGiven, TermsFrom::kText, TermsFrom::kBoth);
  use(PuMethod::kRescaled, PuMethod::kReweighted, PuMethod::kScar, PuMethod::kSarEm, PuMethod::kUpu,
      PuMethod::kNnpu);
  use(Classifier::kLogistic, Classifier::kSvm);
  use(Risk::kUpu, Risk::kNnpu, Risk::kPn);
  use(Aggregator::kMean, Aggregator::kMaxPool);
}

void base_classes(PredictOptions predict, ExplainOptions explain, PaperBacktestOptions paper, Backtest test) {
  use<ModelChoice, ModelChoice, BacktestOptions, BacktestWindow>(predict, explain, paper, test);
  use<Error, Error, Error, Error, Error>(UsageError(""), ShortHistory(""), Untrained(""), Diverged(""),
                                         Cancelled());
  use<std::runtime_error>(Error(""));
}

void functions(const Context& context, Month month, Span span, const PairScores& scores, const PuData& data) {
  context.note("");
  context.warn("");
  scores({}, {}, {});
  use(month_of(2000), month_of(2000, 6), year_of(month), ends_year(month), current_year(), span.unit(),
      span.units(), span == span, TrpOptions() == TrpOptions(), Backtest().windows());
  use(parse_cutoff(""), parse_span(""), parse_memory(""), parse_filters(""), parse_shard(""));
  use(format_cutoff(month), format_span(span), describe_span(span), describe_window(month, span));
  use(name_of(TermsFrom::kBoth), risk_name(Risk::kUpu), options_of(ModelInfo()), pubmed_search("", ""));
  use(read_pairs(""), read_names(""), write_example(""), build_info());
  read_papers(context, IngestOptions(), [](const PaperRecord&) {});
  use(fetch_papers(context, FetchOptions()), fetch_mesh(context, MeshOptions()), cached_mesh());
  use(screen(context, ScreenOptions()), share_estimators());
  use(fit_pu(context, data, PuMethod::kUpu), fit_pu(context, data, PuMethod::kUpu, PuOptions()));
  use(estimate_positive_share(context, data), estimate_positive_share(context, data, PuOptions()));
}

void studies(Study& study, const Forecaster& loaded, const PredictOptions& query, const TermPair& pair) {
  use(Study::open(""), Study::open_or_create(""), Study::temporary());
  use(Study::open("", Context()), Study::open_or_create("", Context()), Study::temporary(Context()));
  study = Study(Study::temporary());
  use(study.ingest(IngestOptions()), study.merge({""}), study.info(), study.revision());
  use(study.train(), study.train(TrainOptions()), study.load(), study.load(ModelChoice(), {NewTerm()}));
  use(study.predict(), study.predict(query), study.predict(loaded, query));
  use(study.predict_pairs({pair}), study.predict_pairs({pair}, "trp", {NewTerm()}),
      study.predict_pairs(loaded, {pair}));
  use(study.predict(loaded, query, std::vector{study.score_shard(loaded, query, Shard())}));
  use(study.explain(pair), study.explain(pair, ExplainOptions()),
      study.explain(loaded, pair, ExplainOptions()));
  use(study.term_record(loaded, query, true), study.track_record(), study.track_record(query));
  study.check_pubmed(loaded, {});
  study.check_pubmed(loaded, {}, PubmedOptions());
  study.save(SavedPair());
  use(study.shortlist(), study.remove(pair), study.backtest(), study.backtest(BacktestOptions()));
  use(study.backtest_paper(), study.backtest_paper(PaperBacktestOptions()));
  use(complete(loaded, ""), complete(loaded, "", 5), kinds_of(loaded), model_of(loaded), terms_of(loaded));
  use(embeddings_of(loaded), embeddings_of(loaded, "text"), gather_report(study, loaded, Forecast(), {""}));
}

void reports(const ModelInfo& model, const Backtest& backtest) {
  use(html_report(ForecastReport()), html_report(backtest), html_report(PaperBacktest()),
      html_report(Screening()), graphml(Explanation()));
  use(describe_ingest(IngestSummary(), StudyInfo()), describe_incomplete_year(StudyInfo()));
  use(describe_model(model), describe_novelty(model), describe_forecast(model),
      describe_omission(Omission()));
  use(describe_hindsight(Forecast()), describe_outcome(Hypothesis()), describe_track_record(TrackRecord()));
  use(describe_term_record(TermRecord()), describe_no_record(ShortHistory("")), describe_pair(Explanation()));
  use(describe_evidence(Evidence()), describe_paper(CitedPaper()), describe_driver(Driver()));
  use(describe_backtest(backtest), describe_backtest(PaperBacktest()),
      describe_verdict(BacktestRow(), &backtest), describe_screening(Screening()));
}

}  // namespace released
