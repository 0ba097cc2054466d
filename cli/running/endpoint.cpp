#include "cli/running/endpoint.h"

#include <fmt/format.h>

#include "client/credentials.h"
#include "common/base/errors.h"
#include "coordinator/service/coordinator.h"

namespace bydiv {
namespace {

std::unique_ptr<Coordinator> serve_file(const std::filesystem::path& database,
                                        Endpoint::Access access) {
  std::error_code unreadable;  // the coordinator then names the cause
  if (access != Endpoint::Access::kCreate && !std::filesystem::exists(database, unreadable) &&
      !unreadable) {
    throw InputError(fmt::format(
        "there is no database {}; give --db FILE or --coordinator HOST:PORT", database.string()));
  }
  return std::make_unique<Coordinator>(
      CoordinatorOptions{.database = database, .read_only = access == Endpoint::Access::kRead});
}

}  // namespace

RpcConnection connect_to(const Remote& remote) {
  if (remote.credentials.empty()) return {remote.address.text(), std::nullopt};
  return {remote.address.text(), read_client_credentials(remote.credentials)};
}

Endpoint::Endpoint(const Source& source, Access access)
    : local_(source.remote ? nullptr : serve_file(source.database, access)),
      connection_(source.remote ? connect_to(*source.remote) : RpcConnection(local_->channel())) {}

Endpoint::~Endpoint() = default;

}  // namespace bydiv
