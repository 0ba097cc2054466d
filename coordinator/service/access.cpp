#include "coordinator/service/access.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>
#include <grpcpp/security/auth_metadata_processor.h>
#include <grpcpp/security/server_credentials.h>

#include <algorithm>

#include "common/base/errors.h"
#include "common/base/loopback.h"
#include "common/base/sha256.h"
#include "common/limits.h"

namespace bydiv {
namespace {

// Whether the .proto files mark the call, such as "/bydiv.v1.ResultService/ListFactors", as one
// that changes nothing. A call without the mark counts as writing.
bool only_reads(std::string_view method) {
  const auto* const call = google::protobuf::DescriptorPool::generated_pool()->FindMethodByName(
      absl::StrJoin(absl::StrSplit(std::string(method), '/', absl::SkipEmpty()), "."));
  return call != nullptr &&
         call->options().idempotency_level() == google::protobuf::MethodOptions::NO_SIDE_EFFECTS;
}

grpc::Status check_access(Role role, std::string_view method) {
  if (role == Role::kStranger) return {grpc::UNAUTHENTICATED, "the token is wrong"};
  if (role == Role::kOperator || method.starts_with("/grpc.reflection.")) return grpc::Status::OK;
  if (role == Role::kReader) {
    if (only_reads(method)) return grpc::Status::OK;
    return {grpc::PERMISSION_DENIED, "these credentials are read-only; this needs an operator's"};
  }
  if (method.starts_with("/bydiv.v1.WorkerService/") ||
      method == "/bydiv.v1.BenchmarkService/RecordBenchmark") {
    return grpc::Status::OK;
  }
  return {grpc::PERMISSION_DENIED, "this needs an operator's credentials, not a worker's"};
}

class TokenCheck final : public grpc::AuthMetadataProcessor {
 public:
  explicit TokenCheck(Security security) : security_(std::move(security)) {}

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
    return check_access(role_of(bearer.substr(prefix.size()), security_), method);
  }

 private:
  Security security_;
};

}  // namespace

Role role_of(std::string_view token, const Security& security) {
  // These comparisons need not take constant time: a hash does not give its token away.
  const std::string hash = sha256_hex(token);
  if (std::ranges::count(security.operator_token_hashes, hash) > 0) return Role::kOperator;
  if (std::ranges::count(security.reader_token_hashes, hash) > 0) return Role::kReader;
  if (std::ranges::count(security.worker_token_hashes, hash) > 0) return Role::kWorker;
  return Role::kStranger;
}

std::shared_ptr<grpc::ServerCredentials> port_credentials(const Listener& listener) {
  if (!listener.security) {
    if (!listener.insecure && !is_loopback_host(listener.host)) {
      throw InputError(listener.host + " is not a loopback address: it needs TLS and tokens");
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
