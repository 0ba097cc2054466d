#include "coordinator/service/coordinator.h"

#include <fmt/format.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <spdlog/spdlog.h>

#include <thread>

#include "common/limits.h"
#include "coordinator/scheduler.h"
#include "coordinator/service/access.h"
#include "coordinator/service/services.h"

namespace bydiv {
namespace {

// Each call has a thread. This many stay for later calls, which saves starting one for each.
constexpr int kSpareThreads = 64;
// After this long, a stop cancels the calls that are still running.
constexpr std::chrono::seconds kStopGrace{2};

void set_server_limits(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, kSpareThreads);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // else two could share a port
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kMinKeepaliveMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  // Frees the connections of machines that have vanished.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 12 * kMinKeepaliveMilliseconds);
}

void keep_ticking(const std::stop_token& stop, Scheduler& scheduler) {
  do {
    try {
      scheduler.tick();
    } catch (const StorageError& error) {
      spdlog::debug("no tick: {}", error.what());  // the store has said why
    } catch (const std::exception& error) {
      spdlog::error("cannot take back lapsed leases: {}", error.what());
    }
  } while (sleep_unless_stopped(scheduler.tick_period(), stop));
}

}  // namespace

struct Coordinator::Parts {
  explicit Parts(const CoordinatorOptions& options)
      : credentials(options.listener ? port_credentials(*options.listener) : nullptr),
        store(options.database,
              options.read_only ? Connection::Access::kReadOnly : Connection::Access::kReadWrite),
        scheduler(store, options.settings, options.clock, options.embedded),
        services{make_worker_service(scheduler), make_operator_service(scheduler),
                 make_result_service(scheduler), make_benchmark_service(store)} {}

  std::shared_ptr<grpc::ServerCredentials> credentials;
  Store store;
  Scheduler scheduler;
  std::array<std::unique_ptr<grpc::Service>, 4> services;
  int port = 0;
  std::unique_ptr<grpc::Server> server;
  std::jthread ticker;
};

Coordinator::Coordinator(const CoordinatorOptions& options)
    : parts_(std::make_unique<Parts>(options)) {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  set_server_limits(builder);
  for (const auto& service : parts_->services) builder.RegisterService(service.get());
  const std::string address = options.listener ? options.listener->address : "";
  if (options.listener) builder.AddListeningPort(address, parts_->credentials, &parts_->port);
  parts_->server = builder.BuildAndStart();
  if (!parts_->server) {
    throw InputError(fmt::format(
        "cannot listen on {}: the port is in use or reserved, or the address is not this machine's",
        address));
  }
  if (!options.read_only) parts_->ticker = std::jthread(keep_ticking, std::ref(parts_->scheduler));
}

Coordinator::~Coordinator() {
  parts_->scheduler.work_changed().close();
  parts_->scheduler.jobs_have_news().close();
  parts_->server->Shutdown(std::chrono::system_clock::now() + kStopGrace);
}

std::shared_ptr<grpc::Channel> Coordinator::channel() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  return parts_->server->InProcessChannel(arguments);
}

int Coordinator::port() const { return parts_->port; }

Store& Coordinator::store() { return parts_->store; }

}  // namespace bydiv
