#include "client/certificates.h"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <array>
#include <memory>

#include "common/base/errors.h"

namespace bydiv {
namespace {

template <class T, auto Free>
struct OpensslFree {
  void operator()(T* object) const { Free(object); }
};

template <class T, auto Free>
using OpensslPointer = std::unique_ptr<T, OpensslFree<T, Free>>;

using OpensslKey = OpensslPointer<EVP_PKEY, EVP_PKEY_free>;
using OpensslCertificate = OpensslPointer<X509, X509_free>;
using OpensslBuffer = OpensslPointer<BIO, BIO_free>;

void check_openssl(bool succeeded) {
  if (succeeded) return;
  std::array<char, 256> cause{};
  ERR_error_string_n(ERR_get_error(), cause.data(), cause.size());
  throw std::runtime_error(fmt::format("OpenSSL failed: {}", cause.data()));
}

OpensslKey make_key() {
  OpensslKey key(EVP_EC_gen("P-256"));
  check_openssl(key != nullptr);
  return key;
}

using Extensions = std::vector<std::pair<int, std::string>>;

// Without an issuer, the certificate is self-signed.
OpensslCertificate make_certificate(const std::string& name, EVP_PKEY* key, X509* issuer,
                                    EVP_PKEY* issuer_key, const Extensions& extensions) {
  constexpr int kDaysValid = 3650;
  OpensslCertificate owner(X509_new());
  X509* const certificate = owner.get();
  check_openssl(certificate != nullptr);
  if (issuer == nullptr) issuer = certificate;
  const auto* const name_bytes = reinterpret_cast<const unsigned char*>(name.c_str());
  check_openssl(
      X509_set_version(certificate, X509_VERSION_3) == 1 &&
      ASN1_INTEGER_set(X509_get_serialNumber(certificate), issuer == certificate ? 1 : 2) == 1 &&
      // Valid since yesterday, for nodes whose clocks lag.
      X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, nullptr) != nullptr &&
      X509_time_adj_ex(X509_getm_notAfter(certificate), kDaysValid, 0, nullptr) != nullptr &&
      X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC, name_bytes,
                                 -1, -1, 0) == 1 &&
      X509_set_issuer_name(certificate, X509_get_subject_name(issuer)) == 1 &&
      X509_set_pubkey(certificate, key) == 1);

  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  for (const auto& [id, value] : extensions) {
    const OpensslPointer<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str()));
    check_openssl(extension != nullptr && X509_add_ext(certificate, extension.get(), -1) == 1);
  }
  check_openssl(X509_sign(certificate, issuer_key, EVP_sha256()) > 0);
  return owner;
}

template <class Write>
std::string to_pem(const Write& write) {
  const OpensslBuffer buffer(BIO_new(BIO_s_mem()));
  check_openssl(buffer != nullptr && write(buffer.get()) == 1);
  char* data = nullptr;
  const long size = BIO_get_mem_data(buffer.get(), &data);
  return {data, static_cast<size_t>(size)};
}

std::string certificate_pem(const OpensslCertificate& certificate) {
  return to_pem([&](BIO* out) { return PEM_write_bio_X509(out, certificate.get()); });
}

OpensslBuffer pem_reader(const std::string& pem) {
  return OpensslBuffer(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
}

// A passphrase callback that always fails. Without a callback, OpenSSL would ask on the terminal.
int no_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

OpensslCertificate parse_certificate(const std::string& pem) {
  return OpensslCertificate(
      PEM_read_bio_X509(pem_reader(pem).get(), nullptr, no_passphrase, nullptr));
}

std::string alternative_name(const std::string& host) {
  const OpensslPointer<ASN1_OCTET_STRING, ASN1_OCTET_STRING_free> address(
      a2i_IPADDRESS(host.c_str()));
  const auto made_of = [&](std::string_view marks) {
    return !host.empty() && std::ranges::all_of(host, [&](unsigned char c) {
      return std::isalnum(c) != 0 || marks.find(static_cast<char>(c)) != std::string_view::npos;
    });
  };
  if (address != nullptr && made_of(".:")) return "IP:" + host;
  if (made_of(".-*")) return "DNS:" + host;
  throw InputError(fmt::format("'{}' is neither a host name nor an IP address", host));
}

}  // namespace

Certificates make_certificates(const std::string& name, const std::vector<std::string>& hosts) {
  std::string names = "DNS:" + name + ",DNS:localhost,IP:127.0.0.1,IP:::1";
  for (const std::string& host : hosts) names += "," + alternative_name(host);

  const OpensslKey authority_key = make_key();
  const OpensslCertificate authority =
      make_certificate("bydiv authority " + random_token().substr(0, 16), authority_key.get(),
                       nullptr, authority_key.get(),
                       {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                        {NID_key_usage, "critical,keyCertSign"},
                        {NID_subject_key_identifier, "hash"}});
  const OpensslKey key = make_key();
  const OpensslCertificate server =
      make_certificate(name, key.get(), authority.get(), authority_key.get(),
                       {{NID_basic_constraints, "critical,CA:FALSE"},
                        {NID_key_usage, "critical,digitalSignature"},
                        {NID_ext_key_usage, "serverAuth"},
                        {NID_authority_key_identifier, "keyid"},
                        {NID_subject_alt_name, names}});
  return {certificate_pem(authority), certificate_pem(server), to_pem([&](BIO* out) {
            return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
          })};
}

bool is_certificate(const std::string& pem) { return parse_certificate(pem) != nullptr; }

bool key_fits_certificate(const std::string& key, const std::string& certificate) {
  const OpensslCertificate parsed = parse_certificate(certificate);
  const OpensslKey secret(
      PEM_read_bio_PrivateKey(pem_reader(key).get(), nullptr, no_passphrase, nullptr));
  return parsed != nullptr && secret != nullptr &&
         X509_check_private_key(parsed.get(), secret.get()) == 1;
}

std::string random_token() {
  std::array<unsigned char, 32> bytes{};
  check_openssl(RAND_bytes(bytes.data(), static_cast<int>(bytes.size())) == 1);
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace bydiv
