#include "client/credentials.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <map>

#include "client/certificates.h"
#include "common/base/errors.h"
#include "common/base/sha256.h"
#include "formats/text/line_reader.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

struct CredentialsFile {
  std::map<std::string, std::vector<std::string>> values;
  std::string certificates;
  std::string private_key;
};

bool is_token(std::string_view text) {
  return text.size() >= 32 && std::ranges::all_of(text, [](char c) { return c > ' ' && c < 0x7f; });
}

CredentialsFile parse_credentials(const std::filesystem::path& path) {
  constexpr u64 kMaxLines = 10'000;
  CredentialsFile file;
  std::string* block = nullptr;
  LineReader lines(path);
  while (const auto raw = lines.next()) {
    const std::string_view line = trim(*raw);
    if (line.empty() || line.starts_with('#')) continue;
    if (lines.line_number() > kMaxLines) throw lines.error("too long for a credentials file");
    if (line.starts_with("-----BEGIN")) {
      block = line.ends_with("PRIVATE KEY-----") ? &file.private_key : &file.certificates;
    }
    if (block != nullptr) {
      block->append(line).append("\n");
      if (line.starts_with("-----END")) block = nullptr;
      continue;
    }
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos) {
      throw lines.error("this is not a line of a file made by 'bydiv credentials'");
    }
    file.values[std::string(trim(line.substr(0, equals)))].emplace_back(
        trim(line.substr(equals + 1)));
  }
  return file;
}

std::string client_credentials_text(std::string_view who, const std::string& token,
                                    const Certificates& certificates) {
  return fmt::format("# bydiv credentials for {}. Keep this file secret.\ntoken = {}\n{}", who,
                     token, certificates.authority);
}

// The file is never readable by others, not even for a moment.
void write_secret_file(const std::filesystem::path& path, std::string_view text) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  const bool written = file >= 0 &&
                       write(file, text.data(), text.size()) == static_cast<ssize_t>(text.size()) &&
                       fsync(file) == 0;
  const std::error_code cause(errno, std::generic_category());
  if (file >= 0) close(file);
  if (written) return;
  if (file >= 0) unlink(path.c_str());
  throw InputError(fmt::format("cannot create {}: {}", path.string(), cause.message()));
}

}  // namespace

std::vector<std::filesystem::path> create_credentials(const std::filesystem::path& directory,
                                                      const std::vector<std::string>& hosts) {
  const Certificates certificates = make_certificates(kCoordinatorTlsName, hosts);
  const std::string worker_token = random_token();
  const std::string operator_token = random_token();
  const std::string reader_token = random_token();
  const std::pair<const char*, std::string> files[] = {
      {"coordinator.credentials",
       fmt::format("# bydiv credentials for the coordinator. Keep this file secret.\n"
                   "worker-token-sha256 = {}\noperator-token-sha256 = {}\n"
                   "reader-token-sha256 = {}\n{}{}",
                   sha256_hex(worker_token), sha256_hex(operator_token), sha256_hex(reader_token),
                   certificates.server, certificates.server_key)},
      {"worker.credentials", client_credentials_text("workers", worker_token, certificates)},
      {"operator.credentials", client_credentials_text("operators", operator_token, certificates)},
      {"reader.credentials", client_credentials_text("readers", reader_token, certificates)},
  };

  std::error_code ignored;  // creating the first file then names the cause
  std::filesystem::create_directories(directory, ignored);
  std::vector<std::filesystem::path> written;
  try {
    for (const auto& [name, text] : files) {
      write_secret_file(directory / name, text);
      written.push_back(directory / name);
    }
  } catch (const InputError&) {
    for (const auto& path : written) std::filesystem::remove(path, ignored);
    throw;
  }
  return written;
}

Security read_coordinator_credentials(const std::filesystem::path& file) {
  CredentialsFile parsed = parse_credentials(file);
  Security security{parsed.certificates, parsed.private_key, parsed.values["worker-token-sha256"],
                    parsed.values["operator-token-sha256"], parsed.values["reader-token-sha256"]};
  if (security.private_key_pem.empty() || security.operator_token_hashes.empty()) {
    throw InputError(fmt::format(
        "{} lacks a private key or token hashes; the coordinator needs coordinator.credentials",
        file.string()));
  }
  if (!key_fits_certificate(security.private_key_pem, security.certificate_chain_pem)) {
    throw InputError(fmt::format("{}: its certificate or its key is damaged", file.string()));
  }
  return security;
}

ClientCredentials read_client_credentials(const std::filesystem::path& file) {
  CredentialsFile parsed = parse_credentials(file);
  const std::vector<std::string>& tokens = parsed.values["token"];
  if (tokens.size() != 1 || !is_token(tokens[0])) {
    throw InputError(
        fmt::format("{} does not hold one whole token; give worker.credentials, "
                    "operator.credentials or reader.credentials",
                    file.string()));
  }
  if (!is_certificate(parsed.certificates)) {
    throw InputError(fmt::format("{}: its certificate is missing or damaged", file.string()));
  }
  return {parsed.certificates, tokens[0]};
}

}  // namespace bydiv
