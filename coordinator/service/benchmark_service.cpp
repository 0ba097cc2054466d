#include "coordinator/service/call_status.h"
#include "coordinator/service/services.h"
#include "coordinator/store/benchmarks.h"
#include "coordinator/store/store.h"
#include "proto/bydiv/v1/benchmark.grpc.pb.h"
#include "proto/convert_benchmark.h"

namespace bydiv {
namespace {

class BenchmarkHandlers final : public v1::BenchmarkService::Service {
 public:
  explicit BenchmarkHandlers(Store& store) : store_(store) {}

  grpc::Status RecordBenchmark(grpc::ServerContext* /*call*/,
                               const v1::RecordBenchmarkRequest* request,
                               v1::RecordBenchmarkResponse* /*response*/) override {
    return answer([&] {
      const BenchmarkReport report = from_proto(request->benchmark());
      store_.write([&](Connection& db) { store_benchmark(db, report); });
    });
  }

  grpc::Status ListBenchmarks(grpc::ServerContext* /*call*/,
                              const v1::ListBenchmarksRequest* request,
                              v1::ListBenchmarksResponse* response) override {
    return answer([&] {
      u64 cursor = request->cursor();
      for (const BenchmarkReport& report :
           store_.read([&](Connection& db) { return list_benchmarks(db, cursor); })) {
        to_proto(report, response->add_benchmarks());
      }
      response->set_next_cursor(cursor);
    });
  }

 private:
  Store& store_;
};

}  // namespace

std::unique_ptr<grpc::Service> make_benchmark_service(Store& store) {
  return std::make_unique<BenchmarkHandlers>(store);
}

}  // namespace bydiv
