// What a person at a terminal types and sees.
#include <fmt/format.h>

#include "tests/support/fleet.h"

namespace bydiv::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Terminal : public FleetTest {
 protected:
  // Runs a command that must be refused, and returns the arguments that its message proposes.
  std::string advice_for(const std::string& line) {
    const Outcome outcome = run(directory_, words(line));
    EXPECT_EQ(outcome.status, 2) << outcome;
    constexpr std::string_view kStart = ": bydiv ";
    const size_t at = outcome.err.rfind(kStart);
    return at == std::string::npos ? outcome.err : outcome.err.substr(at + kStart.size());
  }

  Outcome run_in_shell(const std::string& arguments) {
    return run(directory_, {"-c", program_path() + ' ' + arguments}, {.program = "sh"});
  }

  const std::string endless_ = "search 66362159 --bits 1:80 --device cpu --threads 1";
};

TEST_F(Terminal, NumbersTakeLettersForTheirMultiples) {
  EXPECT_THAT(search("66.362159M --divisors 5G:1.2T"),
              ElementsAre("66362159,6901664537", "66362159,9157977943"));
  EXPECT_THAT(succeed("search 332M:332.1M --bits 1:30 --dry-run --device cpu"),
              HasSubstr("332100000"));
  expect_failure("search M332 --bits 1:30", 2, "exponent 332 is composite");
}

TEST_F(Terminal, LetterCaseMakesNoDifferenceInFixedWords) {
  write_file(directory_ / "c.ini", "format = CSV\nDevice = CPU\n");
  EXPECT_THAT(factor_lines(succeed("search 23 --bits 1:10 --config c.ini --method Ladder "
                                   "--arithmetic INTEGER --log-level Warning --db CPU")),
              ElementsAre("23,47"));
  EXPECT_TRUE(std::filesystem::exists(directory_ / "CPU"));
}

TEST_F(Terminal, TheAdviceForLevelsWithoutBitsWorks) {
  const std::string advice = advice_for("search 66362159 32 33 --device cpu --format csv");
  EXPECT_THAT(factor_lines(succeed(advice)), ElementsAre("66362159,6901664537"));
}

TEST_F(Terminal, TheAdviceForADatabaseInUseFitsItsOwner) {
  write_file(directory_ / "known.csv", "23,47\n");
  const auto searching = start(endless_);
  searching->wait_for_log("job 1");
  const Outcome refused = run(directory_, words("import known.csv"));
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, AllOf(HasSubstr(fmt::format("(process {}); wait", searching->pid())),
                                 Not(HasSubstr("--coordinator"))));
  searching->signal(SIGKILL);
  searching->wait();

  succeed("credentials keys");
  start_coordinator("--credentials keys/coordinator.credentials");
  succeed(advice_for("import known.csv"));
  EXPECT_EQ(query("SELECT factor FROM factors WHERE exponent = 23"), "47");
  EXPECT_THAT(advice_for("search 23 --bits 1:9 --device cpu"),
              StartsWith("submit 23 --bits 1:9 --wait" + remote()));
}

TEST_F(Terminal, AnInterruptSaysWhatWasSavedAndHowToGoOn) {
  const auto searching = start(endless_);
  searching->wait_for_log("124246422648815633");
  searching->signal(SIGINT);
  const Outcome outcome = searching->wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("0.0% of job 1 and its 3 new factors are saved in bydiv.db; "
                                     "the same command resumes"));
  EXPECT_EQ(query("SELECT count(*) FROM factors"), "3");
}

TEST_F(Terminal, ResultsStartOnALineWithoutTheBar) {
  write_file(directory_ / "worktodo.txt", "Factor=113,1,12\nFactor=100003,1,30\n");
  const std::string command = program_path() + " search --worktodo worktodo.txt --device cpu";
  const Outcome screen = run(directory_, {"-qec", command, "/dev/null"},
                             {.environment = {"TERM=xterm", "SHELL=/bin/sh"}, .program = "script"});
  EXPECT_EQ(screen.status, 0) << screen;
  EXPECT_THAT(screen.out, HasSubstr("[>"));
  EXPECT_THAT(screen.out, ContainsRegex("(\n|\x1b.K)exponent +factor"));
  EXPECT_THAT(screen.out.substr(screen.out.find("exponent ")), Not(HasSubstr("%")));
}

TEST_F(Terminal, NoFileTakesThePlaceOfAClosedStream) {
  int level = 12;
  for (const char* closed : {">&-", "2>&-", ">&- 2>&-", "<&- >&- 2>&-"}) {
    write_file(directory_ / "worktodo.txt", fmt::format("Factor=113,1,{}\n", level++));
    EXPECT_EQ(
        run_in_shell(fmt::format("search --worktodo worktodo.txt --device cpu {}", closed)).status,
        0);
    EXPECT_EQ(read_file(directory_ / ".worktodo.txt.bydiv"), "") << closed;
    EXPECT_EQ(read_file(directory_ / "worktodo.txt"), "") << closed;
  }
  succeed("verify");
}

}  // namespace
}  // namespace bydiv::test
