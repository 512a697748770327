#include "server/admission.h"

#include <fmt/format.h>
#include <unistd.h>

#include <random>

#include "base/socket_owner.h"
#include "server/exchange.h"

namespace forelink::server {
namespace {

/// Its time does not tell how much of a guess was right.
bool is_same_secret(std::string_view guess, std::string_view secret) {
  if (guess.size() != secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t k = 0; k < secret.size(); ++k)
    difference |= static_cast<unsigned char>(guess[k] ^ secret[k]);
  return difference == 0;
}

}  // namespace

Admission::Admission(const Context& context) : context_(&context) {
  std::random_device source;
  token_ = fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

std::string Admission::address(int port) {
  if (loopback_socket_owner(port) == geteuid()) return fmt::format("http://127.0.0.1:{}/", port);
  has_shown_token_ = true;
  return address_with_token(port);
}

std::string Admission::address_with_token(int port) const {
  return fmt::format("http://127.0.0.1:{}/?token={}", port, token_);
}

void Admission::check(httplib::Request& request) {
  const bool has_token = is_same_secret(request.get_param_value("token"), token_);
  request.params.erase("token");
  if (has_token ||
      loopback_socket_owner(request.remote_port, request.remote_addr, request.local_port) == geteuid())
    return;
  // The owner's browser may come through a relay of another account. A log may be open to others.
  if (isatty(STDERR_FILENO) != 0 && !has_shown_token_.exchange(true)) {
    context_->warn(fmt::format("refused a request from another account. If it was yours, open {}",
                               address_with_token(request.local_port)));
  }
  throw Refusal(403,
                "this server answers only the account that started it. If that is you, use the address with "
                "?token= that it has printed in its terminal.");
}

}  // namespace forelink::server
