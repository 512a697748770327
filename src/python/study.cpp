#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "compute/device.h"
#include "forelink/report.h"
#include "options/wording.h"
#include "output/follow_rows.h"
#include "output/results.h"
#include "output/survey_rows.h"
#include "python/bindings.h"
#include "python/caller.h"
#include "python/keywords.h"
#include "report/change_pages.h"

// Results cross as the JSON that the command line prints, so the two cannot drift apart.

namespace forelink::python {
namespace {

namespace nb = nanobind;
namespace fs = std::filesystem;

/// The files of the digest and the feed, and the name that their titles use.
using Pages = std::tuple<ChangePages::Path, ChangePages::Path, fs::path>;

/// A frame needs its columns even if it has no rows.
Fields with_columns(const Forecast& forecast, bool with_notes = false) {
  return forecast_fields(forecast, as_keyword, with_notes)
      .update(
          {{"columns", hypothesis_fields({}, forecast, with_notes, has_pubmed_counts(forecast)).names()}});
}

Mark mark_named(const std::string& name) {
  return *read_arguments(Front::kPython, kMark, {{"as", {name}}}).mark;
}

/// `make` takes the graph's fields, and returns a function from two buffers of terms to an array of scores.
/// What it returns is kept in `alive`, so that only a thread with the GIL lets go of it.
ScoreFunction score_function(std::string name, nb::handle make, nb::handle alive) {
  return {
      std::move(name), [make, alive](const PastGraph& graph) -> PairScores {
        const nb::gil_scoped_acquire held;
        const nb::object score = make(
            format_cutoff(graph.until), format_span(graph.horizon), graph.names, graph.ids,
            nb::make_tuple(copy_of(graph.link_starts), copy_of(graph.link_terms), copy_of(graph.link_months)),
            nb::make_tuple(copy_of(graph.paper_starts), copy_of(graph.paper_terms),
                           copy_of(graph.paper_months)));
        alive.attr("append")(score);
        return [score = nb::handle(score)](auto a, auto b, std::span<float> scores) {
          const nb::gil_scoped_acquire again;
          const auto answer = nb::cast<nb::ndarray<const float, nb::c_contig, nb::device::cpu>>(
              score(copy_of(a), copy_of(b)));
          std::copy_n(answer.data(), std::min(answer.size(), scores.size()), scores.begin());
        };
      }};
}

Study open_study(Caller& caller, const std::optional<fs::path>& path, bool create, const Keywords& given) {
  return caller.run([&, context = caller.reporting(given.of(kInfo).context)] {
    require_device(context);
    if (!path) return Study::temporary(context);
    return (create ? Study::open_or_create : Study::open)(*path, context);
  });
}

/// Python's `Study` lets one thread in at a time, and gives it a new listener for each call.
struct Session : Caller, Study {
  Session(nb::handle listener, const std::optional<fs::path>& path, bool create, const Keywords& given)
      : Caller(listener), Study(open_study(*this, path, create, given)) {}

  /// Returns the model that the keywords choose. It is kept for the next query, until the study changes.
  const Forecaster& model_for(const Keywords& given, const std::vector<std::string>& named = {}) {
    const Arguments asked = given.of(kPredict);
    ModelChoice choice = choice_of(asked.predict);
    choice.named.insert(choice.named.end(), named.begin(), named.end());
    const std::tuple key(revision(), settle(choice), describe_values(kPredict, kNewTerms, asked));
    if (std::exchange(loaded_key, key) != key) loaded.reset();
    if (!loaded) loaded = load(std::get<1>(key), asked.predict.new_terms);
    return *loaded;
  }

  std::shared_ptr<const Forecaster> loaded;
  std::tuple<std::uint64_t, ModelChoice, std::string> loaded_key;
};

/// Makes a method that runs without the GIL. Rows and fields cross as JSON, and other results as they are.
template <typename Result, typename Own, typename... Given>
auto method(Result (*work)(Own&, Given...)) {
  return [work](Session& session, Given... given) {
    return session.run([&] {
      if constexpr (std::is_class_v<Result> && std::is_convertible_v<Result, Json>) {
        return compact(work(session, given...));
      } else {
        return work(session, given...);
      }
    });
  };
}

nb::bytes score_shard(Session& study, const Keywords& given, const std::string& shard) {
  const ScoredShard scored = study.run([&] {
    const Forecaster& model = study.model_for(given);
    return study.score_shard(model, given.of(kPredict).predict, parse_shard(shard));
  });
  return nb::bytes(scored.bytes.data(), scored.bytes.size());
}

nb::tuple embeddings(Session& study, const Keywords& given, const std::string& kind) {
  const Forecaster& model = *study.run([&] { return &study.model_for(given); });
  const auto [columns, values] = embeddings_of(model, kind);
  return nb::make_tuple(copy_of<float>(values), model_of(model).terms, columns);
}

std::string predict_from(Session& session, const Keywords& given, const std::vector<nb::bytes>& parts) {
  if (parts.empty()) throw UsageError("there are no shards to merge.");
  std::vector<ScoredShard> shards;
  for (const nb::bytes& part : parts)
    shards.push_back({"item " + std::to_string(shards.size()), {part.c_str(), part.size()}});
  return session.run([&] {
    return compact(
        with_columns(session.predict(session.model_for(given), given.of(kPredict).predict, shards)));
  });
}

Fields predict_pairs(Session& study, const Keywords& given,
                     const std::vector<std::pair<std::string, std::string>>& names) {
  std::vector<TermPair> pairs;
  std::vector<std::string> terms;
  for (const auto& [a, b] : names) {
    pairs.push_back({a, b});
    terms.insert(terms.end(), {a, b});
  }
  const Arguments asked = given.of(kPredict);
  const Forecaster& model = study.model_for(given, terms);
  Forecast forecast = study.predict_pairs(model, pairs, asked.predict.background);
  if (asked.checks_pubmed) study.check_pubmed(model, forecast.hypotheses);
  return with_columns(forecast, true);
}

/// A forecast within a field comes with its own track record.
Fields record_of_field(const Study& study, const PredictOptions& query) {
  if (query.within.empty() || !query.new_terms.empty()) return {};
  try {
    return {{"track_record", describe_track_record(study.track_record(query))}};
  } catch (const ShortHistory& cause) {
    return {{"track_record", describe_no_record(cause, as_keyword)}};
  }
}

std::string backtest(Session& session, const Keywords& given, const nb::dict& functions,
                     const std::vector<std::pair<std::string, fs::path>>& files) {
  Arguments arguments = given.of(kBacktest);
  PaperBacktestOptions& options = arguments.backtest;
  for (const auto& [name, path] : files) options.scores.push_back({name, path});
  const nb::list alive;
  for (const auto [name, make] : functions)
    options.functions.push_back(score_function(nb::cast<std::string>(name), make, alive));
  return session.run([&] {
    return compact(arguments.paper_protocol ? paper_backtest_rows(session.backtest_paper(options))
                                            : backtest_rows(session.backtest(options)));
  });
}

Json update(Session& study, const Keywords& given, const Pages& wanted) {
  study.loaded.reset();
  UpdateOptions options = given.of(kUpdate).update;
  auto pages = std::make_from_tuple<ChangePages>(wanted);
  options.before_commit = [&](const Update& so_far) {
    if (so_far.changes) pages.write(*so_far.changes);
  };
  const Update done = study.update(options);
  pages.commit();
  Json fields = changes_fields(done.changes.value_or(Changes()), as_keyword);
  // Without changes, there are only the columns.
  if (!done.changes) fields = {{"changes", fields["changes"]}, {"columns", fields["columns"]}};
  fields["update"] = update_fields(done);
  return fields;
}

Fields changes(Session& study, const Keywords& given, const Pages& wanted) {
  const Forecaster& model = study.model_for(given);
  auto pages = std::make_from_tuple<ChangePages>(wanted);
  const Changes found = study.changes(model, given.of(kChanges).update.changes);
  pages.write(found);
  pages.commit();
  return changes_fields(found, as_keyword);
}

void bind_queries(nb::class_<Session>& session) {
  const auto def = [&](const char* name, auto work) { session.def(name, method(+work)); };
  def("train", [](Session& study, const Keywords& given) {
    study.loaded.reset();
    return model_fields(study.train(given.of(kTrain).train));
  });
  def("predict", [](Session& study, const Keywords& given) {
    const PredictOptions query = given.of(kPredict).predict;
    return with_columns(study.predict(study.model_for(given), query)).update(record_of_field(study, query));
  });
  def("predict_pairs", predict_pairs);
  def("update", update);
  def("changes", changes);
  def("explain", [](Session& study, const Keywords& given, const std::string& a, const std::string& b) {
    const Forecaster& model = study.model_for(given, {a, b});
    const Arguments asked = given.of(kExplain);
    Explanation explanation = study.explain(model, {a, b}, asked.explain);
    if (asked.checks_pubmed) study.check_pubmed(model, std::span(&explanation.hypothesis, 1));
    return explanation_fields(explanation, as_keyword);
  });
  def("profile", [](Session& study, const Keywords& given) {
    const Profile profile = study.profile(study.model_for(given), given.of(kTerm).predict);
    return profile_fields(profile, as_keyword).update({{"leads", with_columns(profile.leads)}});
  });
  def("trends", [](Study& study, const Keywords& given) {
    return trends_fields(study.trends(given.of(kTrends).trends));
  });
  def("terms", [](Session& study, const Keywords& given) {
    return rows_of(terms_of(study.model_for(given)), term_fields);
  });
  def("map", [](Session& study, const Keywords& given) {
    const PredictOptions query = given.of(kMap).predict;
    const Forecaster& model = study.model_for(given);
    Fields fields{{"points", rows_of(study.map(model, query.within), map_point_fields)}};
    if (!query.within.empty()) fields.update({{"field", field_fields(field_of(model, query.within))}});
    return fields.update(record_of_field(study, query));
  });
  session.def("score_shard", score_shard).def("predict_from", predict_from);
  session.def("embeddings", embeddings).def("backtest", backtest);
}

void bind_contents(nb::class_<Session>& session) {
  using Text = const std::string&;
  const auto def = [&](const char* name, auto work) { session.def(name, method(+work)); };
  def("ingest", [](Study& study, const Keywords& given) {
    return ingest_fields(study.ingest(given.of(kIngest).ingest));
  });
  def("merge",
      [](Study& study, const std::vector<fs::path>& parts) { return ingest_fields(study.merge(parts)); });
  def("fetch_pubmed", [](Study& study, Text base_url, int retries) {
    PubmedOptions options;
    std::tie(options.base_url, options.retries) = std::tie(base_url, retries);
    return update_fields(study.fetch_pubmed(options));
  });
  def("set_background", [](Study& study, const fs::path& background) { study.set_background(background); });
  def("set_abstracts",
      [](Study& study, const std::vector<fs::path>& sources) { study.set_abstracts(sources); });
  def("info", [](Study& study) { return study_fields(study.info()); });
  def("concepts", [](Study& study, const Keywords& given) {
    return rows_of(study.concepts(given.of(kConcepts).concepts), concept_fields);
  });
  def("merge_terms", [](Study& study, const std::vector<std::string>& names) {
    return decision_fields(study.merge_terms(names));
  });
  def("split_term", [](Study& study, Text spelling) { return decision_fields(study.split_term(spelling)); });
  def("term_decisions", [](Study& study) { return rows_of(study.term_decisions(), decision_fields); });
  def("undo_term_decision", [](Study& study, std::int64_t number) { study.undo_term_decision(number); });
  def("queries", [](Study& study) { return rows_of(study.queries(), query_fields); });
  def("unfollow", [](Study& study, Text query) { study.unfollow(query); });
  def("marks", [](Study& study) { return rows_of(study.marks(), mark_fields, false); });
  def("mark", [](Study& study, Text a, Text b, Text name, Text note, Text relation) {
    study.mark({a, b, mark_named(name), note, relation});
  });
  // An empty name stands for any mark.
  def("unmark", [](Study& study, Text a, Text b, Text name, Text relation) {
    return study.unmark({a, b}, name.empty() ? std::nullopt : std::optional(mark_named(name)), nullptr,
                        relation);
  });
}

}  // namespace

void bind_study(nb::module_& module) {
  nb::class_<Keywords>(module, "Keywords").def(nb::init_implicit<nb::dict>());
  nb::class_<Session> session(module, "Session");
  session.def(nb::init<nb::handle, const std::optional<fs::path>&, bool, const Keywords&>(), nb::arg(),
              nb::arg().none(), nb::arg(), nb::arg());
  session.def("report_to", [](Session& own, nb::handle listener) { own.report_to(listener); });
  bind_contents(session);
  bind_queries(session);
}

}  // namespace forelink::python
