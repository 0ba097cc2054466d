// The files that secure a fleet. Each is text: "key = value" lines, and PEM blocks.
//
//   coordinator.credentials   its certificate and key, and the hashes of the tokens that it accepts
//   worker.credentials        the authority's certificate, and a token that can only do work
//   operator.credentials      the same, with a token that can do everything
//   reader.credentials        the same, with a token that can only query
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "client/connection.h"
#include "proto/security.h"

namespace bydiv {

// Makes the directory if need be, and returns the files. `hosts` are further names or addresses for
// the certificate. Throws InputError, having changed nothing, if one of the files exists.
std::vector<std::filesystem::path> create_credentials(const std::filesystem::path& directory,
                                                      const std::vector<std::string>& hosts);

// These throw InputError for a file that is damaged, or that is a client's where the coordinator's
// is wanted or the reverse. The message never quotes the file, which holds secrets.
[[nodiscard]] Security read_coordinator_credentials(const std::filesystem::path& file);
[[nodiscard]] ClientCredentials read_client_credentials(const std::filesystem::path& file);

}  // namespace bydiv
