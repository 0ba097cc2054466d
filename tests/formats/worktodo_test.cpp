#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "formats/gimps/result_text.h"
#include "formats/gimps/work_folder.h"
#include "formats/gimps/work_line.h"
#include "tests/support/file_fixtures.h"

namespace bydiv {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kAssignmentId = "0123456789ABCDEF0123456789ABCDEF";

ResultLine result_for(const Assignment& work, const Credit& credit = {}) {
  return make_result(work,
                     work.exponent == 100003 ? std::vector<u256>{6400193} : std::vector<u256>{},
                     true, std::chrono::sys_seconds(std::chrono::seconds(1767323045)), credit);
}

TEST(WorktodoText, TakesEveryVariant) {
  for (const char* line : {"Factor=100003,1,40",
                           "factor=100003,1,40",
                           "  Factor=100003, 1, 40",
                           "Factor=M100003,1,40",
                           "Factor = 100003,1,40",
                           "Factor=N/A,100003,1,40",
                           "FACTOR=n/a,100003,1,40",
                           "Factor=0,100003,1,40",
                           "Factor=100003,1,40 // note",
                           "Factor=100003,1,40# a, b",
                           "Factor=100003;1;40",
                           "Factor=100003\t1\t40",
                           "Factor=100003,1,40,\"\"",
                           "Factor=mine,100003,1,40",
                           "Factor=job #7,100003,1,40",
                           "Factor=12345,100003,1,40",
                           "Factor=,100003,1,40",
                           "Factor=0123456789ABCDEF,100003,1,40",
                           "Factor=100003,1,40 rush job",
                           "Factor=100003,1,40\t2nd try, for Monday",
                           "Factor=mine,100003,1,40 say \"when\""}) {
    for (const auto& [form, content] : saved_forms(std::string(line) + "\n")) {
      const Worktodo worktodo = parse_worktodo(content, "w");
      EXPECT_THAT(worktodo.faults, IsEmpty()) << line << ", " << form;
      EXPECT_THAT(worktodo.assignments, ElementsAre(Assignment{100003, 1, 40})) << line << form;
    }
  }
  const std::string digits(32, '7');
  EXPECT_THAT(
      parse_worktodo("Factor=0123456789abcdef0123456789ABCDEF,113,1,36,\"23279, 3391\"\n"
                     "Factor=" +
                         digits +
                         ",11,0,128\nFactor=100003,39\nFactor=0,100003,39\n"
                         "// Factor=13,1,2\nFactoring notes\nB1=5;Pfactor=N/A,1,2,13,-1,70,2\n",
                     "w")
          .assignments,
      ElementsAre(Assignment{113, 1, 36, kAssignmentId, {"3391", "23279"}},
                  Assignment{11, 0, 128, digits}, Assignment{100003, 39, 40}));
}

TEST(WorktodoText, NamesTheLineAndTheCauseOfAFault) {
  for (const auto& [line, cause] : std::map<std::string, std::string>{
           {"Factor=18705,1,40", "18705 is not prime"},
           {"Factor=100003,40,40", "is empty"},
           {"Factor=100003,1,257", "too large"},
           {"Factor=100003,-1,40", "negative"},
           {"Factor=100003", "expected Factor="},
           {"Factor=", "expected Factor="},
           {"Factor 100003,1,40", "must start with Factor="},
           {"\"Factor=100003,1,40\"", "outside any quotes"},
           {"Factor=100003,0", "add the upper level"},
           {"Factor=W2,1,9", "2 is not an odd prime"},
           {"Factor=W29,1,20,\"233\"", "233 does not divide W29"},
           {"Factor=W29,1,20,\"3\"", "3 does not divide W29"},
           {"MMFactor=11,1,100", "2^11 - 1 is not prime"},
           {"MMFactor=127,180", "expected MMFactor="},
           {"MMFactor=127,180,179", "is empty"},
           {"MMFactor=127,1,2^129", "too large: the limit is"},
           {"MMFactor 127,179,180", "must start with MMFactor="},
           {"FermatFactor=33,9,8", "is empty"},
           {"FermatFactor=1,1,9", "n must be from 3 to 255"},
           {"FermatFactor=256,1,9", "n must be from 3 to 255"},
           {"FermatFactor=250,1,64", "the limit is 63"},
           {"FermatFactor=33,1,000,2,000", "thousands separators"},
           {"Factor=N/A,100003,0 new", "add the upper level"},
           {"Factor=100003,1 40", "expected Factor="},
           {"Factor=100,003,1,40", "no thousands separators"},
           {"Factor=1,103,1,40", "no thousands separators"},
           {"Factor=100003,61,62,63", "expected Factor="},
           {"Factor=1000O3,67,68", "exponent '1000O3'"},
           {"Factor=100003,1,4O", "bit level '4O'"},
           {"Factor=113,1,20,\"3391,23281\"", "23281 does not divide M113"},
           {"Factor=113,1,12,\"6782\"", "6782 does not divide M113"},
           {"Factor=113,1,12,\"0\"", "0 does not divide M113"},
           {"Factor=11,1,12,\"2047\"", "does not divide M11 properly"},
           {"Factor=113,1,20,\"3391\",\"23279\"", "one pair of quotes"},
           {"Factor=100003,1,40,\"7", "in quotes"},
           {"Factor=18446744073709551629,1,40", "too large"}}) {
    const Worktodo worktodo = parse_worktodo("\r\n" + line + "\r\nFactor=11,1,9", "w.txt");
    EXPECT_THAT(worktodo.faults,
                ElementsAre(AllOf(HasSubstr("w.txt, line 2: "), HasSubstr(cause))));
    EXPECT_EQ(worktodo.assignments.size(), 1U);
  }
}

TEST(WorktodoText, ReadsTheLinesOfOtherForms) {
  const auto block = [](std::string_view line, Form form = {}) {
    return parse_work_line(line, form).value().block();
  };
  const auto k = [](u256 first, u256 last) { return Range{Range::Axis::kK, {first, last}}; };
  const Block wagstaff{Exponents::one(29), Range::bits(1, 20), Form::kWagstaff};
  EXPECT_EQ(block("Factor=29,1,20", Form::kWagstaff), wagstaff);
  EXPECT_EQ(block("Factor=N/A,w29,1,20,\"59\""), wagstaff);
  EXPECT_EQ(block("Factor=M29,1,20", Form::kWagstaff).form, Form::kMersenne);
  EXPECT_EQ(block("MMFactor=127,179,180"),
            (Block{Exponents::one(127), Range::bits(179, 180), Form::kDoubleMersenne}));
  EXPECT_EQ(block("MMFactor=127,0,100").range, k(1, 100));
  EXPECT_EQ(block("mmfactor = MM127, 1e2, 2e2 // note").range, k(100, 200));
  EXPECT_EQ(block("MMFactor=31,1,70000"), (Block{Exponents::one(2147483647), k(1, 70000)}));
  EXPECT_EQ(block("FermatFactor=33,5460e9,5.47T"),
            (Block{Exponents::one(33), k(5460000000000, 5470000000000), Form::kFermat}));
  EXPECT_EQ(block("FermatFactor=7,1,100").range, k(1, 100));
  EXPECT_EQ(parse_worktodo("Factor=31,1,40\nFactor=W31,1,40\nMMFactor=31,1,40\n"
                           "FermatFactor=31,1,40\nFermatFactor=31,1,41\nFermatFactor=31,1,41\n",
                           "w")
                .assignments.size(),
            5U);
}

TEST(ResultLines, OtherFormsAreWrittenInWords) {
  const auto result = [](std::string_view line, const std::vector<u256>& factors, bool complete) {
    ResultLine made =
        make_result(parse_work_line(line).value(), factors, complete, {}, {"a,\n", "b"});
    made.version = "9";
    return made;
  };
  const std::string start = "[1970-01-01 00:00:00] UID: a_\\x0a/b, ";
  EXPECT_THAT(format_result_text(result("Factor=W29,1,20,\"59\"", {59}, true)),
              ElementsAre(start + "W29 has a factor: 59 [TF:1:20:bydiv 9]",
                          start + "found 1 factor for W29 from 2^1 to 2^20 [bydiv 9]"));
  EXPECT_THAT(
      format_result_text(result("FermatFactor=7,1,9", {641}, false)),
      ElementsAre(
          start + "F5 has a factor: 641 [TF:k=1:9*:bydiv 9]",
          start + "found 1 factor for k*2^7+1 in k range: 1 to 9 (partially tested) [bydiv 9]"));
  EXPECT_THAT(format_result_text(result("MMFactor=31,1,1000", {}, true)),
              ElementsAre(start + "no factor for MM31 in k range: 1 to 1000 [bydiv 9]"));
  EXPECT_THROW((void)format_result(result("MMFactor=31,1,40", {}, true)), std::logic_error);
}

TEST(ResultLines, ChecksumsMatchThePublishedOnes) {
  ResultLine line{.assignment = {86000063, 67, 68},
                  .range_complete = true,
                  .program = "mfaktc",
                  .version = "0.24.1",
                  .kernel = "barrett76_mul32_gs",
                  .details = "CUDA 13.0 arch 9.0",
                  .os = "Linux",
                  .architecture = "x86_64",
                  .timestamp = "2026-01-02 03:04:05",
                  .user = "not covered"};
  EXPECT_EQ(result_checksum(line), "DE0F514E");

  line.assignment = {83728691, 62, 63};
  line.factors = {"6826447540875924881", "7095143239736076169"};
  line.kernel = "75bit_mul32_gs";
  EXPECT_EQ(result_checksum(line), "8104C3C2");

  line.assignment = {86000063, 1, 67};
  line.factors = {"61920045361"};
  line.range_complete = false;
  EXPECT_EQ(result_checksum(line), "BFA6262B");

  EXPECT_EQ(result_checksum({.assignment = {9147253, 62, 63},
                             .range_complete = true,
                             .program = "mersenne_tf",
                             .version = "1.4",
                             .os = "Windows",
                             .architecture = "x86_64",
                             .timestamp = "2026-10-03 22:49:17"}),
            "D3C07086");
}

TEST(ResultLines, AnyNameGivesStrictJson) {
  const std::string text =
      format_result(result_for({100003, 1, 40, kAssignmentId}, {"\n\xFF", "a\"b\\c"}));
  EXPECT_THAT(text, HasSubstr(R"({"exponent":100003,"worktype":"TF","status":"F","bitlo":1,)"
                              R"("bithi":40,"rangecomplete":true,"factors":["6400193"],)"
                              R"("program":{"name":"bydiv",)"));
  EXPECT_THAT(text, HasSubstr(R"("timestamp":"2026-01-02 03:04:05")"));
  const auto [result, checksum_fails] = parse_result(text);
  EXPECT_FALSE(checksum_fails);
  EXPECT_EQ(result.computer, "a\"b\\c");
  EXPECT_EQ(result.user, "\n\xEF\xBF\xBD");
  EXPECT_EQ(result.assignment.id, kAssignmentId);
}

TEST(ResultLines, KnownFactorsAreNotReportedAgain) {
  const Assignment work{113, 1, 36, "", {"65993", "78939089"}};  // 3391 * 23279
  const ResultLine result = make_result(work, {3391, 23279, 65993, 1868569}, true, {}, {});
  EXPECT_THAT(format_result(result),
              HasSubstr(R"("factors":["1868569"],"known-factors":["65993","78939089"])"));
}

TEST(ResultLines, AFalseKnownFactorIsNotRepeatedAndHidesNothing) {
  const ResultLine result = make_result({113, 1, 12, "", {"6782"}}, {3391}, true, {}, {});
  EXPECT_THAT(result.factors, ElementsAre("3391"));
  EXPECT_THAT(result.assignment.known_factors, IsEmpty());
}

class Folder : public FolderTest {
 protected:
  void work_through(const WorkFolder::StepObserver& after_step = [] {}) const {
    WorkFolder folder(path("worktodo.txt"), {}, {}, after_step);
    for (Worktodo todo; !(todo = folder.read()).assignments.empty();) {
      folder.finish({result_for(todo.assignments.front())});
    }
  }

  // False if the work ended before that step.
  bool killed_at_step(int step) const {
    const pid_t child = fork();
    if (child == 0) {
      work_through([&] {
        if (step-- == 0) raise(SIGKILL);
      });
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
  }

  const std::string first_result_ = format_result(result_for({100003, 1, 40})) + '\n';
  const std::string second_result_ = format_result(result_for({1000003, 1, 40})) + '\n';
};

TEST_F(Folder, RemovingALineKeepsEveryOtherByte) {
  const std::string above = "[Worker #1]\r\n\r\nPRP=N/A,1,2,86000063,-1\r\n";
  write("worktodo.txt", above + "Factor=100003,1,40\r\nTest=3859483");
  work_through();
  EXPECT_EQ(read("worktodo.txt"), above + "Test=3859483");
  EXPECT_EQ(read("results.json.txt"), first_result_);

  write("worktodo.txt",
        "\xEF\xBB\xBF"
        "Factor=1000003,1,40\nFactor=15,1,2\nfactor=M1000003,1,40");
  work_through();
  EXPECT_EQ(read("worktodo.txt"),
            "\xEF\xBB\xBF"
            "Factor=15,1,2\n");
  EXPECT_EQ(read("results.json.txt"), first_result_ + second_result_);
}

TEST_F(Folder, AKillAtAnyStepLeavesOneResultAndNoWorkLine) {
  int step = 0;
  for (bool killed = true; killed; ++step) {
    std::filesystem::remove(path("results.json.txt"));
    write("worktodo.txt", "Factor=100003,1,40\nTest=3859483");
    write("worktodo.add",
          "\xEF\xBB\xBF"
          "Factor=1000003,1,40\nPRP=N/A,1,2,86000063,-1\n");
    killed = killed_at_step(step);
    killed_at_step(step % 7);  // and again while recovering
    work_through();
    EXPECT_EQ(read("results.json.txt"), first_result_ + second_result_) << step;
    EXPECT_EQ(read("worktodo.txt"), "Test=3859483\nPRP=N/A,1,2,86000063,-1\n") << step;
    EXPECT_FALSE(exists("worktodo.add"));
  }
  EXPECT_GT(step, 15);
}

TEST_F(Folder, OtherFormsGetOneResultEachInTheirOwnFile) {
  std::string text;
  for (const char* line : {"Factor=W1000003,1,40", "MMFactor=31,1,40", "FermatFactor=33,1,9"}) {
    text += format_result_text(result_for(parse_work_line(line).value())).at(0) + '\n';
  }
  for (int step = 0, killed = 1; killed != 0; ++step) {
    std::filesystem::remove(path("results.json.txt"));
    std::filesystem::remove(path("results.txt"));
    write("worktodo.txt",
          "Factor=W1000003,1,40\nFactor=1000003,1,40\nMMFactor=31,1,40\nFermatFactor=33,1,9\n");
    killed = killed_at_step(step) ? 1 : 0;
    work_through();
    EXPECT_EQ(read("results.json.txt"), second_result_) << step;
    EXPECT_EQ(read("results.txt"), text) << step;
    EXPECT_EQ(read("worktodo.txt"), "") << step;
  }
}

TEST_F(Folder, AResultCutShortIsWrittenAgainWhole) {
  for (const size_t length :
       {size_t{1}, size_t{150}, first_result_.size() - 2, first_result_.size() - 1}) {
    write("worktodo.txt", "Factor=100003,1,40\n");
    write("results.json.txt", "other\n" + first_result_.substr(0, length));
    work_through();
    EXPECT_EQ(read("results.json.txt"), "other\n" + first_result_) << length;
  }
  write("worktodo.txt", "Factor=100003,1,40\n");
  write("results.json.txt", "other");
  work_through();
  EXPECT_EQ(read("results.json.txt"), "other\n" + first_result_);
}

TEST_F(Folder, DeeplyNestedResultsArePassedOverLikeOtherDamage) {
  for (const size_t depth : {20'000, 99'999}) {
    const std::string damage =
        R"({"a":)" + std::string(depth, '[') + std::string(depth, ']') + ",\"b\":\"bydiv\"}\n";
    write("worktodo.txt", "Factor=100003,1,40\n");
    write("results.json.txt", damage);
    work_through();
    EXPECT_TRUE(read("results.json.txt") == damage + first_result_);
    EXPECT_FALSE(exists("results.json.txt.lck"));
  }
}

TEST_F(Folder, ALineInsertedDuringARunIsKept) {
  WorkFolder folder(write("worktodo.txt", "Factor=100003,1,40\n"), {}, {});
  const Assignment running = folder.read().assignments.at(0);
  write("worktodo.txt", "Factor=1000003,1,40\nFactor=100003,1,40\n");
  folder.finish({result_for(running)});
  EXPECT_THAT(folder.read().assignments, ElementsAre(Assignment{1000003, 1, 40}));
  EXPECT_THAT(refusal([&] { work_through(); }), HasSubstr("another bydiv"));
}

TEST_F(Folder, AnotherProgramsLockIsAwaitedAndNeverBroken) {
  for (const std::string lock : {"worktodo.txt.lck", "results.json.txt.lck"}) {
    std::filesystem::remove(path("results.json.txt"));
    write("worktodo.txt", "Factor=100003,1,40\n");
    std::stop_source stop;
    {
      WorkFolder folder(path("worktodo.txt"), {}, stop.get_token());
      write(lock, "");
      stop.request_stop();
      EXPECT_THAT(
          [&] {
            folder.finish({result_for({100003, 1, 40})});
          },
          testing::ThrowsMessage<std::runtime_error>(HasSubstr(lock)));
    }
    EXPECT_EQ(read("worktodo.txt"), "Factor=100003,1,40\n");
    std::jthread next_run([&] { work_through(); });
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    EXPECT_TRUE(std::filesystem::remove(path(lock)));
    next_run.join();
    EXPECT_EQ(read("results.json.txt"), first_result_);
    EXPECT_EQ(read("worktodo.txt"), "");
  }
}

TEST_F(Folder, PeekingReadsBothFilesAndChangesNeither) {
  write("worktodo.add", "Factor=13,1,9\nFactor=11,1,9\n");
  EXPECT_THAT(peek_worktodo(write("worktodo.txt", "Factor=11,1,9\n"), Form(), {}).assignments,
              ElementsAre(Assignment{11, 1, 9}, Assignment{13, 1, 9}));
  EXPECT_TRUE(exists("worktodo.add"));
  EXPECT_THAT(refusal([&] { (void)peek_worktodo(path("absent.txt"), Form(), {}); }),
              HasSubstr("no such"));
  EXPECT_THAT(refusal([&] { (void)peek_worktodo(write("wide.txt", "\xFF\xFE"), Form(), {}); }),
              HasSubstr("UTF-16"));
}

TEST(WorkLines, ALineIsWorkBehindSeveralByteOrderMarks) {
  const std::string marked = "\xEF\xBB\xBF\xEF\xBB\xBF" + std::string("Factor=100003,1,30\n");
  const Worktodo todo = parse_worktodo(marked, "worktodo.txt");
  EXPECT_EQ(todo.assignments.size(), 1);
  EXPECT_TRUE(todo.faults.empty());
}

TEST(ResultLines, ReadBackUpToTheWidestLevel) {
  const Assignment work{.exponent = 1009, .bit_lo = 180, .bit_hi = 256};
  EXPECT_EQ(parse_result(format_result(make_result(work, {}, true, {}, {}))).result.assignment,
            work);
}

}  // namespace
}  // namespace bydiv
