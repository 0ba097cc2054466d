#include "coordinator/service/access.h"

#include <grpcpp/security/auth_metadata_processor.h>
#include <grpcpp/security/server_credentials.h>

#include "common/base/loopback.h"
#include "common/base/sha256.h"
#include "common/limits.h"

namespace bydiv {
namespace {

class TokenCheck final : public grpc::AuthMetadataProcessor {
 public:
  explicit TokenCheck(const Security& security)
      : workers_(security.worker_token_hashes), operators_(security.operator_token_hashes) {}

  [[nodiscard]] bool IsBlocking() const override { return false; }

  grpc::Status Process(const InputMetadata& metadata, grpc::AuthContext* /*context*/,
                       OutputMetadata* /*consumed*/, OutputMetadata* /*response*/) override {
    const auto value_of = [&](const char* key) {
      const auto entry = metadata.find(key);
      return entry == metadata.end() ? std::string_view()
                                     : std::string_view(entry->second.data(), entry->second.size());
    };
    const std::string_view method = value_of(":path");
    if (method.starts_with("/grpc.health.v1.Health/")) return grpc::Status::OK;

    const std::string_view bearer = value_of(kAuthorizationKey);
    const std::string_view prefix = kAuthorizationPrefix;
    if (!bearer.starts_with(prefix)) return {grpc::UNAUTHENTICATED, "the token is missing"};
    // The time of these comparisons can tell of a hash at most, which does not give the token.
    const std::string hash = sha256_hex(bearer.substr(prefix.size()));
    if (std::ranges::count(operators_, hash) > 0) return grpc::Status::OK;
    if (std::ranges::count(workers_, hash) == 0) {
      return {grpc::UNAUTHENTICATED, "the token is wrong"};
    }
    if (method.starts_with("/bydiv.v1.WorkerService/") || method.starts_with("/grpc.reflection.") ||
        method == "/bydiv.v1.BenchmarkService/RecordBenchmark") {
      return grpc::Status::OK;
    }
    return {grpc::PERMISSION_DENIED, "this needs an operator's credentials, not a worker's"};
  }

 private:
  std::vector<std::string> workers_;
  std::vector<std::string> operators_;
};

bool is_loopback_address(const std::string& address) {
  const std::string host = address.substr(0, address.rfind(':'));
  return is_loopback_host(host.starts_with('[') ? host.substr(1, host.size() - 2) : host);
}

}  // namespace

std::shared_ptr<grpc::ServerCredentials> port_credentials(const Listener& listener) {
  if (!listener.security) {
    if (!listener.insecure && !is_loopback_address(listener.address)) {
      throw InputError(listener.address + " is not a loopback address: it needs TLS and tokens");
    }
    return grpc::InsecureServerCredentials();
  }
  grpc::SslServerCredentialsOptions tls;
  tls.pem_key_cert_pairs.push_back(
      {listener.security->private_key_pem, listener.security->certificate_chain_pem});
  auto credentials = grpc::SslServerCredentials(tls);
  credentials->SetAuthMetadataProcessor(std::make_shared<TokenCheck>(*listener.security));
  return credentials;
}

}  // namespace bydiv
