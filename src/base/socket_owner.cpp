#include "base/socket_owner.h"

#ifdef __linux__
#include <arpa/inet.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

namespace forelink {

std::optional<uid_t> loopback_socket_owner([[maybe_unused]] int port,
                                           [[maybe_unused]] const std::string& address,
                                           [[maybe_unused]] int peer_port) {
#ifdef __linux__
  struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } question{};
  question.header = {sizeof(question), SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST, 0, 0};
  question.body = {AF_INET,
                   IPPROTO_TCP,
                   0,
                   0,
                   ~0U,
                   {htons(static_cast<std::uint16_t>(port)),
                    htons(static_cast<std::uint16_t>(peer_port)),
                    {inet_addr(address.c_str())},
                    {htonl(INADDR_LOOPBACK)},
                    0,
                    {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}};
  struct {
    nlmsghdr header;
    inet_diag_msg body;
  } answer{};
  const int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
  if (kernel < 0) return std::nullopt;
  const bool is_answered = send(kernel, &question, sizeof(question), 0) > 0 &&
                           recv(kernel, &answer, sizeof(answer), MSG_DONTWAIT) == sizeof(answer) &&
                           answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
  close(kernel);
  // A closed socket that lingers has no inode, and is reported as root's. For a connection that is gone, the
  // kernel reports any socket that listens on its port.
  if (is_answered && answer.body.idiag_inode != 0 &&
      answer.body.id.idiag_dport == question.body.id.idiag_dport)
    return answer.body.idiag_uid;
#endif
  return std::nullopt;
}

}  // namespace forelink
