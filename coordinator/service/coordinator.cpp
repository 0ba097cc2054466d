#include "coordinator/service/coordinator.h"

#include <fmt/format.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <thread>

#include "common/base/threads.h"
#include "common/limits.h"
#include "coordinator/scheduler.h"
#include "coordinator/service/access.h"
#include "coordinator/service/faults.h"
#include "coordinator/service/services.h"
#include "coordinator/service/transport/acceptor.h"
#include "coordinator/service/transport/handlers.h"

namespace bydiv {
namespace {

// Calls that write at the same time share one commit, so even a small machine gains from 16
// threads. A larger one uses more, to check witnesses.
size_t threads_for_workers() { return std::clamp(usable_cores(), 16, 24); }
// Fewer than the store has readers, so that queries always leave some to the workers' calls.
constexpr size_t kThreadsForOperators = 12;
// After this long, a stop cancels the calls that are still running.
constexpr std::chrono::seconds kStopGrace{2};

void set_server_limits(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kMinKeepaliveMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  // These two free the connections of clients that never speak, and of machines that have vanished.
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 12 * kMinKeepaliveMilliseconds);
}

std::unique_ptr<Acceptor> open_port(const Listener& listener) {
  raise_descriptor_limit();
  const bool everywhere = listener.host == "0.0.0.0" || listener.host == "::";  // IPv4 and IPv6
  try {
    return std::make_unique<Acceptor>(everywhere ? "" : listener.host, listener.port);
  } catch (const InputError& error) {
    const bool ipv6 = listener.host.find(':') != std::string::npos;
    throw InputError(fmt::format("cannot listen on {}:{}: {}",
                                 ipv6 ? '[' + listener.host + ']' : listener.host, listener.port,
                                 error.what()));
  }
}

void keep_ticking(const std::stop_token& stop, Scheduler& scheduler, Faults& faults) {
  do {
    try {
      scheduler.tick();
    } catch (const StorageError& error) {
      spdlog::debug("no tick: {}", error.what());  // the store has logged the cause
    } catch (const std::exception& error) {
      faults.raise_alarm(fmt::format("cannot take back lapsed leases: {}", error.what()));
    }
  } while (sleep_unless_stopped(scheduler.tick_period(), stop));
}

}  // namespace

// The members are destroyed from the last to the first, and each uses only those before it.
struct Coordinator::Parts {
  explicit Parts(const CoordinatorOptions& options)
      : credentials(options.listener ? port_credentials(*options.listener) : nullptr),
        store(options.database,
              options.read_only ? Connection::Access::kReadOnly : Connection::Access::kReadWrite),
        scheduler(store, options.settings, options.clocks, options.embedded),
        faults(scheduler),
        workers(make_lane(threads_for_workers(), scheduler.work_changed())),
        operators(make_lane(kThreadsForOperators, scheduler.jobs_have_news())),
        acceptor(options.listener ? open_port(*options.listener) : nullptr) {}

  ~Parts() {
    acceptor.reset();
    scheduler.work_changed().close();
    scheduler.jobs_have_news().close();
    if (server) server->Shutdown(std::chrono::system_clock::now() + kStopGrace);
  }

  Lane make_lane(size_t threads, ChangeSignal& signal) {
    return {ThreadPool(threads), LongPolls(signal, scheduler.report_period()),
            [this](const std::exception& error) { return faults.status_of(error); }};
  }

  void start_server() {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    set_server_limits(builder);
    for (const auto& service : table.services) builder.RegisterService(service.get());
    if (acceptor) {
      using Source = grpc::ServerBuilder::experimental_type::ExternalConnectionType;
      intake = builder.experimental().AddExternalConnectionAcceptor(Source::FROM_FD, credentials);
    }
    auto queue = builder.AddCompletionQueue();
    server = builder.BuildAndStart();
    if (!server) throw InputError("gRPC cannot start with this certificate and key");
    loop.emplace(std::move(queue));
    for (const Call::Factory& method : table.methods) Call::serve_all(method, loop->queue());
    if (!acceptor) return;
    acceptor->start([this](int socket) {
      grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters connection;
      connection.fd = socket;
      intake->HandleNewConnection(&connection);
    });
  }

  std::shared_ptr<grpc::ServerCredentials> credentials;
  Store store;
  Scheduler scheduler;
  Faults faults;
  ServiceTable table;
  std::unique_ptr<grpc::Server> server;
  std::optional<CallLoop> loop;
  Lane workers;
  Lane operators;
  std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> intake;
  std::unique_ptr<Acceptor> acceptor;
  std::jthread ticker;
};

Coordinator::Coordinator(const CoordinatorOptions& options)
    : parts_(std::make_unique<Parts>(options)) {
  Parts& parts = *parts_;
  add_worker_service(parts.table, parts.workers, parts.scheduler);
  add_operator_service(parts.table, parts.operators, parts.scheduler);
  add_result_service(parts.table, parts.operators, parts.scheduler);
  add_export_service(parts.table, parts.operators, parts.scheduler);
  add_benchmark_service(parts.table, parts.operators, parts.store);
  parts.start_server();
  if (options.read_only) return;
  parts.ticker = std::jthread(keep_ticking, std::ref(parts.scheduler), std::ref(parts.faults));
}

Coordinator::~Coordinator() = default;

std::shared_ptr<grpc::Channel> Coordinator::channel() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  return parts_->server->InProcessChannel(arguments);
}

int Coordinator::port() const { return parts_->acceptor ? parts_->acceptor->port() : 0; }

Store& Coordinator::store() { return parts_->store; }

}  // namespace bydiv
