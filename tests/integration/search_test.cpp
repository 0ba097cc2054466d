// `bydiv search`, as a user runs it.
#include <fmt/format.h>

#include "cli/program.h"
#include "cli/running/embedded_system.h"
#include "common/base/errors.h"
#include "tests/kernels/reference.h"
#include "tests/support/fleet.h"
#include "tests/worker/fakes.h"

namespace bydiv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using Search = FleetTest;

Words lines_of(const std::vector<Hit>& hits) {
  Words lines;
  for (const Hit& hit : hits) lines.push_back(fmt::format("{},{}", hit.exponent, hit.divisor));
  return lines;
}

TEST_F(Search, ReportsEveryFactorOfTinyExponentsAndNoProducts) {
  EXPECT_THAT(search("113 --bits 1:36"),
              ElementsAre("113,3391", "113,23279", "113,65993", "113,1868569"));
  EXPECT_THAT(search("M11 --bits 1:12"), ElementsAre("11,23", "11,89"));
  EXPECT_THAT(search("29 --bits 1:30"), ElementsAre("29,233", "29,1103", "29,2089"));
  EXPECT_THAT(search("31 --bits 1:32"), IsEmpty());
  EXPECT_THAT(search("2,3,13 --bits 0:20"), IsEmpty());
}

TEST_F(Search, ReportsOnlyFactorsInsideTheRange) {
  EXPECT_THAT(search("66362159 --bits 56:57"), ElementsAre("66362159,124246422648815633"));
  EXPECT_THAT(search("66362159 --bits 40:41"), IsEmpty());
  EXPECT_THAT(search("66362159 --divisors 124246422648815634:2^57"), IsEmpty());
}

TEST_F(Search, FindsAFactorWhereverTheRangeIsSplit) {
  EXPECT_THAT(search("86000063 --bits 1:50"), ElementsAre("86000063,61920045361"));
  for (const int split : {359, 360, 361}) {
    const Words below = search(fmt::format("86000063 --k 1:{0} --db {0}.db", split - 1));
    const Words above = search(fmt::format("86000063 --k {0}:1e6 --db {0}.db", split));
    EXPECT_THAT(split <= 360 ? above : below, ElementsAre("86000063,61920045361"));
    EXPECT_THAT(split <= 360 ? below : above, IsEmpty());
  }
}

TEST_F(Search, KeepsWideNumbersExact) {
  for (const auto& [p, text] : std::initializer_list<std::pair<u64, std::string>>{
           {51332417, "297892586972172587537"},
           {50896831, "705640111241611518359"},
           {6180029491833961, "16006276383849958991"},
           {16820279915596397, "34717057745790963409"},
           {139, "123876132205208335762278423601"},
           {131, "10350794431055162386718619237468234569"}}) {
    const u256 k = parse_number(text, "factor") / 2 / p;
    EXPECT_THAT(search(fmt::format("{} --k {}:{}", p, k - 1000, k + 1000)),
                testing::Contains(fmt::format("{},{}", p, text)));
    EXPECT_EQ(query(fmt::format("SELECT k FROM factors WHERE factor = '{}'", text)), to_decimal(k));
  }
  const u64 top = 18446744073709551557U;
  const Task task{
      {Exponents::one(top), {Range::Axis::kDivisor, {kMaxU128 - all_ones(77), kMaxU128}}},
      Method::kLadder,
      0};
  EXPECT_THAT(
      succeed(fmt::format("search {} --divisors {}:2^128 --witness-bits 0 --format json", top,
                          task.block.range.span.first)),
      HasSubstr(fmt::format("\"witness_count\": {},", search_with_gmp(task).witnesses.size())));
}

TEST_F(Search, LadderStepperAndGmpAgreeOnRandomJobs) {
  Dice dice(1);
  for (int round = 0; round < 6; ++round) {
    const u64 first = dice.prime(dice.between(2, 14));
    const int high = bit_length(first) + dice.between(9, 12);
    const int low = dice.between(1, high - 3);
    const Task task{{{{first, first + dice.between(0, 400)}}, Range::bits(low, high)},
                    Method::kLadder,
                    dice.between(1, 4)};
    const Findings expected = search_with_gmp(task);
    for (const char* method : {"ladder", "stepper"}) {
      const std::string work = fmt::format(
          "{}:{} --bits {}:{} --witness-bits {} --method {} --db {}{}.db", first,
          task.block.exponents.span.last, low, high, task.witness_bits, method, method, round);
      EXPECT_EQ(search(work), lines_of(expected.factors)) << work;
      EXPECT_THAT(succeed("search " + work + " --format json"),
                  HasSubstr(fmt::format("\"witness_count\": {},", expected.witnesses.size())))
          << work;
    }
  }
}

TEST_F(Search, CompositeExponentsMatchADirectComputation) {
  std::vector<Hit> expected;
  for (const u64 q : primes_in({3, 1 << 24})) {
    u64 power = 2;  // 2^n mod q, by doubling alone
    for (u64 n = 2; n <= 200; ++n) {
      power = 2 * power >= q ? 2 * power - q : 2 * power;
      if (power == 1 && (n > 24 || q + 1 != u64{1} << n)) expected.push_back({n, q});
    }
  }
  std::ranges::sort(expected);
  EXPECT_EQ(search("2:200 --composite --divisors 2:2^24"), lines_of(expected));
}

TEST_F(Search, StopAtFirstGivesEachExponentsSmallestFactor) {
  std::vector<Hit> expected = search_with_gmp({{{{10, 300}}, Range::bits(1, 20)}}).factors;
  keep_first_of_each_exponent(expected);
  EXPECT_EQ(search("10:300 --bits 1:20 --stop-at-first"), lines_of(expected));
  EXPECT_THAT(search("138336113 --bits 1:120 --stop-at-first"), ElementsAre("138336113,830016679"));
}

TEST_F(Search, TakesExponentsInEverySpelling) {
  write_file(directory_ / "list.csv", "\xEF\xBB\xBFNote;Exponent\r\nx;29\r\n\r\ny;11\r\n");
  for (const char* exponents : {"29,11,M11", "1_1,24:3e1", "--exponents-file list.csv"}) {
    EXPECT_THAT(search(std::string(exponents) + " --divisors 1:2^8"),
                ElementsAre("11,23", "11,89", "29,233"));
  }
}

TEST_F(Search, PrintsDataToStdoutAndAnswersAgainFromTheDatabase) {
  const Outcome first = run(directory_, words("search 23 --bits 1:10"));
  EXPECT_EQ(first.out, "exponent  factor  k  bits\n      23      47  1     6\n");
  EXPECT_THAT(first.err, HasSubstr("estimated time"));
  EXPECT_THAT(first.err, HasSubstr("M23 has a factor: 47"));
  const Outcome again = run(directory_, words("search 23 --bits 1:10 --format json"));
  EXPECT_THAT(again.out, HasSubstr(R"({"exponent": "23", "factor": "47", "k": "1", "bits": 6})"));
  EXPECT_THAT(again.err, HasSubstr("answered from the database"));
  EXPECT_THAT(run(directory_, words("search 66362159 --bits 1:10")).err, HasSubstr("no candidate"));
}

TEST_F(Search, DryRunEstimatesAndLeavesNoDatabase) {
  const std::string plan = succeed("search 140000041 --bits 100:110 --dry-run");
  EXPECT_THAT(plan, HasSubstr("method: lattice"));
  EXPECT_THAT(plan, HasSubstr("years"));
  EXPECT_TRUE(std::filesystem::is_empty(directory_.path()));
}

TEST_F(Search, ResumesAfterAnInterruptOrAKill) {
  const std::string line = "search 138336113 --bits 1:90 --device cpu --threads 1";
  const std::string reach = "SELECT count(*), min(bits_low), max(range_last) FROM coverage";
  auto process = start(line);
  process->wait_for_log("4426755617");
  process->signal(SIGINT);
  const Outcome interrupted = process->wait();
  EXPECT_EQ(interrupted.status, 1) << interrupted;
  EXPECT_THAT(interrupted.err, HasSubstr("the same command resumes"));

  for (const int signal : {SIGKILL, SIGTERM}) {
    const std::string before = query(reach);
    process = start(line);
    ASSERT_TRUE(wait_until([&] { return query(reach) != before; }));
    process->signal(signal);
    EXPECT_THAT(process->wait().err, Not(HasSubstr("has a factor")));
  }
  EXPECT_THAT(query(reach), testing::StartsWith("1|"));
  EXPECT_THAT(search("138336113 --bits 1:40"),
              ElementsAre("138336113,830016679", "138336113,4426755617"));
  succeed("verify");
}

TEST_F(Search, ShowsABarOnATerminal) {
  // `script` lends the search a terminal.
  Process terminal(directory_,
                   {"-qfec",
                    fmt::format("exec '{}' search 140000041 --bits 75:76 --device cpu --threads 1",
                                program_path()),
                    "/dev/null"},
                   {.environment = {"TERM=xterm", "SHELL=/bin/sh"}, .program = "script"});
  EXPECT_TRUE(wait_until([&] { return terminal.out().find("/day") != std::string::npos; }));
  EXPECT_THAT(terminal.out(), testing::ContainsRegex(R"(\[> +\] 0.0%, .* k/s, .* GHz-days/day)"));
  EXPECT_THAT(terminal.out(), Not(HasSubstr(" 0 k/s")));
  terminal.signal(SIGTERM);
  terminal.wait();
}

TEST_F(Search, BadInputExitsTwoWithItsCause) {
  write_file(directory_ / "text.db", std::string(4096, 'x'));
  (void)query("CREATE TABLE other (x)", "foreign.db");
  for (const auto& [line, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"18705 --bits 1:40", "composite"},
           {"1194649 --bits 1:40", "composite"},
           {"11,3215031751 --bits 1:40", "3215031751 is composite"},
           {"1 --bits 1:40", "below 2"},
           {"-11 --bits 1:40", "negative"},
           {"2^64 --bits 1:40", "too large"},
           {"24:28 --bits 1:40", "no prime"},
           {"30:20 --bits 1:40", "reversed"},
           {"11,,23 --bits 1:40", "not a whole number"},
           {"--bits 1:40", "no exponents"},
           {"11", "no range"},
           {"11 --bits 40", "LO:HI"},
           {"11 --bits 40:30", "reversed"},
           {"11 --bits 40:40", "empty"},
           {"11 --bits -1:40", "negative"},
           {"11 --bits 1:257", "limit"},
           {"11 --k 0:0", "empty"},
           {"11 --k 1:2^253", "limit"},
           {"11 --divisors 1:2^256+1", "too large"},
           {"11 --bits 1:9 --k 1:9", "together"},
           {"12 --composite --k 1:9", "--composite needs"},
           {"12 --composite --bits 1:65", "limit"},
           {"12 --composite --bits 1:9 --method ladder", "stepper"},
           {"11 --bits 1:65 --method stepper", "limit"},
           {"11 --bits 1:9 --witness-bits 129", "out of range"},
           {"11 --bits 1:9 --threads 0", "out of range"},
           {"11 --bits 1:9 --audit-rate nan", "out of range"},
           {"11 --bits 1:9 --device tpu", "tpu"},
           {"11 --bits 1:9 --format xml", "xml"},
           {"11 --bits 1:9 --colour", "no option --colour"},
           {"11 23 29 --bits 1:9", "try: bydiv search 11,23,29 --bits 1:9"},
           {"--exponents-file absent.txt --bits 1:9", "absent.txt"},
           {"11 --bits 1:9 --db absent/x.db", "absent/x.db"},
           {"11 --bits 1:9 --db text.db", "text.db"},
           {"11 --bits 1:9 --db foreign.db", "another program"}}) {
    expect_failure("search " + line, 2, cause);
  }
  expect_failure("--db x.db search 11 --bits 1:9", 2, "--db must come after the command");
  expect_failure("serch 11 --bits 1:9", 2, "'serch' is not a command");
  EXPECT_FALSE(std::filesystem::exists(directory_ / "bydiv.db"));
  EXPECT_EQ(query(".tables", "foreign.db"), "other");
}

TEST_F(Search, AMissingGpuExitsOne) {
  const Outcome outcome = run(directory_, words("search 11 --bits 1:9 --device gpu"),
                              {.environment = {"CUDA_VISIBLE_DEVICES="}});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("needs a GPU"));
}

// No option makes a device fail, so this search runs in the test's own process.
TEST_F(Search, ADeviceFaultExitsOneAndRecordsNothing) {
  const auto open_faulty_engine = [](const DeviceChoice& /*choice*/) {
    std::vector<std::unique_ptr<SearchEngine>> engines;
    engines.push_back(
        std::make_unique<worker::HookedEngine>([](const Task& task, Arithmetic, Findings&) {
          if (task.block.exponents == Exponents::one(5032723)) throw DeviceError("illegal address");
        }));
    return engines;
  };
  const auto faulty_search = [&](const Arguments& arguments) {
    EmbeddedSystem(arguments, open_faulty_engine)
        .search({{{Exponents::one(5032723), Range::bits(1, 40)}}});
  };
  const std::string database = directory_ / "bydiv.db";
  const char* const argv[] = {"bydiv", "search", "--device", "cpu", "--db", database.c_str()};
  EXPECT_EQ(run_program({{"search", "", EmbeddedSystem::options(), {}, faulty_search}},
                        std::size(argv), argv),
            1);
  EXPECT_EQ(query("SELECT state, (SELECT count(*) FROM coverage) FROM jobs"), "active|0");
  EXPECT_THAT(succeed("status --show events"), HasSubstr("illegal address"));
  EXPECT_THAT(search("5032723 --bits 1:40"), ElementsAre("5032723,131052106921"));
}

TEST_F(Search, SelftestRunsATableAndRefusesAFalseRow) {
  write_file(directory_ / "known.csv", "Factor;Exponent\r\n23;11\r\n61920045361;86000063\r\n");
  EXPECT_THAT(succeed("selftest --factors known.csv --device cpu --format csv"),
              testing::AllOf(HasSubstr("fp64,2,2,0,"), HasSubstr("integer,2,2,0,")));
  write_file(directory_ / "false.csv", "exponent,factor\n11,23\n11,67\n");
  expect_failure("selftest --factors false.csv", 2, "line 3");
  expect_failure("selftest --factors -", 2, "standard input holds no factors");
}

TEST_F(Search, VerifyPassesASoundDatabaseAndCatchesTampering) {
  search("1000:1200 --bits 1:30");
  EXPECT_THAT(succeed("verify --sample --slices 2 --device cpu"),
              HasSubstr("slices_searched_again: 2\nproblems: 0"));
  (void)query("UPDATE factor SET divisor = divisor + 2 * exponent WHERE exponent = 1013");
  expect_failure("verify", 1, "1013");
  expect_failure("verify --db absent.db", 2, "absent.db");
}

}  // namespace
}  // namespace bydiv::test
