#include "forelink/pu.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "python/bindings.h"
#include "python/caller.h"

namespace forelink::python {
namespace {

namespace nb = nanobind;

template <typename Value>
using Array = nb::ndarray<const Value, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <typename Value>
std::span<const Value> span_of(const Array<Value>& array) {
  return {array.data(), array.size()};
}

/// It keeps its arrays alive.
struct Problem {
  [[nodiscard]] PuData data() const {
    return {columns, span_of(values), span_of(starts), span_of(indices), span_of(labels)};
  }

  std::size_t columns;
  Array<float> values;
  Array<std::size_t> starts;
  Array<std::uint32_t> indices;
  Array<std::uint8_t> labels;
};

}  // namespace

void bind_pu(nb::module_& module) {
  nb::enum_<PuMethod>(module, "PuMethod")
      .value("rescale", PuMethod::kRescaled)
      .value("reweight", PuMethod::kReweighted)
      .value("scar", PuMethod::kScar)
      .value("sar_em", PuMethod::kSarEm)
      .value("upu", PuMethod::kUpu)
      .value("nnpu", PuMethod::kNnpu);
  nb::class_<PuOptions>(module, "PuOptions")
      .def(
          "__init__",
          [](PuOptions* self, const std::string& estimator, std::optional<double> share, bool is_svm,
             double cost, std::uint64_t seed) {
            new (self)
                PuOptions{estimator, share, is_svm ? Classifier::kSvm : Classifier::kLogistic, cost, seed};
          },
          nb::arg("estimator"), nb::arg("share").none(), nb::arg("is_svm"), nb::arg("cost"), nb::arg("seed"));
  nb::class_<Problem>(module, "PuProblem")
      .def(nb::init<std::size_t, Array<float>, Array<std::size_t>, Array<std::uint32_t>,
                    Array<std::uint8_t>>())
      .def("fit",
           [](const Problem& problem, PuMethod method, const PuOptions& options) {
             Caller caller;
             const PuModel model =
                 caller.run([&] { return fit_pu(caller.reporting({}), problem.data(), method, options); });
             return nb::make_tuple(copy_of<float>(model.weights), model.bias, model.ceiling, model.share);
           })
      .def("share", [](const Problem& problem, const PuOptions& options) {
        Caller caller;
        return caller.run(
            [&] { return estimate_positive_share(caller.reporting({}), problem.data(), options); });
      });
}

}  // namespace forelink::python
