#include "coordinator/service/services.h"
#include "coordinator/service/transport/handlers.h"
#include "coordinator/store/benchmarks.h"
#include "coordinator/store/store.h"
#include "proto/bydiv/v1/benchmark.grpc.pb.h"
#include "proto/convert_benchmark.h"

namespace bydiv {

void add_benchmark_service(ServiceTable& table, Lane& lane, Store& store) {
  using Service = v1::BenchmarkService::AsyncService;
  Handlers<Service> service(table, lane);

  service.unary(&Service::RequestRecordBenchmark, [&](const auto& request, auto& /*response*/) {
    const BenchmarkReport report = from_proto(request.benchmark());
    store.write([&](Connection& db) { store_benchmark(db, report); });
  });
  service.unary(&Service::RequestListBenchmarks, [&](const auto& request, auto& response) {
    u64 cursor = request.cursor();
    for (const BenchmarkReport& report :
         store.read([&](Connection& db) { return list_benchmarks(db, cursor); })) {
      to_proto(report, response.add_benchmarks());
    }
    response.set_next_cursor(cursor);
  });
}

}  // namespace bydiv
