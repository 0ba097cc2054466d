// A TCP connection on which a test says what it likes, as slowly as it likes.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <string>
#include <string_view>
#include <system_error>

#include "tests/support/harness.h"

namespace bydiv::test {

class RawClient {
 public:
  // `address` comes from free_address().
  explicit RawClient(const std::string& address) {
    sockaddr_in peer{};
    peer.sin_family = AF_INET;
    peer.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    peer.sin_port = htons(static_cast<in_port_t>(std::stoi(address.substr(address.find(':') + 1))));
    const timeval patience{kPatience.count(), 0};
    for (const int direction : {SO_RCVTIMEO, SO_SNDTIMEO}) {
      setsockopt(socket_, SOL_SOCKET, direction, &patience, sizeof patience);
    }
    if (connect(socket_, reinterpret_cast<sockaddr*>(&peer), sizeof peer) != 0) {
      throw std::system_error(errno, std::generic_category(), "connect");
    }
  }
  RawClient(const RawClient&) = delete;
  RawClient& operator=(const RawClient&) = delete;
  ~RawClient() { close(socket_); }

  // Returns false once the server has hung up.
  [[nodiscard]] bool say(std::string_view bytes) const {
    return send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
  }

  // All that the server sends until it hangs up.
  [[nodiscard]] std::string hear() const {
    std::string all;
    std::array<char, 4096> part{};
    for (ssize_t size = 0; (size = recv(socket_, part.data(), part.size(), 0)) > 0;) {
      all.append(part.data(), static_cast<size_t>(size));
    }
    return all;
  }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

}  // namespace bydiv::test
