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
#include "output/concept_rows.h"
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

Json forecast_fields(const Forecast& forecast, bool with_notes) {
  Json fields{{"columns", keys_of(hypothesis_fields({}, forecast, with_notes))},
              {"rows", Json::array()},
              {"model", model_fields(forecast.model)},
              {"meaning", describe_forecast(forecast.model)},
              {"left_out", Json::array()}};
  for (const Hypothesis& each : forecast.hypotheses)
    fields["rows"].push_back(hypothesis_fields(each, forecast, with_notes));
  for (const Omission& each : forecast.left_out) fields["left_out"].push_back(describe_omission(each));
  if (forecast.likely_record) fields["likely_as"] = describe_likely_record(*forecast.likely_record);
  if (!forecast.placements.empty()) fields["new_terms"] = describe_new_terms(forecast);
  return fields;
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
class Session {
 public:
  using Listener = nb::handle;

  Session(Listener listener, const std::optional<fs::path>& path, bool create, const nb::dict& keywords)
      : study_(
            caller_.run(listener, [&, context = caller_.reporting(read_keywords(kInfo, keywords).context)] {
              require_device(context);
              if (!path) return Study::temporary(context);
              return (create ? Study::open_or_create : Study::open)(*path, context);
            })) {}

  std::string ingest(Listener listener, const nb::dict& keywords) {
    return answer(listener, [&, options = read_keywords(kIngest, keywords).ingest] {
      return ingest_fields(study_.ingest(options));
    });
  }

  std::string merge(Listener listener, const std::vector<fs::path>& parts) {
    return answer(listener, [&] { return ingest_fields(study_.merge(parts)); });
  }

  std::string info(Listener listener) {
    return answer(listener, [&] { return study_fields(study_.info()); });
  }

  std::string concepts(Listener listener, const nb::dict& keywords) {
    return answer(listener, [&, options = read_keywords(kConcepts, keywords).concepts] {
      return concept_rows(study_.concepts(options));
    });
  }

  std::string merge_terms(Listener listener, const std::vector<std::string>& names) {
    return answer(listener, [&] { return decision_fields(study_.merge_terms(names)); });
  }

  std::string split_term(Listener listener, const std::string& spelling) {
    return answer(listener, [&] { return decision_fields(study_.split_term(spelling)); });
  }

  std::string term_decisions(Listener listener) {
    return answer(listener, [&] { return decision_rows(study_.term_decisions()); });
  }

  void undo_term_decision(Listener listener, std::int64_t number) {
    caller_.run(listener, [&] { study_.undo_term_decision(number); });
  }

  std::uint64_t revision(Listener listener) {
    return caller_.run(listener, [&] { return study_.revision(); });
  }

  std::string train(Listener listener, const nb::dict& keywords) {
    return answer(listener, [&, options = read_keywords(kTrain, keywords).train] {
      return model_fields(study_.train(options));
    });
  }

  Loaded load(Listener listener, const nb::dict& keywords) {
    return caller_.run(listener, [&, query = read_keywords(kPredict, keywords).predict] {
      return Loaded{study_.load(query, query.new_terms)};
    });
  }

  std::string predict(Listener listener, const Loaded& model, const nb::dict& keywords) {
    return answer(listener, [&, options = read_keywords(kPredict, keywords).predict] {
      return forecast_fields(study_.predict(*model.forecaster, options), false);
    });
  }

  std::string predict_pairs(Listener listener, const Loaded& model,
                            const std::vector<std::pair<std::string, std::string>>& names,
                            const nb::dict& keywords) {
    std::vector<TermPair> pairs;
    for (const auto& [a, b] : names) pairs.push_back({a, b});
    return answer(listener, [&, background = read_keywords(kPredict, keywords).predict.background] {
      return forecast_fields(study_.predict_pairs(*model.forecaster, pairs, background), true);
    });
  }

  nb::bytes score_shard(Listener listener, const Loaded& model, const nb::dict& keywords,
                        const std::string& shard) {
    const ScoredShard scored =
        caller_.run(listener, [&, options = read_keywords(kPredict, keywords).predict] {
          return study_.score_shard(*model.forecaster, options, parse_shard(shard));
        });
    return nb::bytes(scored.bytes.data(), scored.bytes.size());
  }

  std::string predict_from(Listener listener, const Loaded& model, const nb::dict& keywords,
                           const std::vector<nb::bytes>& parts) {
    std::vector<ScoredShard> shards;
    for (const nb::bytes& part : parts)
      shards.push_back({"item " + std::to_string(shards.size()), {part.c_str(), part.size()}});
    return answer(listener, [&, options = read_keywords(kPredict, keywords).predict] {
      return forecast_fields(study_.predict(*model.forecaster, options, shards), false);
    });
  }

  std::string explain(Listener listener, const Loaded& model, const std::string& a, const std::string& b,
                      const nb::dict& keywords) {
    return answer(listener, [&, options = read_keywords(kExplain, keywords).explain] {
      return explanation_fields(study_.explain(*model.forecaster, {a, b}, options), as_keyword);
    });
  }

  std::string backtest(Listener listener, const nb::dict& keywords, const nb::dict& functions,
                       const std::vector<std::pair<std::string, fs::path>>& files) {
    Arguments arguments = read_keywords(kBacktest, keywords);
    PaperBacktestOptions& options = arguments.backtest;
    for (const auto& [name, path] : files) options.scores.push_back({name, path});
    const nb::list alive;
    for (const auto [name, make] : functions)
      options.functions.push_back(score_function(nb::cast<std::string>(name), make, alive));
    return answer(listener, [&] {
      return arguments.paper_protocol ? paper_backtest_rows(study_.backtest_paper(options))
                                      : backtest_rows(study_.backtest(options));
    });
  }

  std::string update(Listener listener, const nb::dict& keywords, const ChangePages::Path& digest,
                     const ChangePages::Path& feed, const fs::path& name) {
    return answer(listener, [&, given = read_keywords(kUpdate, keywords).update] {
      ChangePages pages(digest, feed, name.string());
      UpdateOptions options = given;
      options.before_commit = [&](const Update& done) {
        if (done.changes) pages.write(*done.changes);
      };
      const Update update = study_.update(options);
      pages.commit();
      // Without changes, there are only the columns.
      Json fields = update.changes
                        ? changes_fields(*update.changes)
                        : Json{{"changes", Json::array()}, {"columns", changes_fields({})["columns"]}};
      fields["update"] = update_fields(update);
      return fields;
    });
  }

  std::string changes(Listener listener, const Loaded& model, const nb::dict& keywords,
                      const ChangePages::Path& digest, const ChangePages::Path& feed, const fs::path& name) {
    return answer(listener, [&, options = read_keywords(kChanges, keywords).update.changes] {
      ChangePages pages(digest, feed, name.string());
      const Changes found = study_.changes(*model.forecaster, options);
      pages.write(found);
      pages.commit();
      return changes_fields(found);
    });
  }

  std::string queries(Listener listener) {
    return answer(listener, [&] { return query_rows(study_.queries()); });
  }

  void unfollow(Listener listener, const std::string& query) {
    caller_.run(listener, [&] { study_.unfollow(query); });
  }

  std::string marks(Listener listener) {
    return answer(listener, [&] { return mark_rows(study_.marks()); });
  }

  void mark(Listener listener, const std::string& a, const std::string& b, const std::string& name,
            const std::string& note, const std::string& relation) {
    caller_.run(listener, [&] { study_.mark({a, b, mark_named(name), note, relation}); });
  }

  /// An empty name stands for any mark.
  bool unmark(Listener listener, const std::string& a, const std::string& b, const std::string& name,
              const std::string& relation) {
    return caller_.run(listener, [&] {
      return study_.unmark({a, b}, name.empty() ? std::nullopt : std::optional(mark_named(name)), nullptr,
                           relation);
    });
  }

  std::string profile(Listener listener, const Loaded& model, const nb::dict& keywords) {
    return answer(listener, [&, options = read_keywords(kTerm, keywords).predict] {
      const Profile profile = study_.profile(*model.forecaster, options);
      Json fields = profile_fields(profile, as_keyword);
      fields["leads"] = forecast_fields(profile.leads, false);
      return fields;
    });
  }

  std::string trends(Listener listener, const nb::dict& keywords) {
    return answer(listener, [&, options = read_keywords(kTrends, keywords).trends] {
      return trends_fields(study_.trends(options));
    });
  }

  std::string map(Listener listener, const Loaded& model) {
    return answer(listener, [&] { return map_rows(study_.map(*model.forecaster)); });
  }

 private:
  template <typename Work>
  std::string answer(Listener listener, Work work) {
    return caller_.run(listener, [&] { return compact(work()); });
  }

  Caller caller_;
  Study study_;
};

}  // namespace

void bind_study(nb::module_& module) {
  nb::class_<Loaded>(module, "Loaded")
      .def(
          "terms",
          [](const Loaded& model) {
            Json rows = Json::array();
            for (const TermSummary& term : terms_of(*model.forecaster)) rows.push_back(term_fields(term));
            return compact(rows);
          },
          nb::call_guard<nb::gil_scoped_release>())
      .def("embeddings", [](const Loaded& model, const std::string& kind) {
        const auto [columns, values] = embeddings_of(*model.forecaster, kind);
        return nb::make_tuple(copy_of<float>(values), model_of(*model.forecaster).terms, columns);
      });
  nb::class_<Session>(module, "Session")
      .def(nb::init<nb::handle, const std::optional<fs::path>&, bool, const nb::dict&>(), nb::arg(),
           nb::arg().none(), nb::arg(), nb::arg())
      .def("ingest", &Session::ingest)
      .def("merge", &Session::merge)
      .def("info", &Session::info)
      .def("concepts", &Session::concepts)
      .def("merge_terms", &Session::merge_terms)
      .def("split_term", &Session::split_term)
      .def("term_decisions", &Session::term_decisions)
      .def("undo_term_decision", &Session::undo_term_decision)
      .def("revision", &Session::revision)
      .def("train", &Session::train)
      .def("load", &Session::load)
      .def("predict", &Session::predict)
      .def("predict_pairs", &Session::predict_pairs)
      .def("score_shard", &Session::score_shard)
      .def("predict_from", &Session::predict_from)
      .def("explain", &Session::explain)
      .def("update", &Session::update, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg())
      .def("changes", &Session::changes, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(),
           nb::arg())
      .def("queries", &Session::queries)
      .def("unfollow", &Session::unfollow)
      .def("marks", &Session::marks)
      .def("mark", &Session::mark)
      .def("unmark", &Session::unmark)
      .def("profile", &Session::profile)
      .def("trends", &Session::trends)
      .def("map", &Session::map)
      .def("backtest", &Session::backtest);
}

}  // namespace forelink::python
