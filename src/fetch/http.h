#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "forelink/context.h"
#include "forelink/error.h"

namespace forelink {

/// A failure that may not recur. Its text is a clause: "status 503".
class TransientFailure : public Error {
 public:
  explicit TransientFailure(const std::string& cause, double wait = 0)
      : Error(cause), seconds_to_wait(wait) {}
  /// How long the server asked us to wait.
  double seconds_to_wait;
};

/// One connection that waits a minimum time between requests.
class Http {
 public:
  using Form = std::vector<std::pair<std::string, std::string>>;
  using Receiver = std::function<void(std::string_view piece)>;

  /// Throws `UsageError` unless the base is an http or https address. `secret` is kept out of messages.
  Http(const Context& context, std::string base, double seconds_between, int retries,
       std::string secret = "");

  /// Posts the form, or gets the page if that is empty, and returns the status. Throws `TransientFailure` if
  /// the connection fails or the server is busy.
  long request(std::string_view page, const Form& form, const Receiver& receive);
  /// Repeats the attempt while it throws `TransientFailure`, and in the end throws `Error`.
  void with_retries(const std::function<void()>& attempt) const;
  /// Text from the server, made fit for a message.
  [[nodiscard]] std::string quoted(std::string_view text) const;
  [[nodiscard]] const std::string& base() const { return base_; }

 private:
  using Clock = std::chrono::steady_clock;
  void wait_until(Clock::time_point moment) const;

  const Context* context_;
  std::string base_;
  Clock::duration between_;
  int retries_;
  std::string secret_;
  Clock::time_point next_request_;
  std::unique_ptr<void, void (*)(void*)> curl_;
};

}  // namespace forelink
