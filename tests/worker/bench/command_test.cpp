#include <gmock/gmock.h>

#include "tests/support/fleet.h"

namespace bydiv::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

TEST(BenchCommand, ListsTheSuitesAndRefusesOthers) {
  const TempDir directory;
  EXPECT_THAT(run(directory, words("bench --list")).out,
              ContainsRegex("search .*mulmod .*batch-add .*vector-add .*approx .*conditional "));
  const Outcome unknown = run(directory, words("bench vector"));
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("no suite 'vector'"));
}

TEST(BenchCommand, PrintsEachFormat) {
  const TempDir directory;
  const auto printed = [&](const std::string& format) {
    const Outcome outcome =
        run(directory, words("bench vector-add --quick --device cpu --format " + format));
    EXPECT_EQ(outcome.status, 0) << outcome;
    return outcome.out;
  };
  EXPECT_THAT(printed("text"),
              ContainsRegex("build: bydiv .*GB/s.*float4 .*result: (float.? wins|no winner)"));
  EXPECT_THAT(printed("csv"),
              ContainsRegex("^suite,workload,variant,metric,value,unit,spread,device,.*"
                            "vector-add,1 Mi floats,float2,rate,[0-9.]+,GB/s,"));
  write_file(directory / "out.json", printed("json"));
  EXPECT_EQ(sql(directory, ":memory:",
                "SELECT count(*) FROM json_each(CAST(readfile('out.json') AS TEXT), '$.figures') "
                "WHERE value ->> 'metric' = 'rate' AND value ->> 'value' > 0"),
            "4");
}

using StoredBenchmarks = FleetTest;

TEST_F(StoredBenchmarks, KeepTheLatestOfEachDeviceAndRankThem) {
  const std::string bench = "bench vector-add --quick --device cpu";
  succeed(bench);
  EXPECT_FALSE(std::filesystem::exists(directory_ / "bydiv.db"));
  for (const char* name : {"a", "b", "a"}) succeed(bench + " --db bydiv.db --name " + name);
  EXPECT_EQ(query("SELECT device_id, count(*) FROM benchmarks WHERE metric = 'rate' GROUP BY 1"),
            "cpu:a|4\ncpu:b|4");

  query(
      "UPDATE benchmark_figure SET value = (SELECT iif(worker = 'a', 50, 200) FROM benchmark "
      "WHERE id = benchmark_id)");
  EXPECT_THAT(succeed("bench --compare --format csv"),
              ContainsRegex("float4,200,GB/s,1,b,[^\n]*\n[^\n]*float4,50,GB/s,0.25,a,"));
  EXPECT_THAT(succeed("bench approx --compare"), HasSubstr("No benchmarks are stored"));
  expect_failure("bench --compare --db missing.db", 2, "there is no database");
}

TEST_F(StoredBenchmarks, ReachTheCoordinatorWithAWorkersTokenWhichCannotReadThem) {
  succeed("credentials keys");
  const std::string as_worker = " --credentials keys/worker.credentials";
  const auto worker = start_worker("node", "--bench batch-add --exit-when-idle" + as_worker);
  start_coordinator("--credentials keys/coordinator.credentials");
  EXPECT_EQ(worker->wait().status, 0) << worker->err();
  EXPECT_EQ(query("SELECT DISTINCT suite, quick FROM benchmarks JOIN workers USING (device_id)"),
            "batch-add|0");
  EXPECT_THAT(succeed("bench --compare --credentials keys/operator.credentials" + remote()),
              ContainsRegex("batch-add +batches of 128 +shared .* node "));
  expect_failure("bench --compare" + as_worker + remote(), 1, "an operator's credentials");
  expect_failure("worker --bench nope" + remote(), 2, "no suite 'nope'");
}

TEST_F(StoredBenchmarks, ArePrintedEvenIfTheCoordinatorIsAway) {
  const Outcome outcome = run(directory_, words("bench batch-add --quick --device cpu" + remote()));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("G points/s"));
}

TEST_F(StoredBenchmarks, DoNotHoldUpAWorkerThatIsStopped) {
  const auto worker = start_worker("node", "--bench all");
  worker->wait_for_log("Benchmarking search");
  worker->signal(SIGTERM);
  const Outcome outcome = worker->wait();
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("Benchmarking conditional")));
}

}  // namespace
}  // namespace bydiv::test
