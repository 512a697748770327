#pragma once

#include <nanobind/nanobind.h>

#include "options/read.h"

namespace forelink::python {

/// Keywords that `_options.texts` has turned into lists of bytes. They can be read without the GIL.
class Keywords {
 public:
  Keywords(const nanobind::dict& keywords) {
    for (const auto [name, values] : keywords) {
      auto& texts = given_[nanobind::str(name).c_str()];
      for (const nanobind::handle value : values) {
        const auto bytes = nanobind::cast<nanobind::bytes>(value);
        texts.emplace_back(bytes.c_str(), bytes.size());
      }
    }
  }

  [[nodiscard]] Arguments of(Command command) const {
    return read_arguments(Front::kPython, command, given_, ~unsigned{kCommandLineOnly});
  }

 private:
  GivenOptions given_;
};

}  // namespace forelink::python
