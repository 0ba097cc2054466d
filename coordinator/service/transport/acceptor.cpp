#include "coordinator/service/transport/acceptor.h"

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "common/base/errors.h"
#include "common/base/time.h"

namespace bydiv {
namespace {

// File descriptors that connections may not take. Each of the database's readers holds two, and a
// backup some more.
constexpr rlim_t kReservedDescriptors = 64;
constexpr Seconds kPauseInShortage{0.05};
constexpr std::chrono::minutes kShortageWarningPeriod{1};

rlimit descriptor_limit() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit;
}

// A new descriptor gets the lowest free number, so its number shows how many are in use.
bool is_reserved(int descriptor) {
  const rlim_t limit = descriptor_limit().rlim_cur;
  return static_cast<rlim_t>(descriptor) >= limit - std::min(kReservedDescriptors, limit / 4);
}

void set_socket_option(int socket, int level, int name, int value) {
  setsockopt(socket, level, name, &value, sizeof value);
}

in_port_t& port_of(sockaddr& address) {
  return address.sa_family == AF_INET6 ? reinterpret_cast<sockaddr_in6&>(address).sin6_port
                                       : reinterpret_cast<sockaddr_in&>(address).sin_port;
}

// Says once a minute that connections are turned away, and then when they are taken again.
class ShortageLog {
 public:
  explicit ShortageLog(int port) : port_(port) {}

  void refused(int cause) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_warning_) return;
    next_warning_ = now + kShortageWarningPeriod;
    warned_ = true;
    spdlog::warn(
        "cannot accept connections on port {} for now: {}; the limit is {} file descriptors "
        "(ulimit -n)",
        port_, std::generic_category().message(cause), descriptor_limit().rlim_cur);
  }

  void accepted() {
    if (std::exchange(warned_, false)) spdlog::info("port {} accepts connections again", port_);
  }

 private:
  int port_;
  bool warned_ = false;
  std::chrono::steady_clock::time_point next_warning_;
};

}  // namespace

void raise_descriptor_limit() {
  rlimit limit = descriptor_limit();
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

class Acceptor::Socket {
 public:
  explicit Socket(int family)
      : descriptor_(socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {}
  Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~Socket() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  [[nodiscard]] int descriptor() const { return descriptor_; }

  // Writes the port that it got into the address. If it returns false, errno says why.
  [[nodiscard]] bool listen_on(addrinfo& address, bool ipv6_only) const {
    if (descriptor_ < 0) return false;
    set_socket_option(descriptor_, SOL_SOCKET, SO_REUSEADDR, 1);  // for a restart at once
    if (address.ai_family == AF_INET6) {
      set_socket_option(descriptor_, IPPROTO_IPV6, IPV6_V6ONLY, ipv6_only ? 1 : 0);
    }
    return bind(descriptor_, address.ai_addr, address.ai_addrlen) == 0 &&
           listen(descriptor_, SOMAXCONN) == 0 &&
           getsockname(descriptor_, address.ai_addr, &address.ai_addrlen) == 0;
  }

 private:
  int descriptor_;
};

Acceptor::Acceptor(const std::string& host, int port) : port_(port) {
  addrinfo hints{};
  hints.ai_flags = AI_PASSIVE;
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* addresses = nullptr;
  if (const int error =
          getaddrinfo(host.empty() ? nullptr : host.c_str(), "0", &hints, &addresses)) {
    throw InputError(gai_strerror(error));
  }
  const absl::Cleanup free_addresses = [&] { freeaddrinfo(addresses); };

  std::vector<std::string_view> bound;  // a name can list one address twice
  for (addrinfo* address = addresses; address != nullptr; address = address->ai_next) {
    port_of(*address->ai_addr) = htons(static_cast<in_port_t>(port_));
    const std::string_view bytes(reinterpret_cast<char*>(address->ai_addr), address->ai_addrlen);
    if (std::ranges::count(bound, bytes) > 0) continue;
    Socket listener(address->ai_family);
    if (listener.listen_on(*address, host.empty())) {
      port_ = ntohs(port_of(*address->ai_addr));
      listeners_.push_back(std::move(listener));
      bound.push_back(bytes);
    } else if (errno == EADDRINUSE) {
      throw InputError("the port is in use");
    } else if (errno != EADDRNOTAVAIL && errno != EAFNOSUPPORT) {
      throw InputError(std::generic_category().message(errno));
    }
  }
  if (listeners_.empty()) throw InputError("the address is not this machine's");
}

Acceptor::~Acceptor() = default;

void Acceptor::start(Handler handler) {
  thread_ = std::jthread([this, handler = std::move(handler)](const std::stop_token& stop) {
    accept_connections(stop, handler);
  });
}

void Acceptor::accept_connections(const std::stop_token& stop, const Handler& handler) {
  std::vector<pollfd> watched;
  watched.reserve(listeners_.size());
  for (const Socket& listener : listeners_) watched.push_back({listener.descriptor(), POLLIN, 0});
  const std::stop_callback end_poll(stop, [this] {
    for (const Socket& listener : listeners_) shutdown(listener.descriptor(), SHUT_RDWR);
  });
  ShortageLog shortage(port_);
  while (!stop.stop_requested()) {
    if (poll(watched.data(), watched.size(), -1) < 0) sleep_unless_stopped(kPauseInShortage, stop);
    for (const pollfd& listener : watched) {
      if (listener.revents == 0) continue;
      const int connection = accept4(listener.fd, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
      if (connection >= 0 && is_reserved(connection)) {
        close(connection);
        shortage.refused(EMFILE);
      } else if (connection >= 0) {
        shortage.accepted();
        set_socket_option(connection, IPPROTO_TCP, TCP_NODELAY, 1);
        handler(connection);
      } else if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
        shortage.refused(errno);
        sleep_unless_stopped(kPauseInShortage, stop);
      }
    }
  }
}

}  // namespace bydiv
