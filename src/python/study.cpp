#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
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

struct Loaded {
  std::shared_ptr<const Forecaster> forecaster;
};

/// A frame needs its columns even if it has no rows.
Fields with_columns(const Forecast& forecast, bool with_notes = false) {
  return forecast_fields(forecast, as_keyword, with_notes)
      .update({{"columns", hypothesis_fields({}, forecast, with_notes, false).names()}});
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

/// Python's `Study` lets one thread in at a time. Each method's first argument is the call's listener.
struct Session {
  Session(nb::handle listener, const std::optional<fs::path>& path, bool create, const Keywords& given)
      : study(caller.run(listener, [&, context = caller.reporting(given.of(kInfo).context)] {
          require_device(context);
          if (!path) return Study::temporary(context);
          return (create ? Study::open_or_create : Study::open)(*path, context);
        })) {}

  Caller caller;
  Study study;
};

/// Makes a method that runs without the GIL. Rows and fields cross as JSON, and other results as they are.
template <typename Result, typename... Given>
auto method(Result (*work)(Study&, Given...)) {
  return [work](Session& session, nb::handle listener, Given... given) {
    return session.caller.run(listener, [&] {
      if constexpr (std::is_class_v<Result> && std::is_convertible_v<Result, Json>) {
        return compact(work(session.study, given...));
      } else {
        return work(session.study, given...);
      }
    });
  };
}

nb::bytes score_shard(Session& session, nb::handle listener, const Loaded& model, const Keywords& given,
                      const std::string& shard) {
  const ScoredShard scored = session.caller.run(listener, [&] {
    return session.study.score_shard(*model.forecaster, given.of(kPredict).predict, parse_shard(shard));
  });
  return nb::bytes(scored.bytes.data(), scored.bytes.size());
}

std::string predict_from(Session& session, nb::handle listener, const Loaded& model, const Keywords& given,
                         const std::vector<nb::bytes>& parts) {
  if (parts.empty()) throw UsageError("there are no shards to merge.");
  std::vector<ScoredShard> shards;
  for (const nb::bytes& part : parts)
    shards.push_back({"item " + std::to_string(shards.size()), {part.c_str(), part.size()}});
  return session.caller.run(listener, [&] {
    return compact(
        with_columns(session.study.predict(*model.forecaster, given.of(kPredict).predict, shards)));
  });
}

Fields predict_pairs(Study& study, const Loaded& model,
                     const std::vector<std::pair<std::string, std::string>>& names, const Keywords& given) {
  std::vector<TermPair> pairs;
  for (const auto& [a, b] : names) pairs.push_back({a, b});
  return with_columns(study.predict_pairs(*model.forecaster, pairs, given.of(kPredict).predict.background),
                      true);
}

std::string backtest(Session& session, nb::handle listener, const Keywords& given, const nb::dict& functions,
                     const std::vector<std::pair<std::string, fs::path>>& files) {
  Arguments arguments = given.of(kBacktest);
  PaperBacktestOptions& options = arguments.backtest;
  for (const auto& [name, path] : files) options.scores.push_back({name, path});
  const nb::list alive;
  for (const auto [name, make] : functions)
    options.functions.push_back(score_function(nb::cast<std::string>(name), make, alive));
  return session.caller.run(listener, [&] {
    return compact(arguments.paper_protocol ? paper_backtest_rows(session.study.backtest_paper(options))
                                            : backtest_rows(session.study.backtest(options)));
  });
}

Json update(Study& study, const Keywords& given, const ChangePages::Path& digest,
            const ChangePages::Path& feed, const fs::path& name) {
  UpdateOptions options = given.of(kUpdate).update;
  ChangePages pages(digest, feed, name.string());
  options.before_commit = [&](const Update& so_far) {
    if (so_far.changes) pages.write(*so_far.changes);
  };
  const Update done = study.update(options);
  pages.commit();
  Json fields = changes_fields(done.changes.value_or(Changes()));
  // Without changes, there are only the columns.
  if (!done.changes) fields = {{"changes", fields["changes"]}, {"columns", fields["columns"]}};
  fields["update"] = update_fields(done);
  return fields;
}

Fields changes(Study& study, const Loaded& model, const Keywords& given, const ChangePages::Path& digest,
               const ChangePages::Path& feed, const fs::path& name) {
  ChangePages pages(digest, feed, name.string());
  const Changes found = study.changes(*model.forecaster, given.of(kChanges).update.changes);
  pages.write(found);
  pages.commit();
  return changes_fields(found);
}

void bind_queries(nb::class_<Session>& session) {
  const auto def = [&](const char* name, auto work) { session.def(name, method(+work)); };
  def("train",
      [](Study& study, const Keywords& given) { return model_fields(study.train(given.of(kTrain).train)); });
  def("load", [](Study& study, const Keywords& given) {
    const PredictOptions query = given.of(kPredict).predict;
    return Loaded{study.load(query, query.new_terms)};
  });
  def("predict", [](Study& study, const Loaded& model, const Keywords& given) {
    return with_columns(study.predict(*model.forecaster, given.of(kPredict).predict));
  });
  def("predict_pairs", predict_pairs);
  def("explain", [](Study& study, const Loaded& model, const std::string& a, const std::string& b,
                    const Keywords& given) {
    return explanation_fields(study.explain(*model.forecaster, {a, b}, given.of(kExplain).explain),
                              as_keyword);
  });
  def("profile", [](Study& study, const Loaded& model, const Keywords& given) {
    const Profile profile = study.profile(*model.forecaster, given.of(kTerm).predict);
    return profile_fields(profile, as_keyword).update({{"leads", with_columns(profile.leads)}});
  });
  def("trends", [](Study& study, const Keywords& given) {
    return trends_fields(study.trends(given.of(kTrends).trends));
  });
  def("map", [](Study& study, const Loaded& model) {
    return rows_of(study.map(*model.forecaster), map_point_fields);
  });
  session.def("score_shard", score_shard).def("predict_from", predict_from).def("backtest", backtest);
  const auto optional = nb::arg().none();
  session.def("update", method(update), nb::arg(), nb::arg(), optional, optional, nb::arg());
  session.def("changes", method(changes), nb::arg(), nb::arg(), nb::arg(), optional, optional, nb::arg());
}

void bind_contents(nb::class_<Session>& session) {
  using Text = const std::string&;
  const auto def = [&](const char* name, auto work) { session.def(name, method(+work)); };
  def("ingest", [](Study& study, const Keywords& given) {
    return ingest_fields(study.ingest(given.of(kIngest).ingest));
  });
  def("merge",
      [](Study& study, const std::vector<fs::path>& parts) { return ingest_fields(study.merge(parts)); });
  def("info", [](Study& study) { return study_fields(study.info()); });
  def("revision", [](Study& study) { return study.revision(); });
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
  nb::class_<Loaded>(module, "Loaded")
      .def(
          "terms",
          [](const Loaded& model) { return compact(rows_of(terms_of(*model.forecaster), term_fields)); },
          nb::call_guard<nb::gil_scoped_release>())
      .def("embeddings", [](const Loaded& model, const std::string& kind) {
        const auto [columns, values] = embeddings_of(*model.forecaster, kind);
        return nb::make_tuple(copy_of<float>(values), model_of(*model.forecaster).terms, columns);
      });
  nb::class_<Session> session(module, "Session");
  session.def(nb::init<nb::handle, const std::optional<fs::path>&, bool, const Keywords&>(), nb::arg(),
              nb::arg().none(), nb::arg(), nb::arg());
  bind_contents(session);
  bind_queries(session);
}

}  // namespace forelink::python
