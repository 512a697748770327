#pragma once

#include <httplib.h>

#include <atomic>
#include <string>

#include "forelink/context.h"

namespace forelink::server {

/// Admits only the account that started the server. A request shows that by coming from a socket of that
/// account, where the system tells a socket's owner, or by having the server's token.
class Admission {
 public:
  /// The context must outlive it.
  explicit Admission(const Context& context);

  /// Returns the page's address, which has the token only if it is needed.
  std::string address(int port);
  /// Throws `Refusal` for any other request. It takes the token out of the parameters.
  void check(httplib::Request& request);

 private:
  [[nodiscard]] std::string address_with_token(int port) const;

  const Context* context_;
  std::string token_;
  std::atomic<bool> has_shown_token_ = false;
};

}  // namespace forelink::server
