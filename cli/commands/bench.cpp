#include "worker/bench/bench.h"

#include "cli/bench_output.h"
#include "cli/commands.h"
#include "cli/device_options.h"
#include "cli/split.h"

namespace bydiv {
namespace {

void list_suites(Format format) {
  Output output(format);
  output.table("suites", {"suite", "question"});
  for (const bench::SuiteEntry& suite : bench::all_suites())
    output.row({suite.name, suite.question});
  output.finish();
}

void run_bench(const Arguments& arguments) {
  const Format format = read_format(arguments);
  if (arguments.given("--list")) return list_suites(format);

  std::vector<std::string> names;
  if (arguments.given("SUITE")) {
    for (const std::string_view name : split_list(arguments.text("SUITE")))
      names.emplace_back(name);
  }
  const std::vector<bench::SuiteEntry> suites = bench::select_suites(names);

  // One device at a time, so that they do not compete for the host.
  std::vector<BenchmarkReport> reports;
  for (const auto& engine : open_engines(choose_devices(arguments))) {
    reports.push_back(bench::run_suites(suites, arguments.given("--quick"), *engine));
  }
  print_benchmarks(reports, format);
}

}  // namespace

Command bench_command() {
  return {
      .name = "bench",
      .summary = "Measure what each device can do, and compare variants of kernels",
      .options = join({
          {{"SUITE", "NAME", "A suite, or several with commas between them; without it, all"},
           {"--list", "", "Name the suites"},
           {"--quick", "", "Verify everything, but on sizes too small to show full speed"}},
          device_options(),
          {format_option()},
      }),
      .examples = {"bydiv bench", "bydiv bench search --format csv",
                   "bydiv bench mulmod,approx --device cpu"},
      .run = run_bench,
  };
}

}  // namespace bydiv
