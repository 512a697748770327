#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "forelink/context.h"
#include "forelink/fetch.h"
#include "forelink/forecast.h"
#include "forelink/screen.h"

namespace forelink::server {

struct ServeOptions {
  /// It need not exist: the first upload makes it.
  std::filesystem::path study;
  /// Zero takes any that is free.
  int port = 0;
  std::uint64_t max_upload_mebibytes = 0;
  /// Every query is checked against this study. A request cannot name one.
  std::optional<std::filesystem::path> background = {};
  /// The service that the page fetches from, which a request cannot name, and whether it may be asked about
  /// rows.
  CheckOptions check = {};
};

/// Answers its own account, on loopback, until the context cancels. `on_ready` is given the page's address.
void serve(const Context& context, const ServeOptions& options,
           const std::function<void(const std::string&)>& on_ready);

/// The same for one review, with no study.
void serve_review(const Context& context, const ScreenOptions& options, int port,
                  const std::function<void(const std::string&)>& on_ready);

}  // namespace forelink::server
