#include "cli/running/bench_records.h"

#include <spdlog/spdlog.h>

#include "client/operator_client.h"
#include "client/outage.h"
#include "formats/text/text.h"
#include "proto/bydiv/v1/benchmark.grpc.pb.h"
#include "proto/convert_benchmark.h"

namespace bydiv {

std::vector<bench::SuiteEntry> read_suites(const Arguments& arguments, std::string_view option) {
  if (!arguments.given(option) || arguments.text(option) == "all") return bench::select_suites({});
  const std::vector<std::string_view> names = split_list(arguments.text(option));
  return bench::select_suites({names.begin(), names.end()});
}

std::vector<BenchmarkReport> benchmark_devices(
    std::span<const bench::SuiteEntry> suites, const bench::Options& options,
    std::span<const std::unique_ptr<SearchEngine>> engines, const std::string& name) {
  std::vector<BenchmarkReport> reports;
  for (const auto& engine : engines) {
    BenchmarkReport& report = reports.emplace_back(bench::run_suites(suites, options, *engine));
    report.worker_name = name;
    report.device_id = worker::device_id(engine->device(), name);
  }
  return reports;
}

void record_benchmarks(const RpcConnection& connection, std::span<const BenchmarkReport> reports,
                       const std::stop_token& stop) {
  for (const BenchmarkReport& report : reports) {
    v1::RecordBenchmarkRequest request;
    to_proto(report, request.mutable_benchmark());
    OperatorClient(connection, stop).unary(&v1::BenchmarkService::Stub::RecordBenchmark, request);
    spdlog::info("stored {} figures of {}", report.figures.size(), report.device_id);
  }
}

std::vector<BenchmarkReport> fetch_benchmarks(const RpcConnection& connection) {
  std::vector<BenchmarkReport> reports;
  for (v1::ListBenchmarksRequest request;;) {
    const v1::ListBenchmarksResponse page =
        OperatorClient(connection).unary(&v1::BenchmarkService::Stub::ListBenchmarks, request);
    if (page.benchmarks().empty()) return reports;
    for (const v1::Benchmark& message : page.benchmarks()) reports.push_back(from_proto(message));
    request.set_cursor(page.next_cursor());
  }
}

void report_benchmarks(std::span<const bench::SuiteEntry> suites,
                       std::span<const std::unique_ptr<SearchEngine>> engines,
                       const RpcConnection& connection, const worker::Options& options,
                       const std::stop_token& stop) {
  try {
    const auto reports = benchmark_devices(suites, {.stop = stop}, engines, options.name);
    retry_through_outage([&] { record_benchmarks(connection, reports, stop); }, stop,
                         options.give_up);
  } catch (const bench::Interrupted&) {
    return;
  } catch (const CallError& error) {
    if (error.kind() != CallError::Kind::kStopped) throw;
  }
}

}  // namespace bydiv
