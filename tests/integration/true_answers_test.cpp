// No imported file, work line or damaged database may hide a factor, or make one up.
#include <fmt/format.h>

#include "client/result_calls.h"
#include "common/base/errors.h"
#include "tests/support/fleet.h"
#include "worker/link.h"

namespace bydiv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

class TrueAnswers : public FleetTest {
 protected:
  std::string import(const std::string& content, const std::string& options = "") {
    write_file(directory_ / "past.txt", content);
    return succeed("import past.txt " + options);
  }

  Outcome work(const std::string& lines) {
    write_file(directory_ / "worktodo.txt", lines);
    return run(directory_, words("search --worktodo worktodo.txt --device cpu"));
  }

  // The command fails, names the false factor on stderr, and gives no answer.
  void expect_damage(const std::string& line, const std::string& divisor) {
    const Outcome outcome = run(directory_, words(line));
    EXPECT_EQ(outcome.status, 1) << line << '\n' << outcome;
    EXPECT_THAT(outcome.err, HasSubstr("damaged: its factor " + divisor + " of M113")) << line;
    EXPECT_THAT(outcome.out,
                Not(AnyOf(HasSubstr(divisor), HasSubstr("No factor"), HasSubstr("NF"))))
        << line;
  }
};

TEST_F(TrueAnswers, ARangeThatLacksAFactorIsSearchedAgain) {
  const std::string report = import(
      "M66362159 has a factor: 6901664537 [TF:32:34]\n"
      "M66362159 has a factor: 6901664537 [TF:32:34]\n"
      "found 2 factors for M66362159 from 2^32 to 2^34\n"
      "M113 has a factor: 3391 [TF:11:12*]\n"
      "found 1 factor for M113 from 2^14 to 2^15\n"
      R"({"exponent":113,"worktype":"TF","status":"F","bitlo":14,"bithi":15,"rangecomplete":true,)"
      R"("factors":["3391"]})");
  EXPECT_THAT(report, AllOf(HasSubstr("2^32 to 2^34  is left out"), HasSubstr("\nranges: 0")));
  EXPECT_EQ(query("SELECT factor FROM factors ORDER BY exponent"), "3391\n6901664537");
  EXPECT_THAT(search("66362159 --bits 32:34"),
              ElementsAre("66362159,6901664537", "66362159,9157977943"));
  EXPECT_THAT(search("113 --bits 14:15"), ElementsAre("113,23279"));
}

TEST_F(TrueAnswers, NothingOutsideAWindowOfKIsCovered) {
  import(R"({"exponent":51332417,"worktype":"TF","status":"NF","bitlo":68,"bithi":69,)"
         R"("begink":2902000000000,"endk":5749737153022,"rangecomplete":true})");
  const auto left = [&](const std::string& k) {
    return succeed("search 51332417 --device cpu --dry-run --k " + k);
  };
  EXPECT_THAT(left("2902000000000:5749737153022"), HasSubstr("k_left: 0\n"));
  EXPECT_THAT(search("51332417 --k 2901602967304:2901602967304"),
              ElementsAre("51332417,297892586972172587537"));
  succeed("verify");
}

TEST_F(TrueAnswers, ADamagedLineCostsOnlyItself) {
  EXPECT_EQ(import("no factor for M11 from 2^1 to\nF5 has a factor: 641\nM23 has a factor: 47\n"
                   "found 1 factor(s) for M23 from 2^ 5 to 2^ 6\n",
                   "--format csv"),
            "line,exponent,claim,reason\n"
            "1,,no factor for M11 from 2^1 to,is damaged: expected '2^' where the line ends\n");
  EXPECT_EQ(query("SELECT exponent, factor FROM factors"), "23|47");
  EXPECT_EQ(query("SELECT exponent_first, bits_high, source FROM coverage"), "23|6.0|imported");
}

TEST_F(TrueAnswers, WagstaffResultsCountForWagstaffNumbersAlone) {
  EXPECT_THAT(
      import("W29 has a factor: 59 [TF:1:20:mfaktc]\nfound 1 factor for W29 from 2^1 to 2^20\n"),
      AllOf(HasSubstr("new_factors: 1\n"), HasSubstr("new_ranges: 1\n")));
  EXPECT_THAT(import("37,24\n", "--form wagstaff"), HasSubstr("new_factors: 1\n"));
  EXPECT_THAT(import("no factor for W37 from 2^1 to 2^20\nno factor for M37 from 2^8 to 2^20\n"),
              AllOf(HasSubstr("it holds the factor 1777"), HasSubstr("new_ranges: 1\n")));
  EXPECT_THAT(search("29 --bits 1:20"), ElementsAre("29,233", "29,1103", "29,2089"));
}

TEST_F(TrueAnswers, AFalseFactorNeverLeavesTheDatabase) {
  EXPECT_EQ(work("Factor=113,1,12\nFactor=23,1,6\n").status, 0);
  std::filesystem::remove(directory_ / "results.json.txt");
  // The second is a product of true factors, and both it and the third lie outside the range.
  for (const std::string divisor : {"3393", "78939089", "-7"}) {
    query("UPDATE factor SET divisor = " + divisor + " WHERE exponent = 113");
    expect_damage("search 113 --bits 1:12 --device cpu", divisor);
    expect_damage("results", divisor);
    expect_damage("export --format primenet", divisor);
    write_file(directory_ / "worktodo.txt", "Factor=113,1,12\n");
    expect_damage("search --worktodo worktodo.txt --device cpu", divisor);
    EXPECT_EQ(read_file(directory_ / "worktodo.txt"), "Factor=113,1,12\n");
    EXPECT_EQ(read_file(directory_ / "results.json.txt"), "");
  }
  EXPECT_THAT(factor_lines(run(directory_, words("results --format csv")).out),
              ElementsAre("23,47"));
}

TEST_F(TrueAnswers, AWorkLineThatIsUntrueOrHasNoGoalStays) {
  const std::string bad =
      "Factor=113,1,20,\"3391,23281\"\nFactor=113,1,12,\"6782\"\nFactor=100003,0\n";
  const Outcome outcome = work(bad + "Factor=mine,100003,1,30 rush job\n");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("23281 does not divide"), HasSubstr("6782 does not divide"),
                    HasSubstr("add the upper level")));
  EXPECT_EQ(read_file(directory_ / "worktodo.txt"), bad);
  EXPECT_THAT(read_file(directory_ / "results.json.txt"),
              AllOf(HasSubstr("6400193"), Not(HasSubstr("aid")), Not(HasSubstr(":113,"))));
}

TEST_F(TrueAnswers, WhatWasSkippedIsNotCalledNoFactor) {
  import("113,3391\n");
  const auto answer = [&](const std::string& exponents) {
    return succeed("search " + exponents + " --bits 14:15 --skip-factored --device cpu");
  };
  for (const char* exponents : {"113", "107,113", "107:127"}) {
    EXPECT_THAT(answer(exponents),
                AllOf(HasSubstr("skipped_exponents: 1\n"), Not(HasSubstr("No factor"))));
  }
  EXPECT_THAT(answer("107,127"),
              AllOf(HasSubstr("skipped_exponents: 0\n"), HasSubstr("No factor")));
}

TEST_F(TrueAnswers, TheCoordinatorRefusesWhatTheCommandLineDoes) {
  expect_failure("search 11 --bits 1:9 --name Imported", 2, "would pass for imports");
  start_coordinator();
  const RpcConnection connection(address_, std::nullopt);
  EXPECT_THAT(
      [&] {
        worker::make_grpc_link(connection)
            ->open_session({"imported", "GPU-1", "A", "test", 1e9}, {});
      },
      ThrowsMessage<CallError>(HasSubstr("would pass for imports")));

  const OperatorClient client(connection);
  const Range too_far{Range::Axis::kK, {1, Form().last_k(kMaxU256, 11) + 1}};
  EXPECT_THAT(
      [&] {
        (void)client.submit({{{Exponents::one(11), too_far}}});
      },
      ThrowsMessage<InputError>(HasSubstr("past the limit")));

  v1::SubmitAssignmentsRequest untrue;
  to_proto(Assignment{113, 1, 12, "", {"6782"}}, untrue.add_assignments());
  EXPECT_THAT([&] { client.unary(&ResultStub::SubmitAssignments, untrue); },
              ThrowsMessage<InputError>(HasSubstr("6782 does not divide")));
  EXPECT_EQ(query("SELECT (SELECT count(*) FROM jobs), count(*) FROM workers"), "0|0");
}

}  // namespace
}  // namespace bydiv::test
