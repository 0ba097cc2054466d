// The only file that includes Boost, whose headers are slow to compile.
#include "coordinator/web/http_server.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <array>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <list>
#include <thread>

#include "common/base/errors.h"
#include "coordinator/service/transport/acceptor.h"
#include "coordinator/service/transport/thread_pool.h"

namespace bydiv {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using ErrorCode = boost::system::error_code;
using HttpSocket =
    asio::basic_stream_socket<asio::generic::stream_protocol, asio::io_context::executor_type>;
using HttpTimer = asio::basic_waitable_timer<std::chrono::steady_clock,
                                             asio::wait_traits<std::chrono::steady_clock>,
                                             asio::io_context::executor_type>;

// For the request line and all headers. A browser sends the cookies of every port of the host.
constexpr unsigned kMaxHeaderBytes = 16 << 10;
constexpr std::chrono::seconds kTimeToAsk{5};  // with the TLS handshake
constexpr std::chrono::seconds kTimeToAnswer{90};
// Closing a socket that has unread bytes resets it, and the client may lose the reply. So after the
// reply, this much more is read and dropped, for this long.
constexpr size_t kMaxIgnoredBytes = 16 << 10;
constexpr std::chrono::seconds kTimeToHangUp{1};
constexpr size_t kMaxHttpConnections = 256;  // one more drops the oldest
constexpr size_t kHttpThreads = 8;

std::string percent_decoded(absl::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '%' && i + 2 < text.size() && absl::ascii_isxdigit(text[i + 1]) &&
        absl::ascii_isxdigit(text[i + 2])) {
      plain += absl::HexStringToBytes(text.substr(i + 1, 2));
      i += 2;
    } else {
      plain += text[i] == '+' ? ' ' : text[i];
    }
  }
  return plain;
}

HttpRequest plain_request(const http::request_header<>& header) {
  using Halves = std::pair<std::string, std::string>;
  const Halves target = absl::StrSplit(std::string(header.target()), absl::MaxSplits('?', 1));
  HttpRequest request{header.method_string(),
                      percent_decoded(target.first),
                      {},
                      header[http::field::host],
                      header[http::field::authorization]};
  for (const absl::string_view pair : absl::StrSplit(target.second, '&', absl::SkipEmpty())) {
    const Halves parameter = absl::StrSplit(pair, absl::MaxSplits('=', 1));
    request.parameters.emplace(percent_decoded(parameter.first), percent_decoded(parameter.second));
  }
  return request;
}

std::string reply_bytes(const HttpReply& reply, bool with_body) {
  std::string bytes = fmt::format(
      "HTTP/1.1 {} {}\r\nConnection: close\r\nContent-Type: {}\r\nContent-Length: {}\r\n",
      reply.status, std::string(http::obsolete_reason(http::int_to_status(reply.status))),
      reply.type, reply.body.size());
  for (const auto& [name, value] : reply.headers) bytes += fmt::format("{}: {}\r\n", name, value);
  return bytes + "\r\n" + (with_body ? reply.body : "");
}

std::optional<asio::ssl::context> make_tls_context(const std::optional<Security>& security) {
  if (!security) return std::nullopt;
  try {
    asio::ssl::context context(asio::ssl::context::tls_server);
    context.set_options(asio::ssl::context::no_tlsv1 | asio::ssl::context::no_tlsv1_1);
    context.use_certificate_chain(asio::buffer(security->certificate_chain_pem));
    context.use_private_key(asio::buffer(security->private_key_pem), asio::ssl::context::pem);
    return context;
  } catch (const boost::system::system_error& error) {
    throw InputError(fmt::format("the certificate or its key is unusable: {}", error.what()));
  }
}

// One connection, which carries one request and its reply. Only the server's loop touches it.
// Its deadline keeps it alive until it is dropped.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  // Takes the request, and has reply() called later.
  using Answer = std::function<void(std::shared_ptr<Exchange>, HttpRequest)>;

  Exchange(HttpSocket socket, std::optional<asio::ssl::context>& tls, Answer answer)
      : socket_(std::move(socket)), deadline_(socket_.get_executor()), answer_(std::move(answer)) {
    if (tls) tls_.emplace(socket_, *tls);
    parser_.header_limit(kMaxHeaderBytes);
    parser_.body_limit(UINT64_MAX);  // no body is ever read, so any length may be announced
  }

  void start() {
    drop_after(kTimeToAsk);
    if (!tls_) return read_request();
    tls_->async_handshake(asio::ssl::stream_base::server,
                          [self = shared_from_this()](ErrorCode error) {
                            error ? self->drop() : self->read_request();
                          });
  }

  void reply(const HttpReply& reply) {
    reply_ = reply_bytes(reply, parser_.get().method() != http::verb::head);
    const Next next = then(&Exchange::hang_up);
    tls_ ? asio::async_write(*tls_, asio::buffer(reply_), next)
         : asio::async_write(socket_, asio::buffer(reply_), next);
  }

  void drop() {
    ErrorCode ignored;
    socket_.close(ignored);
    deadline_.cancel();
  }

 private:
  using Next = std::function<void(ErrorCode, size_t)>;

  Next then(void (Exchange::*step)(ErrorCode)) {
    return [self = shared_from_this(), step](ErrorCode error, size_t /*bytes*/) {
      (*self.*step)(error);
    };
  }

  void drop_after(std::chrono::seconds time) {
    deadline_.expires_after(time);
    deadline_.async_wait([self = shared_from_this()](ErrorCode cancelled) {
      if (!cancelled) self->drop();
    });
  }

  void read_request() {
    const Next next = then(&Exchange::take_request);
    tls_ ? http::async_read_header(*tls_, received_, parser_, next)
         : http::async_read_header(socket_, received_, parser_, next);
  }

  void take_request(ErrorCode error) {
    if (!error) {
      drop_after(kTimeToAnswer);
      answer_(shared_from_this(), plain_request(parser_.get()));
    } else if (error == http::error::header_limit || error == http::error::buffer_overflow) {
      reply({431, fmt::format("a request may have {} bytes\n", kMaxHeaderBytes)});
    } else if (parser_.got_some()) {
      reply({400, "this is not an HTTP request\n"});
    } else {
      drop();
    }
  }

  void hang_up(ErrorCode error) {
    if (error) return drop();
    drop_after(kTimeToHangUp);
    if (tls_)
      return tls_->async_shutdown(
          [self = shared_from_this()](ErrorCode /*error*/) { self->drop(); });
    socket_.shutdown(HttpSocket::shutdown_send, error);
    asio::async_read(
        socket_, asio::buffer(ignored_),
        [self = shared_from_this()](ErrorCode /*error*/, size_t /*bytes*/) { self->drop(); });
  }

  HttpSocket socket_;
  std::optional<asio::ssl::stream<HttpSocket&>> tls_;
  HttpTimer deadline_;
  Answer answer_;
  boost::beast::flat_buffer received_{kMaxHeaderBytes};
  http::request_parser<http::empty_body> parser_;
  std::string reply_;
  std::array<char, kMaxIgnoredBytes> ignored_{};
};

}  // namespace

// The acceptor's thread passes sockets to the loop's thread, which passes requests to the pool.
class HttpServer::Serving {
 public:
  Serving(const std::string& host, int port, const std::optional<Security>& tls, Handler handler)
      : handler_(std::move(handler)), tls_(make_tls_context(tls)), acceptor_(host, port) {
    thread_ = std::jthread([this](const std::stop_token& stop) { run_loop(stop); });
    acceptor_.start([this](int socket) { asio::post(loop_, [this, socket] { admit(socket); }); });
  }

  [[nodiscard]] int port() const { return acceptor_.port(); }

 private:
  void run_loop(const std::stop_token& stop) {
    const auto keep_running = asio::make_work_guard(loop_);
    const std::stop_callback end(stop, [this] { loop_.stop(); });
    while (!stop.stop_requested()) {
      try {
        loop_.run();
      } catch (const std::exception& error) {
        spdlog::warn("a request for the status page failed: {}", error.what());
      }
    }
  }

  void admit(int descriptor) {
    HttpSocket socket(loop_.get_executor());
    ErrorCode error;
    socket.assign({AF_UNSPEC, 0}, descriptor, error);
    if (error) {
      close(descriptor);
      return;
    }
    open_.remove_if([](const auto& exchange) { return exchange.expired(); });
    if (open_.size() == kMaxHttpConnections) {
      if (const auto oldest = open_.front().lock()) oldest->drop();
      open_.pop_front();
    }
    const auto exchange = std::make_shared<Exchange>(std::move(socket), tls_,
                                                     std::bind_front(&Serving::answer, this));
    open_.push_back(exchange);
    exchange->start();
  }

  // The handler is not run for an exchange that was dropped while it queued.
  void answer(const std::shared_ptr<Exchange>& exchange, HttpRequest request) {
    threads_.post([this, weak = std::weak_ptr(exchange), request = std::move(request)] {
      if (weak.expired() || loop_.stopped()) return;
      asio::post(loop_, [weak, reply = handler_(request)] {
        if (const auto asking = weak.lock()) asking->reply(reply);
      });
    });
  }

  Handler handler_;
  std::optional<asio::ssl::context> tls_;
  asio::io_context loop_{1};
  std::list<std::weak_ptr<Exchange>> open_;  // oldest first
  ThreadPool threads_{kHttpThreads};
  std::jthread thread_;
  Acceptor acceptor_;
};

HttpServer::HttpServer(const std::string& host, int port, const std::optional<Security>& tls,
                       Handler handler)
    : serving_(std::make_unique<Serving>(host, port, tls, std::move(handler))) {}

HttpServer::~HttpServer() = default;

int HttpServer::port() const { return serving_->port(); }

}  // namespace bydiv
