#include "worker/bench/bench.h"

#include "cli/commands/commands.h"
#include "cli/options/worker_options.h"
#include "cli/output/bench_output.h"
#include "cli/running/bench_records.h"
#include "cli/running/endpoint.h"
#include "cli/running/signals.h"

namespace bydiv {
namespace {

void list_suites(Format format) {
  Output output(format);
  output.table("suites", {"suite", "question"});
  for (const bench::SuiteEntry& suite : bench::all_suites())
    output.row({suite.name, suite.question});
  output.finish();
}

void compare_stored_benchmarks(std::span<const bench::SuiteEntry> suites,
                               const Arguments& arguments) {
  const Endpoint endpoint(read_source(arguments), Endpoint::Access::kRead);
  std::vector<BenchmarkReport> reports = fetch_benchmarks(endpoint.connection());
  for (BenchmarkReport& report : reports) {
    std::erase_if(report.figures, [&](const Figure& figure) {
      return std::ranges::count(suites, figure.suite, &bench::SuiteEntry::name) == 0;
    });
  }
  print_comparison(reports, read_format(arguments));
}

void run_bench(const Arguments& arguments) {
  const Format format = read_format(arguments);
  arguments.at_most_one({"--list", "--compare"});
  if (arguments.given("--list")) return list_suites(format);
  const std::vector<bench::SuiteEntry> suites = read_suites(arguments, "SUITE");
  if (arguments.given("--compare")) return compare_stored_benchmarks(suites, arguments);

  const std::stop_token stop = stop_on_signals();
  const std::string name = read_worker_name(arguments);
  const auto engines = open_engines(choose_devices(arguments));
  std::optional<Endpoint> endpoint;
  if (arguments.given("--db") || arguments.given("--coordinator")) {
    endpoint.emplace(read_source(arguments), Endpoint::Access::kCreate);
  }
  const std::vector<BenchmarkReport> reports =
      benchmark_devices(suites, {arguments.given("--quick"), stop}, engines, name);
  // Printed before they are sent, so that the figures are not lost if the coordinator is away.
  print_benchmarks(reports, format);
  if (endpoint) record_benchmarks(endpoint->connection(), reports, stop);
}

}  // namespace

Command bench_command() {
  return {
      .name = "bench",
      .summary = "Measure what each device can do; with --db or --coordinator, store it too",
      .options = join({
          {{"SUITE", "NAME", "A suite, or several with commas between them; without it, all"},
           {"--list", "", "Name the suites"},
           {"--quick", "", "Verify everything, but on sizes too small to show full speed"},
           {"--compare", "", "Run nothing: rank the devices by their stored rates"}},
          worker_options(),
          source_options(),
          {format_option()},
      }),
      .examples = {"bydiv bench", "bydiv bench mulmod,approx --device cpu --format csv",
                   "bydiv bench search --coordinator localhost:7467",
                   "bydiv bench search --compare --db fleet.db"},
      .run = run_bench,
  };
}

}  // namespace bydiv
