#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

namespace forelink {

/// Returns the account that holds the TCP socket at this address and port, which is connected to `peer_port`
/// of 127.0.0.1, or listens if that is zero. Returns nothing if the socket is closed, or the system does not
/// tell.
std::optional<uid_t> loopback_socket_owner(int port, const std::string& address = "127.0.0.1",
                                           int peer_port = 0);

}  // namespace forelink
