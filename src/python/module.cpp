#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include "base/environment.h"
#include "base/parallel.h"
#include "forelink/version.h"
#include "options/read.h"
#include "options/wording.h"
#include "output/results.h"
#include "python/bindings.h"
#include "python/caller.h"

namespace forelink::python {
namespace {

namespace nb = nanobind;

/// The classes are defined in Python, where they can be documented and pickled.
void raise(const char* kind, const Error& error) {
  const std::string text = error.message().text(as_keyword);
  const nb::object message = nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace");
  PyErr_SetObject(nb::module_::import_("forelink.errors").attr(kind).ptr(), message.ptr());
}

void translate(const std::exception_ptr& failure, void* /*payload*/) {
  try {
    std::rethrow_exception(failure);
  } catch (const UsageError& error) {
    raise("UsageError", error);
  } catch (const ShortHistory& error) {
    raise("ShortHistoryError", error);
  } catch (const Untrained& error) {
    raise("UntrainedError", error);
  } catch (const Error& error) {
    raise("ForelinkError", error);
  }
}

/// The rows of the option table that Python takes, by command.
std::string keyword_table() {
  const std::map<Scope, std::string> scopes{
      {kRunning, "running"},          {kReading, "reading"},    {kTraining, "training"},
      {kModelChoice, "model_choice"}, {kNewTerms, "new_terms"}, {kQuery, "query"},
      {kExplaining, "explaining"},    {kTesting, "testing"},    {kUpdating, "updating"},
      {kComparing, "comparing"},      {kTrending, "trending"},  {kChecking, "checking"},
      {kConceptChoice, "concepts"},   {kScreening, "screening"}};
  Json table;
  for (const CommandInfo& command : command_table()) {
    for (const auto& [section, option] : rows_for(command.command)) {
      if (!scopes.contains(section.scope)) continue;
      table[std::string(command.name)][names_on(Front::kPython, option)[0]] = {
          {"scope", scopes.at(section.scope)},
          {"type", option.value.python_type},
          {"help", help_for(option, as_keyword)}};
    }
  }
  return compact(table);
}

std::string download_trials(nb::handle listener, const std::string& query,
                            const std::filesystem::path& folder, const std::string& base_url, int retries) {
  Caller caller(listener);
  return caller.run([&] {
    return compact(fetch_fields(fetch_trials(caller.reporting({}), {query, folder, base_url, retries})));
  });
}

void bind(nb::module_& module) {
  nb::register_exception_translator(translate);
  // A study that a notebook still holds at exit is no leak.
  nb::set_leak_warnings(false);
  module.def("build_info", [] { return compact(build_fields(build_info())); });
  module.def("version", version);
  module.def("keyword_table", keyword_table);
  module.def("result_columns", [] { return compact(result_columns()); });
  module.def("cache_folder", cache_folder);
  module.def("release_threads", release_threads);
  module.def("fetch_trials", download_trials);
  module.def("write_example", [](const std::filesystem::path& folder) {
    const auto [papers, vocabulary] = write_example(folder);
    return nb::make_tuple(papers, vocabulary);
  });
  bind_study(module);
  bind_pu(module);
  bind_screen(module);
  bind_findings(module);
}

}  // namespace
}  // namespace forelink::python

NB_MODULE(_native, module) {
  forelink::python::bind(module);
}  // NOLINT(performance-unnecessary-value-param)
