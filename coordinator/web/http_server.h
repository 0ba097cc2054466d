// A small HTTP server for requests without a body. It bounds what a client can take: the size of a
// request, the time to send it, and the number of connections. A slow client holds no thread.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "proto/security.h"

namespace bydiv {

struct HttpRequest {
  using Parameters = std::map<std::string, std::string>;

  std::string method;
  // These two come with their %XX escapes decoded.
  std::string path;
  Parameters parameters;
  // Headers; empty if absent.
  std::string host;
  std::string authorization;
};

struct HttpReply {
  int status = 200;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
  std::map<std::string, std::string> headers = {};
};

class HttpServer {
 public:
  // Runs on several threads at once, and must not throw.
  using Handler = std::function<HttpReply(const HttpRequest&)>;

  // Starts serving; with `tls`, HTTPS under its certificate. Port 0 takes a free one. Throws
  // InputError with the cause if it cannot.
  HttpServer(const std::string& host, int port, const std::optional<Security>& tls,
             Handler handler);
  // Drops every connection, and waits only for the handlers that are running.
  ~HttpServer();

  [[nodiscard]] int port() const;

 private:
  class Serving;
  std::unique_ptr<Serving> serving_;
};

}  // namespace bydiv
