#include "cli/options/source_options.h"

#include <fmt/format.h>

#include <cctype>

#include "common/base/errors.h"
#include "common/base/loopback.h"
#include "common/math/numbers.h"

namespace bydiv {

Option database_option() { return {"--db", "FILE", "The SQLite database", "bydiv.db"}; }

std::filesystem::path read_database_path(const Arguments& arguments) {
  // SQLite would take the empty name for a temporary database, and all results would be lost.
  if (arguments.text("--db").empty()) throw InputError("--db needs a file name");
  return arguments.text("--db");
}

std::string Address::text() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

Address parse_address(std::string_view text, std::string_view what) {
  const size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  const bool plain = std::ranges::all_of(host, [&](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_' || (bracketed && c == ':');
  });
  if (colon == std::string_view::npos || host.empty() || !plain) {
    throw InputError(fmt::format(
        "{} '{}' is not HOST:PORT; write it like localhost:7467 or [::1]:7467", what, text));
  }
  const u256 port = parse_number(text.substr(colon + 1), fmt::format("{} port", what), 65535);
  return {std::string(host), static_cast<int>(port)};
}

void require_loopback(const Address& address, bool insecure) {
  if (insecure || is_loopback_host(address.host)) return;
  throw InputError(fmt::format(
      "{} is not a loopback address, so it needs TLS and tokens from --credentials FILE "
      "(see 'bydiv credentials --help'), or else --insecure",
      address.text()));
}

Options remote_options(bool required) {
  return {
      {.name = "--coordinator",
       .value = "HOST:PORT",
       .help = "A running coordinator",
       .required = required},
      {"--credentials", "FILE", "A file from 'bydiv credentials': connect with TLS and its token"},
      {"--insecure", "", "Connect to another machine without TLS or a token"},
  };
}

Remote read_remote(const Arguments& arguments) {
  arguments.at_most_one({"--credentials", "--insecure"});
  Remote remote{parse_address(arguments.text("--coordinator"), "--coordinator"),
                arguments.text("--credentials")};
  if (remote.address.port == 0) throw InputError("--coordinator needs a port from 1 to 65535");
  if (remote.credentials.empty()) require_loopback(remote.address, arguments.given("--insecure"));
  return remote;
}

Options source_options() { return join({{database_option()}, remote_options(false)}); }

Source read_source(const Arguments& arguments) {
  arguments.at_most_one({"--db", "--coordinator"});
  if (arguments.given("--coordinator")) return {{}, read_remote(arguments)};
  return {read_database_path(arguments), std::nullopt};
}

}  // namespace bydiv
