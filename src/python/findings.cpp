#include "forelink/findings.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "output/results.h"
#include "python/bindings.h"
#include "python/caller.h"
#include "python/keywords.h"

namespace forelink::python {

void bind_findings(nanobind::module_& module) {
  module.def("findings", [](nanobind::handle listener, const std::vector<std::filesystem::path>& inputs,
                            const std::filesystem::path& pairs, const Keywords& given) {
    const Arguments arguments = given.of(kFindings);
    Caller caller(listener);
    return caller.run([&, context = caller.reporting(arguments.context)] {
      return compact(
          rows_of(findings(context, inputs, read_questions(pairs), arguments.ingest.read), finding_fields));
    });
  });
}

}  // namespace forelink::python
