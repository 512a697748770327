#pragma once

#include <nanobind/nanobind.h>

#include <span>

namespace forelink::python {

void bind_study(nanobind::module_& module);
void bind_pu(nanobind::module_& module);
void bind_screen(nanobind::module_& module);
void bind_findings(nanobind::module_& module);

/// A copy, which Python reads with `numpy.frombuffer`.
template <typename Value>
nanobind::bytearray copy_of(std::span<const Value> values) {
  return nanobind::bytearray(values.data(), values.size_bytes());
}

}  // namespace forelink::python
