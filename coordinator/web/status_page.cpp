#include "coordinator/web/status_page.h"

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <fmt/format.h>

#include "common/base/errors.h"
#include "common/base/loopback.h"
#include "coordinator/service/access.h"
#include "coordinator/web/http_server.h"
#include "coordinator/web/routes.h"

namespace bydiv {
namespace {

// A bearer token as Prometheus sends it, or a browser's password under any user name.
std::string presented_token(const std::string& header) {
  std::string value = header.substr(header.find(' ') + 1);
  if (absl::StartsWithIgnoreCase(header, "Bearer ")) return value;
  std::string pair;
  if (!absl::StartsWithIgnoreCase(header, "Basic ") || !absl::Base64Unescape(value, &pair)) {
    return "";
  }
  return pair.substr(pair.find(':') + 1);
}

// Whether a Host header names this machine. A web site can point its own name at 127.0.0.1, and its
// scripts could then read the page. Their requests would still carry that name as the host.
bool names_loopback(const std::string& host) {
  if (host.starts_with('[')) return is_loopback_host(host.substr(1, host.find(']') - 1));
  return host.empty() || is_loopback_host(host.substr(0, host.find(':')));
}

// Nothing if the request may be answered.
std::optional<HttpReply> refusal_of(const HttpRequest& request, const PageOptions& options) {
  if (options.security) {
    const Role role = role_of(presented_token(request.authorization), *options.security);
    if (role != Role::kReader && role != Role::kOperator) {
      return HttpReply{
          .status = 401,
          .body = "give a reader's or an operator's token as the password, or as a bearer token\n",
          .headers = {{"WWW-Authenticate", R"(Basic realm="bydiv")"}}};
    }
  } else if (!options.insecure && !names_loopback(request.host)) {
    return HttpReply{403, "this page answers to localhost only; --insecure allows other names\n"};
  }
  if (request.method != "GET" && request.method != "HEAD") {
    return HttpReply{
        .status = 405, .body = "this page is read-only\n", .headers = {{"Allow", "GET, HEAD"}}};
  }
  return std::nullopt;
}

HttpReply answer_request(const HttpRequest& request, const PageOptions& options,
                         PageRoutes& routes) {
  const std::optional<HttpReply> refusal = refusal_of(request, options);
  HttpReply reply = refusal ? *refusal : routes.get(request.path, request.parameters);
  reply.headers.insert({
      {"Content-Security-Policy",
       "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
      {"X-Content-Type-Options", "nosniff"},
      {"Referrer-Policy", "no-referrer"},
      {"Cache-Control", "no-store"},
  });
  return reply;
}

}  // namespace

void check_page_options(const PageOptions& options) {
  if (options.security || options.insecure || is_loopback_host(options.host)) return;
  throw InputError(
      fmt::format("--http: {} is not a loopback address, so it needs a coordinator's "
                  "--credentials, or else --insecure",
                  options.host));
}

StatusPage::StatusPage(const std::shared_ptr<grpc::Channel>& channel, PageOptions options)
    : routes_(std::make_unique<PageRoutes>(channel, options.commands)) {
  check_page_options(options);
  if (is_loopback_host(options.host)) options.security.reset();
  const std::string host =
      options.host.find(':') == std::string::npos ? options.host : '[' + options.host + ']';
  try {
    server_ = std::make_unique<HttpServer>(options.host, options.port, options.security,
                                           [this, options](const auto& request) {
                                             return answer_request(request, options, *routes_);
                                           });
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("cannot serve the status page on {}:{}: {}", host, options.port, error.what()));
  }
  url_ = fmt::format("{}://{}:{}/", options.security ? "https" : "http", host, server_->port());
}

StatusPage::~StatusPage() = default;

}  // namespace bydiv
