#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <string_view>

#include "forelink/context.h"
#include "forelink/error.h"

namespace forelink::test {

inline testing::AssertionResult has_text(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "'" << part << "' is not in: " << text;
}

/// Returns the message of the `Error` that the call throws, or "no error".
inline std::string error_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

/// Returns a context for one thread that appends each warning to `warnings`.
inline Context collecting(std::string& warnings) {
  return {.threads = 1,
          .on_warning = [&warnings](std::string_view text) { warnings.append(text).append("\n"); }};
}

}  // namespace forelink::test
