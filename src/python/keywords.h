#pragma once

#include <nanobind/nanobind.h>

#include "options/read.h"

namespace forelink::python {

/// Reads keywords that `_options.texts` has turned into lists of bytes.
inline Arguments read_keywords(Command command, const nanobind::dict& keywords) {
  GivenOptions given;
  for (const auto [name, values] : keywords) {
    auto& texts = given[nanobind::str(name).c_str()];
    for (const nanobind::handle value : values) {
      const auto bytes = nanobind::cast<nanobind::bytes>(value);
      texts.emplace_back(bytes.c_str(), bytes.size());
    }
  }
  return read_arguments(Front::kPython, command, given, ~unsigned{kCommandLineOnly});
}

}  // namespace forelink::python
