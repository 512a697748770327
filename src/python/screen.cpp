#include "forelink/screen.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <sstream>

#include "compute/device.h"
#include "output/screen_rows.h"
#include "python/bindings.h"
#include "python/caller.h"
#include "python/keywords.h"
#include "report/prisma.h"

namespace forelink::python {

void bind_screen(nanobind::module_& module) {
  using Files = std::vector<std::filesystem::path>;
  module.def("screen",
             [](nanobind::handle listener, const Files& positives, const Files& unlabeled,
                const Files& negatives, const Files& decisions, bool with_ris, const Keywords& given) {
               Arguments arguments = given.of(kScreen);
               ScreenOptions& options = arguments.screen;
               std::tie(options.positives, options.unlabeled, options.negatives, options.decisions) =
                   std::tie(positives, unlabeled, negatives, decisions);
               Caller caller(listener);
               return caller.run([&, context = caller.reporting(arguments.context)] {
                 require_device(context);
                 const Screening screening = screen(context, options);
                 const ScreenListing listing(screening, arguments.screen_list, arguments.screen_top);
                 std::ostringstream ris;
                 if (with_ris) listing.write(ris, Format::kRis);
                 return compact({{"columns", listing.columns()},
                                 {"rows", listing.rows()},
                                 {"summary", screening_fields(screening)},
                                 {"prisma", prisma_diagram(screening.prisma)},
                                 {"ris", ris.str()}});
               });
             });
}

}  // namespace forelink::python
