// The commands that read and write files, as real processes.
#include <csignal>

#include "common/math/primality.h"
#include "formats/gimps/result_line.h"
#include "formats/text/times.h"
#include "tests/support/file_fixtures.h"
#include "tests/support/harness.h"
#include "tests/support/result_summaries.h"

namespace bydiv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Commands : public testing::Test {
 protected:
  // The standard output of a command that must succeed.
  std::string succeed(const std::string& line, const std::string& input = "") {
    const Outcome outcome = run(folder_, words(line), {.input = input});
    EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome;
    return outcome.out;
  }

  std::string refuse(const std::string& line, const std::string& input = "") {
    const Outcome outcome = run(folder_, words(line), {.input = input});
    EXPECT_EQ(outcome.status, 2) << line << '\n' << outcome;
    return outcome.err;
  }

  // The second column of `results`.
  Words factors(const std::string& filters = "") {
    std::istringstream lines(succeed("results --format csv " + filters));
    Words found;
    for (std::string line; std::getline(lines, line);)
      found.push_back(words(replaced(line, ",", " ")).at(1));
    found.erase(found.begin());
    return found;
  }

  Words results() { return result_summaries(read_file(folder_ / "results.json.txt")); }
  std::string worktodo() { return read_file(folder_ / "worktodo.txt"); }

  void set_worktodo(const std::string& content) {
    write_file(folder_ / "edited", content);
    std::filesystem::rename(folder_ / "edited", folder_ / "worktodo.txt");
  }

  TempDir folder_;
  const std::string on_cpu_ = " --device cpu --threads 1";
  const std::string work_through_ = "search --worktodo worktodo.txt" + on_cpu_;
};

TEST(Times, AreInUtcOrAges) {
  const auto now = parse_time("2026-01-02T03:04:05Z", "time");
  EXPECT_EQ(to_unix_time(now), 1767323045);
  EXPECT_EQ(format_time(parse_time("2026-01-02", "time")), "2026-01-02 00:00:00");
  EXPECT_EQ(format_time(parse_time("2026-01-02 03:04", "time")), "2026-01-02 03:04:00");
  EXPECT_EQ(format_time(parse_time("2d", "time", now)), "2025-12-31 03:04:05");
  for (const char* bad : {"", "d", "01/02/2026", "2026-02-30", "7", "-1d"}) {
    EXPECT_THAT(refusal([&] { (void)parse_time(bad, "time"); }), HasSubstr("is not a time")) << bad;
  }
}

TEST_F(Commands, ResultsAreFilteredAndCoverageShowsGaps) {
  succeed("search 113 --bits 1:16" + on_cpu_);
  succeed("search 113,29 --bits 14:20" + on_cpu_);
  succeed("import -", "11,1\n197,26828803997912886929710867041891989490486893845712448833\n");
  const std::string wide = "26828803997912886929710867041891989490486893845712448833";
  EXPECT_THAT(factors(), ElementsAre("23", "3391", "23279", "65993", wide));
  EXPECT_THAT(factors("2:12"), ElementsAre("23"));
  EXPECT_THAT(factors("M197,11"), ElementsAre("23", wide));
  EXPECT_THAT(factors("--bits 12:15"), ElementsAre("23279"));
  EXPECT_THAT(factors("--job 2"), ElementsAre("23279", "65993"));
  EXPECT_THAT(factors("--worker imported --since 1h"), ElementsAre("23", wide));
  EXPECT_THAT(factors("--until 1h"), ElementsAre());
  EXPECT_THAT(succeed("results 11 --format json"),
              HasSubstr(R"({"exponent": "11", "factor": "23", "k": "1", "bits": 5,)"));
  EXPECT_THAT(refuse("results --since 1h --until 2h"), HasSubstr("reversed"));
  EXPECT_THAT(run(folder_, {"export"}).err, HasSubstr("nothing to export"));
  EXPECT_THAT(refuse("results --job 9"), HasSubstr("job 9"));
  EXPECT_THAT(refuse("results --db absent.db"), HasSubstr("no database absent.db"));

  EXPECT_EQ(succeed("coverage 20:113 --format csv"),
            "exponent_first,exponent_last,depth_bits,factors,searched,imported,gaps\n"
            "23,23,0,0,,,all\n29,29,0,0,2^14:2^20,,2^1:2^14\n31,109,0,0,,,all\n113,113,20,3,2^1:2^"
            "20,,\n");
  EXPECT_THAT(succeed("coverage 29,113 --bits 1:20 --gaps"),
              AllOf(HasSubstr("29"), Not(HasSubstr("113"))));
  succeed("verify");
}

TEST_F(Commands, AFalseRowIsListedAndNotStored) {
  const std::string report = succeed("import - --format csv",
                                     "p,divisor,searchedMersenne,detailedCheck,passedAllTests\n"
                                     "138336113,830016679,True,True,False\n31,0,True,True,True\n"
                                     "61,3202882762801,True,True,False\n11,2047,True,True,False\n");
  EXPECT_EQ(report,
            "line,exponent,claim,reason\n4,61,3202882762801,does not divide the Mersenne number\n");
  EXPECT_THAT(factors(), ElementsAre("23", "89", "830016679"));

  EXPECT_THAT(refuse("import -", "29,233\n29,11O3\n"), HasSubstr("standard input, line 2"));
  EXPECT_THAT(factors("29"), ElementsAre());
}

TEST_F(Commands, AnImportChecksItsDatabaseFirstAndMakesNoneForABadFile) {
  write_file(folder_ / "notes.txt", "These are notes, and no database.\n");
  EXPECT_THAT(refuse("import - --db notes.txt", "11,x\n"), HasSubstr("not a database"));
  EXPECT_THAT(refuse("import -", "11,x\n"), HasSubstr("line 1"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "bydiv.db"));
}

TEST_F(Commands, ImportedResultsSpareWorkButAreNeverReportedAsOurs) {
  succeed("import -", "no factor for M100003 from 2^1 to 2^40 [mfaktc]\nM11 has a factor: 23\n");
  EXPECT_EQ(sql(folder_, "bydiv.db", "SELECT bits_high, source FROM coverage"), "40.0|imported");
  EXPECT_THAT(succeed("search 100003 --bits 1:40" + on_cpu_), Not(HasSubstr("6400193")));
  EXPECT_EQ(
      succeed("search 11,23 --bits 6:20 --skip-factored --format csv" + on_cpu_).find("\n11,"),
      std::string::npos);
  EXPECT_THAT(factors(), ElementsAre("23", "178481"));

  set_worktodo("Factor=11,1,9\nFactor=100003,1,40\n");
  succeed(work_through_ + " --skip-factored");
  EXPECT_THAT(results(), ElementsAre("100003 1:40 6400193"));
  EXPECT_EQ(worktodo(), "Factor=11,1,9\n");
  EXPECT_THAT(succeed("import -", "no factor for M100003 from 2^1 to 2^41\n"),
              HasSubstr("6400193"));
}

TEST_F(Commands, AnExponentsFileIsSearched) {
  const std::string list = "p,passedAllTests\n29,True\n11,False\n23,True\n29,True\n";
  succeed("search --exponents-file - --bits 1:8" + on_cpu_, list);
  EXPECT_THAT(factors(), ElementsAre("47", "233"));
  EXPECT_THAT(refuse("search --exponents-file - --bits 1:8", "11\n15\n"),
              HasSubstr("line 2: exponent 15"));
}

TEST_F(Commands, WorktodoLinesBecomeResults) {
  const std::string others = "[Worker #1]\r\n\r\nPRP=N/A,1,2,86000063,-1\r\nFactor=15,1,9\r\n";
  set_worktodo(others + "Factor=100003,1,40\r\nFactor=113,1,20,\"3391\"\r\nTest=3859483");
  write_file(folder_ / "worktodo.add", "Factor=0123456789abcdef0123456789abcdef,31,1,20\n");
  EXPECT_THAT(refuse(work_through_ + " --stop-at-first --computer a\"b\\c"),
              HasSubstr("worktodo.txt, line 4: exponent 15 is not prime"));
  EXPECT_EQ(worktodo(), others + "Test=3859483\r\n");
  EXPECT_THAT(results(), testing::UnorderedElementsAre("100003 1:40* 6400193",
                                                       "113 1:20 23279 65993", "31 1:20"));
  const std::string written = read_file(folder_ / "results.json.txt");
  EXPECT_THAT(written,
              HasSubstr(R"("computer":"a\"b\\c","aid":"0123456789ABCDEF0123456789ABCDEF")"));

  std::istringstream exported(succeed("export --format primenet --computer a\"b\\c"));
  int count = 0;
  for (std::string line; std::getline(exported, line); ++count)
    EXPECT_THAT(written, HasSubstr(line + '\n'));
  EXPECT_EQ(count, 3);
  EXPECT_EQ(succeed("export --since 2999-01-01"), "");
}

TEST_F(Commands, ALineThatEndedAtAFactorCanBeTakenToItsEnd) {
  for (int run = 0; run < 2; ++run) {
    set_worktodo("Factor=113,1,20\nFactor=29,1,20\n");
    succeed(work_through_ + " --stop-at-first");
  }
  set_worktodo("Factor=113,1,20,\"3391\"\n");
  succeed(work_through_ + " --stop-at-first");
  set_worktodo("Factor=113,1,20\nFactor=29,1,20\n");
  succeed(work_through_);
  EXPECT_THAT(results(),
              testing::UnorderedElementsAre("113 1:20* 3391", "29 1:20* 233",
                                            "113 1:20 23279 65993", "29 1:20 233 1103 2089"));
  EXPECT_EQ(worktodo(), "");
}

TEST_F(Commands, TheWorkFileMayBeEditedDuringARun) {
  const std::string endless = "Factor=1000033,90,91\n";
  set_worktodo("Factor=100003,1,40\n" + endless);
  // Without audits, the first result does not wait for a unit of the second line.
  Process search(folder_, words(work_through_ + " --audit-rate 0"));
  ASSERT_TRUE(wait_until([&] { return worktodo() == endless; })) << search.err();
  set_worktodo("Factor=1000003,1,40\n" + endless);
  ASSERT_TRUE(wait_until([&] {
    return sql(folder_, "bydiv.db", "SELECT id FROM jobs ORDER BY priority DESC") == "1\n3\n2";
  })) << search.err();
  set_worktodo("Factor=1000003,1,40\n");
  EXPECT_EQ(search.wait().status, 0) << search.err();
  EXPECT_THAT(results(), ElementsAre("100003 1:40 6400193", "1000003 1:40"));
  EXPECT_EQ(worktodo(), "");
  EXPECT_EQ(sql(folder_, "bydiv.db", "SELECT state FROM jobs WHERE id = 2"), "cancelled");
}

TEST_F(Commands, AWorkFileLongerThanTheQueueGetsOneResultALine) {
  std::string lines;
  Words expected;
  for (const u64 p : primes_in({100'000, 106'500})) {
    lines += "Factor=" + std::to_string(p) + ",1,2\n";
    expected.push_back(std::to_string(p) + " 1:2");
  }
  ASSERT_GT(expected.size(), 500U);
  set_worktodo(lines);
  succeed(work_through_);
  EXPECT_EQ(results(), expected);
  EXPECT_EQ(worktodo(), "");
}

TEST_F(Commands, AForeignLockIsNamedAndLosesNoResult) {
  set_worktodo("Factor=100003,1,40\n");
  for (const std::string lock : {"worktodo.txt.lck", "results.json.txt.lck"}) {
    write_file(folder_ / lock, "");
    Process search(folder_, words(work_through_));
    search.wait_for_log(lock);
    search.signal(SIGINT);
    EXPECT_EQ(search.wait().status, 1) << search.err();
    EXPECT_TRUE(std::filesystem::remove(folder_ / lock));
  }
  succeed(work_through_);
  EXPECT_THAT(results(), ElementsAre("100003 1:40 6400193"));
  EXPECT_EQ(worktodo(), "");
}

TEST_F(Commands, AFleetTakesWorkFilesAndAnswersTheDocumentedQueries) {
  const std::string address = free_address();
  const std::string remote = " --coordinator " + address;
  Process coordinator(folder_, words("coordinator --db fleet.db --listen " + address));
  coordinator.wait_for_log(address);
  Process worker(folder_, words("worker --name =1+1" + remote + on_cpu_));

  set_worktodo("Factor=113,1,30\nFactor=15,1,2\n");
  EXPECT_THAT(refuse("submit --worktodo worktodo.txt" + remote), HasSubstr("line 2"));
  EXPECT_EQ(sql(folder_, "fleet.db", "SELECT count(*) FROM jobs"), "0");
  set_worktodo("Factor=113,1,30\nFactor=31,1,20\n");
  succeed("submit --worktodo worktodo.txt" + remote);
  succeed("submit --worktodo worktodo.txt --wait" + remote);
  EXPECT_THAT(result_summaries(succeed("export --format primenet" + remote)),
              ElementsAre("113 1:30 3391 23279 65993 1868569", "31 1:20"));
  EXPECT_THAT(succeed("results --format csv" + remote), HasSubstr(",'=1+1,"));
  EXPECT_THAT(refuse("import - --db fleet.db", "11,23\n"), HasSubstr("--coordinator"));
  succeed("import -" + remote, "no factor for M86000063 from 2^67 to 2^68\n");
  EXPECT_EQ(succeed("coverage 2:1e9" + remote), succeed("coverage 2:1e9 --db fleet.db"));

  const std::string manual = read_file(BYDIV_SOURCE_DIR "/docs/database.md");
  int queries = 0;
  for (size_t at = 0; (at = manual.find("```sql\n", at)) != std::string::npos; ++queries) {
    at += 7;
    const std::string query = manual.substr(at, manual.find("```", at) - at);
    const std::string answer = sql(folder_, "fleet.db", query);
    EXPECT_NE(answer, "") << query;
    if (queries == 0) {
      EXPECT_EQ(answer, "3391|15|12\n23279|103|15\n65993|292|17\n1868569|8268|21");
    }
  }
  EXPECT_EQ(queries, 10);
}

}  // namespace
}  // namespace bydiv::test
