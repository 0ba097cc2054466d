// Where a command finds its data: --db FILE, or --coordinator HOST:PORT with its credentials.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cli/options/command.h"

namespace bydiv {

[[nodiscard]] Option database_option();
[[nodiscard]] std::filesystem::path read_database_path(const Arguments& arguments);

struct Address {
  std::string host;  // an IPv6 address without its brackets
  int port = 0;

  [[nodiscard]] std::string text() const;
};

// Parses HOST:PORT or [IPV6]:PORT. Throws InputError, naming the value as `what`.
[[nodiscard]] Address parse_address(std::string_view text, std::string_view what);

// For an address that is used without credentials: throws InputError unless it is loopback, or
// `insecure` is set.
void require_loopback(const Address& address, bool insecure);

struct Remote {
  Address address;
  std::filesystem::path credentials;  // empty for a connection without TLS or a token
};

// --coordinator, --credentials and --insecure.
[[nodiscard]] Options remote_options(bool required);

// Throws InputError for an address off this machine with neither credentials nor --insecure.
[[nodiscard]] Remote read_remote(const Arguments& arguments);

struct Source {
  std::filesystem::path database;  // unused if there is a remote
  std::optional<Remote> remote;
};

// --db and remote_options().
[[nodiscard]] Options source_options();
[[nodiscard]] Source read_source(const Arguments& arguments);

}  // namespace bydiv
