// Wide divisors, and Wagstaff, double Mersenne and Fermat numbers, as a user searches them.
#include <fmt/format.h>
#include <grpcpp/grpcpp.h>

#include "proto/bydiv/v1/operator.grpc.pb.h"
#include "tests/kernels/reference.h"
#include "tests/support/fleet.h"

namespace bydiv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class NumberForms : public FleetTest {
 protected:
  Words results(const std::string& options) {
    return factor_lines(succeed("results --format csv " + options));
  }
};

// The prime, proper factors below `limit` of a number, by division alone.
Words divide_out(u64 index, const mpz_class& number, u64 limit) {
  Words lines;
  for (const u64 prime : primes_in({2, limit})) {
    if (number % prime == 0 && number != prime) lines.push_back(fmt::format("{},{}", index, prime));
  }
  return lines;
}

TEST_F(NumberForms, SmallWholeRangesGiveWhatDivisionGives) {
  Words wagstaff;
  for (const u64 p : primes_in({3, 300})) {
    const Words more = divide_out(p, ((mpz_class(1) << p) + 1) / 3, 1 << 17);
    wagstaff.insert(wagstaff.end(), more.begin(), more.end());
  }
  EXPECT_GT(wagstaff.size(), 30U);
  EXPECT_EQ(search("2:300 --form wagstaff --bits 0:17"), wagstaff);
  EXPECT_EQ(results("--form wagstaff"), wagstaff);

  EXPECT_THAT(search("fermat --n 1:30 --bits 1:24"),
              ElementsAre("5,641", "5,6700417", "6,274177", "9,2424833", "11,319489", "11,974849",
                          "12,114689", "18,13631489"));
  EXPECT_THAT(results("F11"), ElementsAre("11,319489", "11,974849"));
  EXPECT_THAT(results("fermat --n 7:8"), ElementsAre("5,641", "5,6700417", "6,274177"));
  EXPECT_THAT(succeed("results F12 --format csv"), HasSubstr(",F12,14\n"));
  EXPECT_THAT(results(""), IsEmpty());
  EXPECT_THAT(succeed("verify --sample"), testing::Not(HasSubstr("problem:")));
}

TEST_F(NumberForms, OneFormsFactorsAndCoverageDoNotCountForAnother) {
  EXPECT_THAT(search("W29 --bits 1:30"), ElementsAre("29,59", "29,3033169"));
  EXPECT_THAT(succeed("coverage 29 --format csv"), HasSubstr("29,29,0,0,,,all"));
  EXPECT_THAT(succeed("coverage W29 --format csv"), HasSubstr("29,29,30,2,2^1:2^30,,"));
  EXPECT_EQ(query("SELECT (SELECT count(*) FROM factors), (SELECT count(*) FROM coverage)"), "0|0");
  expect_failure("results --job 1", 2, "--form wagstaff");

  EXPECT_THAT(search("29 --bits 1:30 --skip-factored"),
              ElementsAre("29,233", "29,1103", "29,2089"));
  EXPECT_THAT(search("29:30 --composite --bits 5:6"), IsEmpty());
  EXPECT_THAT(search("fermat --n 7 --k 1:9"), ElementsAre("5,641"));
  EXPECT_THAT(results("29"), ElementsAre("29,233", "29,1103", "29,2089"));
  EXPECT_THAT(results("--job 1 --form wagstaff"), ElementsAre("29,59", "29,3033169"));
  EXPECT_THAT(
      words(query("SELECT form, number, exponent, factor, k, n FROM all_factors "
                  "WHERE bits < 11 ORDER BY form")),
      ElementsAre("fermat|F5|5|641|5|7", "mersenne|M29|29|233|4|", "wagstaff|W29|29|59|1|"));
  EXPECT_THAT(words(query("SELECT DISTINCT form FROM all_coverage ORDER BY form")),
              ElementsAre("fermat", "mersenne", "wagstaff"));
  succeed("verify");
}

TEST_F(NumberForms, SmallDoubleMersenneNumbersAreMersenneNumbers) {
  EXPECT_THAT(search("MM31 --k 1:1e5"), ElementsAre("2147483647,295257526626031"));
  EXPECT_THAT(results("2147483647"), ElementsAre("2147483647,295257526626031"));
  EXPECT_THAT(succeed("results --form double-mersenne --format csv"), HasSubstr(",MM31\n"));
  EXPECT_THAT(succeed("coverage M2147483647"), HasSubstr("k 1:100000"));
  EXPECT_THAT(search("MM127 --k 1:1e5"), IsEmpty());
  EXPECT_THAT(succeed("coverage MM127 --format csv"),
              HasSubstr("170141183460469231731687303715884105727,144.6,0,k 1:100000"));
  EXPECT_THAT(succeed("coverage 127 --format csv"), HasSubstr(",all"));
  succeed("verify --sample");
}

TEST_F(NumberForms, AWideFactorIsTheSameWhetherFoundOrImported) {
  const std::string factor = "4884164093883941177660049098586324302977543600799";
  const u256 k = parse_number(factor, "factor") / 398;
  const std::string range = fmt::format("199 --k {}:{}", k - 1000, k + 1000);
  write_file(directory_ / "factors.csv", "exponent,factor\n199," + factor + "\n");
  for (const bool import_first : {true, false}) {
    const std::string db = import_first ? " --db a.db" : " --db b.db";
    if (import_first) succeed("import factors.csv" + db);
    EXPECT_THAT(search(range + db), ElementsAre("199," + factor));
    succeed("import factors.csv" + db);
    EXPECT_THAT(results("--job 1" + db), ElementsAre("199," + factor));
    EXPECT_EQ(query("SELECT k, bits FROM factors", db.substr(6)), fmt::format("{}|162", k));
    succeed("verify --sample" + db);
  }
}

TEST_F(NumberForms, AFleetSearchesThemToTheLastDivisor) {
  start_coordinator("--audit-rate 1");
  const auto worker = start_worker("one");
  EXPECT_THAT(wait_for_job("fermat --n 209 --k 1:1e4"),
              ElementsAre("207,2468256835981809063232453773836025757474103798450369795022913537"));
  const Block top{Exponents::one(1009),
                  {Range::Axis::kDivisor, {kMaxU256 - 10'000'000, kMaxU256}},
                  Form::kWagstaff};
  EXPECT_THAT(succeed(fmt::format("submit W1009 --divisors {}:2^256 --witness-bits 1 --wait{}",
                                  top.range.span.first, remote())),
              HasSubstr(fmt::format("witness_count: {}",
                                    search_with_gmp({top, Method::kLadder, 1}).witnesses.size())));
  succeed("verify --sample");
}

TEST_F(NumberForms, WorkPastALimitIsRefusedWithTheLimitNamed) {
  const std::pair<const char*, const char*> refusals[] = {
      {"11 --bits 250:257", "2^256"},
      {"W2 --bits 1:10", "odd prime"},
      {"2,3 --form wagstaff --bits 1:10", "odd prime"},
      {"W9 --bits 1:10", "not prime"},
      {"W11,M13 --bits 1:10", "one form"},
      {"M11 --form wagstaff --bits 1:10", "does not go with --form wagstaff"},
      {"W11 --composite --bits 1:10", "Mersenne numbers only"},
      {"W11 --method stepper --bits 1:10", "Mersenne numbers only"},
      {"MM11 --k 1:10", "2^11 - 1 is not prime"},
      {"MM521 --k 1:10", "end at MM127"},
      {"MM61,MM127 --k 1:10", "one at a time"},
      {"MM127 --k 1:2^129", "k ends at 340282366920938463463374607431768211458"},
      {"fermat --k 1:10", "--n"},
      {"F31 --k 1:10", "--n"},
      {"11 --n 5:6 --k 1:10", "Fermat"},
      {"fermat --n 250:256 --k 1:1", "n ends at 255"},
      {"fermat --n 240:250 --k 1:64", "k ends at 63"},
      {"fermat --n 7:9 --k 1:9 --stop-at-first", "many Fermat numbers"},
  };
  for (const auto& [work, cause] : refusals)
    expect_failure(std::string("search ") + work, 2, cause);
}

// It answers as release 0.1 does, without the fields that came later.
class CoordinatorOf01 final : public v1::OperatorService::Service {
  grpc::Status GetStatus(grpc::ServerContext* /*context*/, const v1::GetStatusRequest* /*request*/,
                         v1::GetStatusResponse* /*response*/) override {
    return grpc::Status::OK;
  }
};

TEST_F(NumberForms, AreNotSentToACoordinatorThatWouldTakeThemForMersenneNumbers) {
  CoordinatorOf01 service;
  const auto server = grpc::ServerBuilder()
                          .AddListeningPort(address_, grpc::InsecureServerCredentials())
                          .RegisterService(&service)
                          .BuildAndStart();
  for (const char* line : {"submit W29 --bits 1:30", "submit 1009 --bits 128:129",
                           "submit fermat --n 7 --k 1:9 --dry-run", "results --form wagstaff",
                           "coverage MM127", "coverage 1009 --bits 1:200"}) {
    expect_failure(line + remote(), 2, "release 0.1");
  }
}

TEST_F(NumberForms, SelftestTakesATableOfEveryForm) {
  write_file(directory_ / "known.csv",
             "form,index,factor\nmersenne,11,23\nWagstaff,29,59\nfermat,12,114689\n"
             "double-mersenne,19,62914441\n");
  EXPECT_THAT(
      succeed("selftest --factors known.csv --device cpu --arithmetic integer --format csv"),
      HasSubstr("integer,4,4,0,"));
  write_file(directory_ / "known.csv", "form,index,factor\nfermat,11,114689\n");
  expect_failure("selftest --factors known.csv", 2, "no factor of F11");
}

}  // namespace
}  // namespace bydiv::test
