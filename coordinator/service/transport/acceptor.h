// Listens on a TCP port, for gRPC and for the status page. gRPC's own listener would stop for good
// the first time that the process ran out of file descriptors.
#pragma once

#include <functional>
#include <string>
#include <thread>
#include <vector>

namespace bydiv {

// Lets the process open as many files as its hard limit allows. Each connection takes one, and the
// usual soft limit is 1,024.
void raise_descriptor_limit();

class Acceptor {
 public:
  // Owns the connected, non-blocking socket that it is given.
  using Handler = std::function<void(int socket)>;

  // Binds every address of the host, or of this machine if the host is empty. An IPv6 address comes
  // without its brackets, and port 0 takes a free one. Throws InputError with the cause.
  Acceptor(const std::string& host, int port);
  ~Acceptor();

  [[nodiscard]] int port() const { return port_; }

  // Starts a thread that passes each connection on. While the process is short of descriptors, it
  // logs that and closes new connections, so that the database can still open its files.
  void start(Handler handler);

 private:
  class Socket;

  void accept_connections(const std::stop_token& stop, const Handler& handler);

  int port_;
  std::vector<Socket> listeners_;
  std::jthread thread_;
};

}  // namespace bydiv
