#pragma once

#include <arpa/inet.h>

#include <string>

namespace bydiv {

// Whether only this machine can reach the host. An IPv6 address comes without its brackets. No name
// is looked up.
[[nodiscard]] inline bool is_loopback_host(const std::string& host) {
  in_addr v4{};
  in6_addr v6{};
  return host == "localhost" ||
         (inet_pton(AF_INET, host.c_str(), &v4) == 1 && ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET) ||
         (inet_pton(AF_INET6, host.c_str(), &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6));
}

}  // namespace bydiv
