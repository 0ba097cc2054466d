// The little that the credentials need from OpenSSL. Certificates and keys are PEM text.
#pragma once

#include <string>
#include <vector>

namespace bydiv {

struct Certificates {
  std::string authority;
  std::string server;
  std::string server_key;
};

// Makes a certificate authority and the coordinator's certificate, signed by it. The authority's
// key is then thrown away, so it can never sign another. `hosts` are further DNS names or IP
// addresses. Throws InputError if one is malformed.
[[nodiscard]] Certificates make_certificates(const std::string& name,
                                             const std::vector<std::string>& hosts);

[[nodiscard]] bool is_certificate(const std::string& pem);
[[nodiscard]] bool key_fits_certificate(const std::string& key, const std::string& certificate);

// 256 random bits, in hex.
[[nodiscard]] std::string random_token();

}  // namespace bydiv
