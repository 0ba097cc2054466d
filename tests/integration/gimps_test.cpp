// `bydiv gimps`, `export` and proof files, as real processes.
#include <csignal>
#include <deque>
#include <random>
#include <sstream>
#include <thread>

#include "cli/running/endpoint.h"
#include "client/result_calls.h"
#include "common/math/primality.h"
#include "formats/gimps/proof_line.h"
#include "tests/support/file_fixtures.h"
#include "tests/support/result_summaries.h"

namespace bydiv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Gimps : public testing::Test {
 protected:
  Outcome expect(int status, const std::string& line, const std::string& input = "") {
    Outcome outcome = run(folder_, words(line), {.input = input});
    EXPECT_EQ(outcome.status, status) << line << '\n' << outcome;
    return outcome;
  }

  // Works the lines in a folder without earlier results, and returns the log.
  std::string work(const std::string& lines, const std::string& options = "") {
    std::filesystem::remove(folder_ / "results.json.txt");
    put("worktodo.txt", lines);
    return expect(0, gimps_ + " --exit-when-idle " + options).err;
  }

  void put(const std::string& name, const std::string& content) {
    write_file(folder_ / "edited", content);
    std::filesystem::rename(folder_ / "edited", folder_ / name);
  }
  bool has(const std::string& name) { return std::filesystem::exists(folder_ / name); }
  std::string text(const std::string& name) { return has(name) ? read_file(folder_ / name) : ""; }
  Words results() { return result_summaries(text("results.json.txt")); }
  Words exported(const std::string& options) {
    return result_summaries(expect(0, "export " + options).out);
  }

  static std::string lines_for(const std::vector<u64>& exponents, const std::string& levels) {
    std::string lines;
    for (const u64 p : exponents) lines += "Factor=N/A," + std::to_string(p) + ',' + levels + '\n';
    return lines;
  }

  TempDir folder_;
  const std::string on_cpu_ = " --device cpu --threads 1";
  const std::string gimps_ = "gimps ." + on_cpu_;
};

TEST_F(Gimps, WaitsForLinesShowsProgressAndCancelsARemovedLine) {
  EXPECT_THAT(expect(2, "gimps missing").err, HasSubstr("no folder missing"));
  Process gimps(folder_, words(gimps_ + " --audit-rate 0"));
  gimps.wait_for_log("waiting for work lines");
  EXPECT_THAT(expect(2, gimps_).err, HasSubstr("another bydiv"));
  put("worktodo.add", "Factor=100003,1,40\nFactor=140000041,72,73\n");
  const std::string progress = "M140000041_72-73_1000000.ckp";
  ASSERT_TRUE(wait_until([&] {
    const Words fields = words(text(progress));
    return fields.size() == 10 && fields[5] != "0" && fields[8] != "0";
  })) << gimps.err();
  ASSERT_TRUE(wait_until([&] { return !results().empty(); }));
  put("worktodo.txt", "");
  ASSERT_TRUE(wait_until([&] { return !has(progress); }));
  gimps.signal(SIGTERM);
  EXPECT_EQ(gimps.wait().status, 0) << gimps.err();
  EXPECT_THAT(results(), ElementsAre("100003 1:23 6400193"));
  EXPECT_EQ(sql(folder_, "bydiv.db", "SELECT state FROM jobs ORDER BY id"), "done\ncancelled");
}

TEST_F(Gimps, OptionsOverrideTheSettingsOfMfaktc) {
  const std::string lines = "Factor=113,1,20\nFactor=29,9,20\nFactor=31,1,20\n";
  EXPECT_THAT(work(lines),
              HasSubstr("stages off (default), after a factor finish-level (default)"));
  EXPECT_THAT(results(), UnorderedElementsAre("113 1:12 3391", "29 9:11 1103", "31 1:20"));

  put("mfaktc.ini", "Stages=0\r\nStopAfterFactor=1\r\nV5UserID=ann\r\nComputerID=box\r\n");
  EXPECT_THAT(
      work(lines, "--computer other"),
      HasSubstr("continue (mfaktc.ini), user ann (mfaktc.ini), computer other (--computer)"));
  EXPECT_THAT(results(),
              UnorderedElementsAre("113 1:20 3391 23279 65993", "29 9:20 1103 2089", "31 1:20"));
  EXPECT_THAT(text("results.json.txt"), HasSubstr(R"("user":"ann","computer":"other")"));

  work(lines, "--after-factor stop");
  EXPECT_THAT(results(), UnorderedElementsAre("113 1:20* 3391", "29 9:20* 1103", "31 1:20"));
  EXPECT_EQ(text("worktodo.txt"), "");
  EXPECT_THAT(expect(2, gimps_ + " --coordinator localhost:1").err, HasSubstr("--device"));
}

// M31 and M37 can have no factor above 2^31, so their long stages take no time.
TEST_F(Gimps, EachStageHasAResultAndAFactorDropsTheRest) {
  work("Factor=37,1,48\n", "--stages on --after-factor continue");
  EXPECT_THAT(results(), ElementsAre("37 1:46 223 616318177", "37 46:47", "37 47:48"));
  work("Factor=37,10,48\nFactor=31,45,48\n", "--stages on");
  EXPECT_THAT(results(),
              UnorderedElementsAre("37 10:30 616318177", "31 45:46", "31 46:47", "31 47:48"));
  EXPECT_EQ(text("worktodo.txt"), "");
}

TEST_F(Gimps, TheFactorsOfACheckpointAreKept) {
  put("M113_1-20_4620.ckp", "M113 1 20 4620 0.24: 1000 2 78939089,3393 5000 00000000");
  put("M29.ckp", "M29 1 20 4620 0.23: 1000 1 \"233\" 5000 00000000");
  const std::string log = work("Factor=113,1,20\n", "--after-factor continue");
  EXPECT_THAT(log, HasSubstr("the factor 23279 of M113 is verified and kept"));
  EXPECT_THAT(log, HasSubstr("3393 does not divide M113"));
  EXPECT_THAT(log, HasSubstr("M113 from 2^1 to 2^20 starts again"));
  EXPECT_THAT(log, HasSubstr("add the line Factor=29,1,20"));
  EXPECT_TRUE(has("M113_1-20_4620.ckp.old") && has("M29.ckp"));
  EXPECT_THAT(results(), ElementsAre("113 1:20 3391 23279 65993"));
  EXPECT_THAT(expect(0, "results 29").out, HasSubstr("233"));
}

TEST_F(Gimps, ShortLinesShareJobsAndProofsAndGetOneResultWhereverItIsKilled) {
  const std::vector<u64> exponents = primes_in({3'000'000'000, 3'000'026'000});
  ASSERT_GT(exponents.size(), 1100U);
  put("worktodo.txt", lines_for(exponents, "48,49"));
  std::mt19937 moments(1);
  for (int run = 0; run < 4; ++run) {
    Process gimps(folder_, words(gimps_ + " --proofs"));
    gimps.wait_for_log("self-test");
    std::this_thread::sleep_for(std::chrono::milliseconds(moments() % 500));
  }
  expect(0, gimps_ + " --proofs --exit-when-idle");
  std::vector<u64> reported;
  for (const std::string& result : results()) reported.push_back(std::stoull(result));
  std::ranges::sort(reported);
  EXPECT_EQ(reported, exponents);
  EXPECT_LE(std::stoi(sql(folder_, "bydiv.db", "SELECT count(*) FROM jobs")), 4);

  std::vector<u64> proved;
  std::istringstream proofs(text("results.proofs.txt"));
  for (std::string line; std::getline(proofs, line);) {
    for (const Proof::Part& part : parse_proof(line).parts) {
      std::ranges::copy(list_exponents(part.block), std::back_inserter(proved));
    }
  }
  std::ranges::sort(proved);
  proved.erase(std::unique(proved.begin(), proved.end()), proved.end());
  EXPECT_EQ(proved, exponents);
  expect(0, "verify results.proofs.txt");
}

TEST_F(Gimps, AFolderKeepsAFleetBusyThroughARestartOfTheCoordinator) {
  const std::string address = free_address();
  const std::string remote = " --coordinator " + address;
  const Words serve = words("coordinator --db fleet.db --listen " + address);
  std::optional<Process> coordinator(std::in_place, folder_, serve);
  coordinator->wait_for_log(address);
  std::deque<Process> workers;
  for (const char* name : {"a", "b", "c"}) {
    workers.emplace_back(folder_, words("worker --name " + (name + remote) + on_cpu_));
  }
  put("worktodo.txt", lines_for({140000041, 332200007}, "73,74"));
  Process gimps(folder_, words("gimps ." + remote));
  ASSERT_TRUE(wait_until([&] {
    return sql(folder_, "fleet.db", "SELECT count(DISTINCT device_id) FROM lease") == "3";
  })) << gimps.err();

  coordinator.emplace(folder_, serve);
  put("worktodo.txt", "Factor=100003,1,40\n");
  ASSERT_TRUE(wait_until([&] { return text("worktodo.txt").empty(); })) << gimps.err();
  EXPECT_THAT(results(), ElementsAre("100003 1:23 6400193"));
  EXPECT_EQ(sql(folder_, "fleet.db", "SELECT state FROM jobs ORDER BY id"),
            "cancelled\ncancelled\ndone");
}

TEST_F(Gimps, OtherFormsHaveTextResultsOnly) {
  const std::string lines =
      "Factor=29,1,20\nMMFactor=31,48,49\nMMFactor=127,1000,2000\nFermatFactor=7,1,1000\n";
  work(lines, "--form wagstaff --after-factor continue --proofs");
  const std::string written = text("results.txt");
  for (const char* part : {"W29 has a factor: 59", "MM31 has a factor: 295257526626031",
                           "no factor for MM127", "F5 has a factor: 641"}) {
    EXPECT_THAT(written, HasSubstr(part));
  }
  EXPECT_FALSE(has("results.json.txt"));
  EXPECT_THAT(exported(""), ElementsAre());
  EXPECT_THAT(written, HasSubstr(expect(0, "export --form wagstaff").out));
  expect(0, "verify results.proofs.txt");

  put("worktodo.txt", lines);  // as after a crash between the two files
  expect(0, "search --worktodo worktodo.txt --form wagstaff" + on_cpu_);
  EXPECT_EQ(text("results.txt"), written);
  EXPECT_EQ(text("worktodo.txt"), "");
}

TEST_F(Gimps, ACompleteResultIsExportedUnchanged) {
  const std::string search = "search --worktodo worktodo.txt" + on_cpu_;
  put("worktodo.txt", "Factor=113,1,20\n");
  expect(0, search);
  const std::string complete = expect(0, "export --format primenet").out;
  EXPECT_THAT(result_summaries(complete), ElementsAre("113 1:20 3391 23279 65993"));
  for (const std::string& later :
       {search + " --stop-at-first", gimps_ + " --exit-when-idle", search + " --witness-bits 4"}) {
    std::filesystem::remove(folder_ / "results.json.txt");
    put("worktodo.txt", "Factor=113,1,20\n");
    expect(0, later);
    EXPECT_EQ(expect(0, "export --format primenet").out, complete) << later;
  }
}

TEST_F(Gimps, SearchedWorkIsExportedByWholeLevels) {
  expect(0, "import -",
         "M113 has a factor: 23279\nM131 has a factor: 263\n"
         "no factor for M101 from 2^1 to 2^30\n");
  expect(0, "search 113 --divisors 2^10:70000" + on_cpu_);  // ends inside the level of 65993
  expect(0, "search 101 --bits 28:32" + on_cpu_);
  expect(0, "search 103 --k 1:100" + on_cpu_);  // up to 20601
  expect(0, "search 151 --bits 1:20" + on_cpu_);
  work("Factor=151,16,18\n");
  EXPECT_THAT(exported("--searched"),
              ElementsAre("101 30:32", "103 7:14", "113 10:16 3391 23279", "113 16:17* 65993",
                          "151 1:16 18121 55871", "151 18:20"));
  EXPECT_EQ(expect(0, "export --searched").out, expect(0, "export --searched 2:1e18").out);
  const std::string only_new = expect(0, "export --searched 113,131 --factors-only --new").out;
  EXPECT_THAT(result_summaries(only_new), ElementsAre("113 10:16 3391", "113 16:17* 65993"));
  EXPECT_THAT(only_new, HasSubstr(R"("known-factors":["23279"])"));
  EXPECT_THAT(exported("--searched --since 2999-01-01"), ElementsAre());
  EXPECT_THAT(expect(2, "export 113").err, HasSubstr("needs --searched"));
}

TEST_F(Gimps, AnExportedSweepAndASingleRangeHaveProofs) {
  expect(0, "search 5e7:5.03e7 --bits 1:36" + on_cpu_);
  expect(0, "search 66362159 --bits 50:52" + on_cpu_);
  const std::string lines = expect(0, "export --searched --proofs proofs.txt").out;
  EXPECT_EQ(std::ranges::count(lines, '\n'), std::ssize(primes_in({50'000'000, 50'300'000})) + 1);
  const std::string proofs = text("proofs.txt");
  EXPECT_LT(proofs.size(), 20'000U);
  const std::string table = expect(0, "verify proofs.txt").out;
  EXPECT_THAT(table, HasSubstr("M66362159, bits 50:52"));
  EXPECT_THAT(table, HasSubstr("of M50000017 to"));
  EXPECT_THAT(table, HasSubstr("% or more"));

  put("deeper.txt", replaced(proofs, R"("bithi":52)", R"("bithi":53)"));
  EXPECT_THAT(expect(1, "verify deeper.txt").err, HasSubstr("work was skipped"));
  put("results.txt", lines);
  EXPECT_THAT(expect(2, "verify results.txt").err, HasSubstr("results.txt, line 1"));
  EXPECT_THAT(expect(2, "verify bydiv.db").err, HasSubstr("--db"));
}

TEST_F(Gimps, ALatticePassHasAProofAndNoRangeCanBeAddedToIt) {
  for (const char* level : {"100003 --bits 44:45", "1009 --bits 35:36"}) {
    expect(0, std::string("search --method lattice ") + level + on_cpu_);
  }
  expect(0, "export --searched 100003 --proofs proofs.txt");
  expect(0, "export --searched 1009 --proofs proofs.txt");
  EXPECT_THAT(expect(0, "verify proofs.txt").out,
              testing::ContainsRegex("M100003, bits 44:45 +lattice.*M1009, bits 35:36 +lattice"));
  put("more.txt",
      replaced(text("proofs.txt"), R"("ranges":[)",
               R"("ranges":[{"exponent":"101","bitlo":1,"bithi":100,"witnesses":""},)"));
  EXPECT_THAT(expect(1, "verify more.txt").err, HasSubstr("M101 cannot be counted"));
}

// Such a client knows neither ended_at_bits nor the upper words of a number.
TEST_F(Gimps, AClientOfTheFirstReleaseIsToldOfNoMoreThanWasSearched) {
  work("Factor=113,1,30\n");
  expect(0, "search 113 --bits 127:129" + on_cpu_);
  const Endpoint database(Source{.database = folder_ / "bydiv.db", .remote = {}},
                          Endpoint::Access::kRead);
  const OperatorClient client(database.connection());
  const auto line = client.unary(&ResultStub::ListAssignments, {}).assignments(0);
  EXPECT_EQ(line.assignment().bit_hi(), 30U);
  EXPECT_FALSE(line.range_complete());

  v1::ListCoverageRequest request;
  to_proto(Exponents::one(113), request.mutable_exponents());
  const auto ranges = client.unary(&ResultStub::ListCoverage, request).runs(0).stretches();
  EXPECT_EQ(from_proto(ranges.rbegin()->range()), Range::bits(127, 128).span);
}

TEST_F(Gimps, AWithdrawalNamesTheResultsThatRestOnIt) {
  work("Factor=100003,20,30\n");
  // As if the device had missed the factor.
  (void)sql(folder_, "bydiv.db", "DELETE FROM factor; UPDATE unit SET factor_count = 0");
  expect(0, "export");
  expect(0, "import -", "100003,6400193\n");
  const std::string status = run(folder_, words("status --show alarms")).out;
  EXPECT_THAT(status, HasSubstr("results.json.txt"));
  EXPECT_THAT(status, HasSubstr("export"));
  EXPECT_THAT(status, HasSubstr("M100003"));
  EXPECT_THAT(exported(""), ElementsAre());
}

// A stand-in with the few names of AutoPrimeNet that the script uses. The real one is run by
// tests/gimps/with_autoprimenet.
TEST_F(Gimps, TheScriptRegistersAsBydivOrChangesNothing) {
  const std::string stand_in = R"(
import argparse, configparser, re
RESULT_PATTERN = re.compile('"mfaktc"')
PROGRAM = {}
def register_instance():
    print(config.get("PrimeNet", "sw_version"))
parser = argparse.ArgumentParser()
parser.add_argument("--mfaktc", action="store_true")
parser.add_argument("--prime95", action="store_true")
args = parser.parse_known_args()[0]
config = configparser.ConfigParser()
config.add_section("PrimeNet")
config_updated = False
if config_updated:
    register_instance()
print([bool(RESULT_PATTERN.search(name)) for name in ('"bydiv"', '"mfaktc"', '"other"')])
)";
  const Launch script{.program = program_path() + "-autoprimenet"};
  put("autoprimenet.py", stand_in);
  EXPECT_THAT(run(folder_, {".", "."}, script).out,
              testing::MatchesRegex("Linux64,bydiv,v[0-9.]+\n.True, True, False.\n"));
  EXPECT_THAT(run(folder_, {".", ".", "--prime95"}, script).err, HasSubstr("does not pose"));

  put("autoprimenet.py", replaced(stand_in, "RESULT_PATTERN", "KNOWN") + "open('ran', 'w')\n");
  const Outcome refused = run(folder_, {".", "."}, script);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("RESULT_PATTERN exactly once. Nothing was changed"));
  EXPECT_FALSE(has("ran"));
}

}  // namespace
}  // namespace bydiv::test
