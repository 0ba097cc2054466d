#include "coordinator/web/status_page.h"

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <fmt/format.h>
#include <httplib.h>
#include <openssl/pem.h>

#include <atomic>
#include <thread>

#include "common/base/loopback.h"
#include "common/base/sha256.h"
#include "coordinator/web/routes.h"

namespace bydiv {
namespace {

constexpr size_t kHttpThreads = 16;

// An idle connection holds a thread, and holds up the end of the process, this long.
constexpr int kHttpPatienceSeconds = 2;

bool use_certificate(SSL_CTX& context, const Security& security) {
  const auto open = [](const std::string& pem) {
    return std::unique_ptr<BIO, decltype(&BIO_free)>(
        BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  };
  const std::unique_ptr<X509, decltype(&X509_free)> certificate(
      PEM_read_bio_X509(open(security.certificate_chain_pem).get(), nullptr, nullptr, nullptr),
      X509_free);
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      PEM_read_bio_PrivateKey(open(security.private_key_pem).get(), nullptr, nullptr, nullptr),
      EVP_PKEY_free);
  return certificate && key && SSL_CTX_set_min_proto_version(&context, TLS1_2_VERSION) == 1 &&
         SSL_CTX_use_cert_and_key(&context, certificate.get(), key.get(), nullptr, 1) == 1;
}

std::unique_ptr<httplib::Server> make_http_server(const std::optional<Security>& security) {
  std::unique_ptr<httplib::Server> server =
      security ? std::make_unique<httplib::SSLServer>(
                     [&](SSL_CTX& context) { return use_certificate(context, *security); })
               : std::make_unique<httplib::Server>();
  if (!server->is_valid()) throw InputError("the status page cannot use the certificate and key");
  server->new_task_queue = [] { return new httplib::ThreadPool(kHttpThreads); };
  server->set_keep_alive_max_count(1);
  server->set_keep_alive_timeout(kHttpPatienceSeconds);
  server->set_read_timeout(kHttpPatienceSeconds);
  server->set_write_timeout(kHttpPatienceSeconds);
  server->set_payload_max_length(0);
  // The default, SO_REUSEPORT, would let two servers share a port without a word.
  server->set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server->set_default_headers({
      {"Content-Security-Policy",
       "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
      {"X-Content-Type-Options", "nosniff"},
      {"Referrer-Policy", "no-referrer"},
      {"Cache-Control", "no-store"},
  });
  return server;
}

// A bearer token as Prometheus sends it, or a browser's password under any user name.
std::string presented_token(const httplib::Request& request) {
  const std::string header = request.get_header_value("Authorization");
  std::string value = header.substr(header.find(' ') + 1);
  if (absl::StartsWithIgnoreCase(header, "Bearer ")) return value;
  std::string pair;
  if (!absl::StartsWithIgnoreCase(header, "Basic ") || !absl::Base64Unescape(value, &pair))
    return "";
  return pair.substr(pair.find(':') + 1);
}

// Another site's name can be pointed at 127.0.0.1, and its scripts could then read the page.
bool names_loopback(const httplib::Request& request) {
  const std::string host = request.get_header_value("Host");
  if (host.starts_with('[')) return is_loopback_host(host.substr(1, host.find(']') - 1));
  return host.empty() || is_loopback_host(host.substr(0, host.find(':')));
}

}  // namespace

void check_page_options(const PageOptions& options) {
  if (options.security || options.insecure || is_loopback_host(options.host)) return;
  throw InputError(
      fmt::format("--http: {} is not a loopback address, so it needs a coordinator's "
                  "--credentials, or else --insecure",
                  options.host));
}

struct StatusPage::Serving {
  Serving(const std::shared_ptr<grpc::Channel>& channel, PageOptions page_options)
      : options(std::move(page_options)), routes(channel) {}

  PageReply answer(const httplib::Request& request, httplib::Response& response) {
    if (options.security) {
      const std::vector<std::string>& hashes = options.security->operator_token_hashes;
      if (std::ranges::find(hashes, sha256_hex(presented_token(request))) == hashes.end()) {
        response.set_header("WWW-Authenticate", R"(Basic realm="bydiv")");
        return {401, "give an operator's token as the password, or as a bearer token\n"};
      }
    } else if (!options.insecure && !names_loopback(request)) {
      return {403, "this page answers to localhost only; --insecure allows other names\n"};
    }
    if (request.method != "GET" && request.method != "HEAD") {
      response.set_header("Allow", "GET, HEAD");
      return {405, "this page is read-only\n"};
    }
    return routes.get(request.path, {request.params.begin(), request.params.end()});
  }

  PageOptions options;
  PageRoutes routes;
  std::unique_ptr<httplib::Server> server;
  std::string url;
  std::atomic<bool> ended = false;
  std::jthread thread;
};

StatusPage::StatusPage(const std::shared_ptr<grpc::Channel>& channel, const PageOptions& options)
    : serving_(std::make_unique<Serving>(channel, options)) {
  Serving& serving = *serving_;
  const std::string host =
      options.host.find(':') == std::string::npos ? options.host : '[' + options.host + ']';
  check_page_options(options);
  if (is_loopback_host(options.host)) serving.options.security.reset();

  serving.server = make_http_server(serving.options.security);
  // Before routing, so that no request's body is ever read.
  serving.server->set_pre_routing_handler([&serving](const auto& request, auto& response) {
    const PageReply reply = serving.answer(request, response);
    response.status = reply.status;
    response.set_content(reply.body, reply.type);
    return httplib::Server::HandlerResponse::Handled;
  });
  const int port = options.port == 0 ? serving.server->bind_to_any_port(options.host)
                   : serving.server->bind_to_port(options.host, options.port) ? options.port
                                                                              : -1;
  if (port < 0) {
    throw InputError(fmt::format(
        "cannot serve the status page on {}:{}: the address is in use, or not this machine's", host,
        options.port));
  }
  serving.url = fmt::format("{}://{}:{}/", serving.options.security ? "https" : "http", host, port);
  serving.thread = std::jthread([&serving] {
    serving.server->listen_after_bind();
    serving.ended = true;
  });
  // stop() does nothing to a server that has not begun to run.
  while (!serving.server->is_running() && !serving.ended) std::this_thread::yield();
}

StatusPage::~StatusPage() { serving_->server->stop(); }

const std::string& StatusPage::url() const { return serving_->url; }

}  // namespace bydiv
