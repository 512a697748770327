#include "cli/commands.h"

#include <fmt/format.h>

#include <fstream>
#include <iostream>
#include <iterator>
#include <utility>

#include "base/memory.h"
#include "base/safe_file.h"
#include "base/text.h"
#include "cli/completion.h"
#include "cli/terminal.h"
#include "compute/device.h"
#include "forelink/report.h"
#include "output/follow_rows.h"
#include "output/screen_rows.h"
#include "output/survey_rows.h"
#include "output/tables.h"
#include "report/change_pages.h"
#include "report/prisma.h"
#include "server/server.h"

namespace forelink::cli {
namespace {

void announce(const std::string& address) {
  std::cout << "Open " << address << " in your browser. Ctrl-C stops it.\n" << std::flush;
}

/// The model lasts until the process ends, since freeing its terms would take a fifth of a query's time.
const Forecaster& load(const Study& study, const ModelChoice& choice,
                       const std::vector<NewTerm>& new_terms = {}) {
  static auto& kept = *new std::shared_ptr<const Forecaster>();
  return *(kept = study.load(choice, new_terms));
}

class Runner {
 public:
  /// Outputs are opened and --pairs is read first, so that a mistake in one costs no training.
  Runner(Command command, const Arguments& arguments)
      : command_(command),
        arguments_(&arguments),
        format_(arguments.format.value_or(Format::kTable)),
        terminal_(arguments.quiet),
        context_(terminal_.reporting(arguments.context)),
        query_(arguments.predict) {
    require_device(context_);
    limit_process_memory(context_);
    if (arguments.out) file_.emplace(*arguments.out);
    if (arguments.report && command != kUpdate && command != kChanges) report_.emplace(*arguments.report);
    if (arguments.summary) summary_.emplace(*arguments.summary);
    if (arguments.prisma) prisma_.emplace(*arguments.prisma);
    if (query_.background) check_background(*query_.background, arguments.study.value_or(""));
    if (arguments.pairs_file && command != kFindings) pairs_ = read_pairs(*arguments.pairs_file);
    if (arguments.candidates_file) {
      if (!query_.candidates) query_.candidates.emplace();
      std::ranges::copy(read_names(*arguments.candidates_file), std::back_inserter(*query_.candidates));
    }
  }

  void run() {
    dispatch();
    finish();
  }

 private:
  void dispatch() {
    switch (command_) {
      case kDiscover:
        return discover();
      case kIngest:
      case kMerge:
        return ingest();
      case kConcepts:
        return concepts();
      case kTrain:
        return train();
      case kPredict:
        return arguments_->shard ? score_shard(*arguments_->shard)
                                 : predict(open(), arguments_->predict_backtests || arguments_->report);
      case kExplain:
        return explain();
      case kTerm:
        return term();
      case kTrends:
        return trends();
      case kMap:
        return map();
      case kMark:
        return mark();
      case kUpdate:
        return update();
      case kChanges:
        return changes();
      case kServe:
        return server::serve(context_,
                             {arguments_->study.value_or(""), arguments_->port,
                              arguments_->max_upload_mebibytes, query_.background, query_.check},
                             announce);
      case kBacktest:
        return arguments_->paper_protocol
                   ? show_with_report(write_paper_backtest, open().backtest_paper(arguments_->backtest))
                   : show_with_report(arguments_->shows_groups ? write_backtest_groups : write_backtest,
                                      open().backtest(arguments_->backtest));
      case kInfo:
        return arguments_->study ? show(write_study, open().info())
                                 : show(write_fields, build_fields(build_info()));
      case kScreen:
        return screen();
      case kFindings:
        return findings();
      case kFetch:
        return fetch();
      case kPapers:
        return papers();
      case kExample:
        return example();
      case kCompletion:
        out() << completion_script(arguments_->shell);
    }
  }

  [[nodiscard]] Study open() const {
    Study study = Study::open(arguments_->study.value_or(""), context_);
    if (!arguments_->abstracts.empty()) study.set_abstracts(arguments_->abstracts);
    return study;
  }

  /// A vast study's model must know the terms that the query names.
  [[nodiscard]] ModelChoice model_choice() const {
    ModelChoice choice = choice_of(query_);
    for (const auto& [a, b] : pairs_.value_or(std::vector<TermPair>()))
      choice.named.insert(choice.named.end(), {a, b});
    if (command_ == kExplain)
      choice.named.insert(choice.named.end(), {arguments_->pair.a, arguments_->pair.b});
    return choice;
  }

  std::ostream& out() {
    terminal_.clear();
    return file_ ? file_->stream() : std::cout;
  }

  template <typename Write, typename... Results>
  void show(Write write, const Results&... results) {
    write(out(), format_, results...);
    out().flush();
  }

  template <typename Write, typename Result>
  void show_with_report(Write write, const Result& result) {
    show(write, result);
    report(result);
  }

  template <typename Result>
  void report(const Result& result) {
    if (report_) report_->commit(html_report(result));
  }

  void finish() {
    if (file_) file_->commit();
    file_.reset();
    if (!std::cout.flush()) throw Error("cannot write to standard output. Check that the disk has room.");
  }

  /// Whether prose can go beside the result without spoiling it for a program.
  [[nodiscard]] bool prose_in_result() const { return format_ == Format::kTable && !arguments_->out; }

  void ingest() {
    Study study = Study::open_or_create(arguments_->study.value_or(""), context_);
    const IngestSummary summary =
        command_ == kMerge ? study.merge(arguments_->parts) : study.ingest(arguments_->ingest);
    if (query_.background) study.set_background(*query_.background);
    if (!arguments_->abstracts.empty()) study.set_abstracts(arguments_->abstracts);
    if (const auto& shard = arguments_->shard) {
      // What the study holds means little before the merge.
      if (format_ != Format::kTable) return show(write_fields, ingest_fields(summary));
      out() << fmt::format("Shard {}/{}: read {} from {}, and skipped {}.\n", shard->number, shard->count,
                           counted(summary.records, "record"), counted(summary.files, "file"),
                           counted(summary.broken, "broken record"));
      return;
    }
    const StudyInfo info = study.quick_info();
    show(write_ingest, summary, info);
    if (const auto warning = describe_incomplete_year(info)) context_.warn(*warning);
  }

  void train() {
    Study study = open();
    show(write_model, study.train(arguments_->train));
    if (query_.background) study.set_background(*query_.background);
  }

  void concepts() {
    Study study = open();
    const Arguments& given = *arguments_;
    if (given.decision_to_undo) study.undo_term_decision(*given.decision_to_undo);
    if (given.decision_to_undo || given.lists_decisions)
      return show(write_all, rows_of(study.term_decisions(), decision_fields));
    if (given.terms_to_merge.empty() && !given.spelling_to_split)
      return show(write_all, rows_of(study.concepts(given.concepts), concept_fields));
    const TermDecision decision = given.spelling_to_split ? study.split_term(*given.spelling_to_split)
                                                          : study.merge_terms(given.terms_to_merge);
    show(write_all, rows_of(std::vector{decision}, decision_fields));
    terminal_.note(
        fmt::format("The next query trains its model again. --undo {} takes this back.", decision.number));
  }

  /// Beside the result if that is for people, and otherwise on standard error.
  void remark(const std::string& line, bool even_if_quiet = false) {
    if (prose_in_result()) {
      out() << printable(line) << '\n' << std::flush;
    } else {
      even_if_quiet ? terminal_.say(line) : terminal_.note(line);
    }
  }

  void head(const Forecast& forecast) {
    if (forecast.hypotheses.empty()) return;
    remark(describe_heading(forecast));
    if (prose_in_result()) out() << '\n';
  }

  void describe(const Forecast& forecast) {
    if (prose_in_result()) out() << '\n';
    for (const Omission& each : forecast.left_out)
      terminal_.note(fmt::format("Left out {}; --keep {} shows them.", describe_omission(each),
                                 kFilterNames[static_cast<std::size_t>(each.filter)]));
    if (forecast.field) remark(describe_field(*forecast.field));
    for (const auto& line : describe_forecast(forecast.model)) remark(line);
    for (const auto& line : describe_new_terms(forecast)) remark(line);
    if (forecast.likely_record) remark(describe_likely_record(*forecast.likely_record));
    if (prose_in_result() && !forecast.hypotheses.empty()) {
      const Hypothesis& first = forecast.hypotheses[0];
      remark(fmt::format("Search PubMed for the first: {} (--format csv has each row's link)",
                         pubmed_search(first.term_a, first.term_b)));
    }
    if (const auto hindsight = describe_hindsight(forecast)) remark(*hindsight);
  }

  /// Without `trains`, only what can be told at once.
  std::vector<std::string> track_record(const Study& study, const Forecaster& forecaster, bool trains) {
    std::vector<std::string> lines;
    try {
      if (query_.term && has_term_record(forecaster))
        lines.push_back(describe_term_record(study.term_record(forecaster, query_, trains)));
      if (!lines.empty() && !trains && command_ == kPredict) lines.back() += " --backtest asks the model.";
      if (trains) lines.push_back(describe_track_record(study.track_record(query_)));
    } catch (const ShortHistory& cause) {
      terminal_.say(describe_no_record(cause));
    }
    return lines;
  }

  void score_shard(Shard shard) {
    const Study study = open();
    out() << study.score_shard(load(study, model_choice(), query_.new_terms), query_, shard).bytes;
  }

  [[nodiscard]] Forecast forecast_by(const Study& study, const Forecaster& forecaster) const {
    if (pairs_) return study.predict_pairs(forecaster, *pairs_, query_.background);
    if (arguments_->parts.empty()) return study.predict(forecaster, query_);
    std::vector<ScoredShard> shards;
    for (const auto& path : arguments_->parts) {
      std::ifstream file(path, std::ios::binary);
      if (!file || std::filesystem::is_directory(path))
        throw Error(fmt::format("cannot read {}. Name the files that predict --shard wrote.", path.string()));
      shards.push_back({path.string(), {std::istreambuf_iterator<char>(file), {}}});
    }
    return study.predict(forecaster, query_, shards);
  }

  void example() {
    const auto [papers, vocabulary] = write_example(arguments_->example_folder);
    out() << fmt::format("Next: forelink discover {} --vocab {}\n", papers.string(), vocabulary.string());
  }

  void predict(const Study& study, bool backtests) {
    const Forecaster& forecaster = load(study, model_choice(), query_.new_terms);
    Forecast forecast = forecast_by(study, forecaster);
    if (pairs_ && arguments_->checks_pubmed)
      study.check_pubmed(forecaster, forecast.hypotheses, arguments_->fetch.pubmed);
    head(forecast);
    show(write_forecast, forecast, pairs_.has_value());
    describe(forecast);
    finish();
    if (arguments_->quiet && !prose_in_result() && !backtests && !report_) return;
    const bool trains = backtests || (command_ == kPredict && !query_.within.empty() && !pairs_);
    const auto record = track_record(study, forecaster, trains && !forecast.new_term_record);
    for (const auto& line : record) remark(line, backtests);
    if (report_) report(gather_report(study, forecaster, std::move(forecast), record));
  }

  void explain() {
    Study study = open();
    if (query_.background) study.set_background(*query_.background);
    const Forecaster& forecaster = load(study, model_choice(), arguments_->explain.new_terms);
    Explanation explanation = study.explain(forecaster, arguments_->pair, arguments_->explain);
    if (arguments_->checks_pubmed)
      study.check_pubmed(forecaster, std::span(&explanation.hypothesis, 1), arguments_->fetch.pubmed);
    show(write_explanation, explanation);
  }

  void term() {
    const Study study = open();
    show(write_profile, study.profile(load(study, model_choice()), query_));
  }

  void trends() {
    const Trends trends = open().trends(arguments_->trends);
    show(arguments_->shows_trend_record ? write_trend_record : write_trends, trends);
    out() << (prose_in_result() ? "\n" : "") << std::flush;
    for (const auto& line : describe_trends(trends)) remark(line);
  }

  void map() {
    const Study study = open();
    const Forecaster& forecaster = load(study, model_choice());
    show(write_all, rows_of(study.map(forecaster, query_.within), map_point_fields));
    if (query_.within.empty() || arguments_->quiet) return;
    remark(describe_field(field_of(forecaster, query_.within)));
    for (const auto& line : track_record(study, forecaster, true)) remark(line);
  }

  void mark() {
    Study study = open();
    const Arguments& given = *arguments_;
    if (given.takes_mark_back && !study.unmark(given.pair, given.mark, nullptr, query_.relation))
      throw Error(fmt::format("{} ~ {} has no such mark. 'forelink mark STUDY' lists them.", given.pair.a,
                              given.pair.b));
    if (given.mark && !given.takes_mark_back)
      study.mark({given.pair.a, given.pair.b, *given.mark, given.note, query_.relation});
    show(write_all, rows_of(study.marks(), mark_fields, false));
  }

  [[nodiscard]] ChangeOptions change_query() const { return {query_, arguments_->update.changes.since}; }

  [[nodiscard]] ChangePages change_pages() const {
    return {arguments_->report, arguments_->feed,
            std::filesystem::path(arguments_->study.value_or("")).filename().string()};
  }

  void summarize(const Changes& changes) {
    if (prose_in_result() && !changes.rows.empty()) out() << '\n';
    std::cout.flush();
    for (const auto& line : describe_changes(changes)) remark(line);
  }

  void changes() {
    ChangePages pages = change_pages();
    const Changes changes = open().changes(change_query());
    head(changes.forecast);
    show(write_changes, changes);
    summarize(changes);
    pages.write(changes);
    pages.commit();
  }

  void update() {
    Study study = open();
    if (arguments_->query_to_unfollow) study.unfollow(*arguments_->query_to_unfollow);
    if (arguments_->query_to_unfollow || arguments_->lists_queries)
      return show(write_all, rows_of(study.queries(), query_fields));
    UpdateOptions options = arguments_->update;
    options.changes = change_query();
    ChangePages pages = change_pages();
    // Standard output waits for the commit, since whoever reads it may be slow, or may leave.
    options.before_commit = [&](const Update& done) {
      if (done.changes) {
        pages.write(*done.changes);
      } else if (pages.are_wanted() && study.has_been_updated()) {
        // An update that was killed at its very end may not have written them.
        pages.write(study.changes(options.changes));
      }
      if (!file_) return;
      show(write_changes, done.changes.value_or(Changes()));
      file_->finish();
    };
    const Update update = study.update(options);
    pages.commit();
    for (const auto& line : describe_update(update)) terminal_.note(line);
    if (update.changes) head(update.changes->forecast);
    if (!file_) show(write_changes, update.changes.value_or(Changes()));
    if (update.changes) summarize(*update.changes);
  }

  void discover() {
    Study study =
        arguments_->study ? Study::open_or_create(*arguments_->study, context_) : Study::temporary(context_);
    IngestOptions options = arguments_->ingest;
    options.trains_next = true;
    const IngestSummary summary = study.ingest(options);
    if (!arguments_->quiet) {
      for (const auto& line : describe_ingest(summary, study.info())) terminal_.note(line);
    }
    terminal_.note(describe_model(study.train(arguments_->train)));
    if (!arguments_->study)
      terminal_.note("Add --study FILE to keep the model for quick queries with forelink predict.");
    if (prose_in_result()) terminal_.note("");
    predict(study, arguments_->discover_backtests);
  }

  void screen() {
    if (arguments_->serves_screening) {
      return server::serve_review(context_, arguments_->screen, arguments_->port,
                                  [&](const std::string& address) {
                                    terminal_.clear();
                                    announce(address);
                                  });
    }
    const Screening screening = forelink::screen(context_, arguments_->screen);
    ScreenListing(screening, arguments_->screen_list, arguments_->screen_top).write(out(), format_);
    report(screening);
    if (prisma_) prisma_->commit(prisma_diagram(screening.prisma));
    if (summary_) {
      write_fields(summary_->stream(), Format::kJson, screening_fields(screening));
      summary_->commit();
    }
    out().flush();
    for (const auto& line : describe_screening(screening)) terminal_.note(line);
  }

  void findings() {
    const auto questions = read_questions(arguments_->pairs_file.value_or(""));
    show(write_findings,
         forelink::findings(context_, arguments_->ingest.inputs, questions, arguments_->ingest.read));
  }

  void fetch() {
    const FetchOptions& options = arguments_->fetch;
    if (arguments_->fetches_pubmed) {
      Study study = Study::open_or_create(arguments_->study.value_or(""), context_);
      const Update update = study.fetch_pubmed(options.pubmed);
      show(write_ingest, update.ingest, study.info());
      for (const ModelInfo& model : update.models) terminal_.note(describe_model(model));
      terminal_.note(fmt::format("Next: forelink predict {} --within TERM", arguments_->study.value_or("")));
      return;
    }
    if (arguments_->fetches_mesh) {
      const auto path =
          fetch_mesh(context_, {options.pubmed.base_url, options.folder, options.pubmed.retries});
      show(write_fields, Json{{"vocabulary", path.string()}});
      terminal_.note("Use it with --vocab " + (options.folder.empty() ? "mesh" : path.string()));
      return;
    }
    if (const auto& query = arguments_->trials_query) {
      const auto fetched =
          fetch_trials(context_, {*query, options.folder, options.pubmed.base_url, options.pubmed.retries});
      show(write_all, rows_of(std::vector{fetched}, fetch_fields));
      terminal_.note(
          fmt::format("Next: forelink discover {} --relation tested_for", options.folder.string()));
      return;
    }
    show(write_all, rows_of(fetch_papers(context_, options), fetch_fields));
    if (!options.expand)
      terminal_.note(
          "Every term in these papers is already linked to their topic. For leads on the topic itself, add "
          "--expand.");
    terminal_.note("Next: forelink discover " + options.folder.string());
  }

  void papers() {
    const Format format = format_ == Format::kTable ? Format::kJson : format_;
    bool is_first = true;
    read_papers(context_, arguments_->ingest, [&](const PaperRecord& paper) {
      write_paper(out(), format, paper, std::exchange(is_first, false));
    });
  }

  Command command_;
  const Arguments* arguments_;
  Format format_;
  Terminal terminal_;
  Context context_;
  PredictOptions query_;
  std::optional<SafeFile> file_;
  std::optional<SafeFile> report_;
  std::optional<SafeFile> summary_;
  std::optional<SafeFile> prisma_;
  std::optional<std::vector<TermPair>> pairs_;
};

}  // namespace

void run(const Call& call) {
  const std::size_t memory = call.arguments.context.memory;
  const auto out_of_memory = [&] {
    return Error(
        fmt::format("this job needs more than --memory {}. Allow more, or use fewer --threads, a smaller "
                    "--top or fewer papers.",
                    format_memory(memory)));
  };
  try {
    Runner(call.command, call.arguments).run();
  } catch (const std::bad_alloc&) {
    if (memory == 0) throw;
    throw out_of_memory();
  } catch (const std::system_error& error) {
    // A thread had no room for its stack.
    if (memory == 0 || error.code() != std::errc::resource_unavailable_try_again) throw;
    throw out_of_memory();
  }
}

}  // namespace forelink::cli
