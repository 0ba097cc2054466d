// Campaigns from the command line: the plan, the search, and what is left afterwards.
#include <set>
#include <sstream>

#include "common/math/big.h"
#include "common/math/primality.h"
#include "tests/support/file_fixtures.h"

namespace bydiv::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Campaigns : public testing::Test {
 protected:
  Outcome expect(int status, const std::string& line, const std::string& input = "") {
    Outcome outcome = run(folder_, words(line), {.input = input});
    EXPECT_EQ(outcome.status, status) << line << '\n' << outcome;
    return outcome;
  }

  // The first column of a CSV, below its header.
  static std::vector<u64> first_column(const std::string& csv) {
    std::istringstream lines(csv.substr(csv.find('\n') + 1));
    std::vector<u64> column;
    for (std::string line; std::getline(lines, line);) column.push_back(std::stoull(line));
    return column;
  }

  // The smallest factor of 2^p - 1 (or of 2^p + 1) below 2^bits, by a plain loop; 0 if it has none.
  static u64 smallest_factor(u64 p, int bits, bool plus = false) {
    mpz_class power;
    for (u64 q = 2 * p + 1; q < u64{1} << bits; q += 2 * p) {
      mpz_powm_ui(power.get_mpz_t(), mpz_class(2).get_mpz_t(), p, mpz_class(q).get_mpz_t());
      if (power == (plus ? q - 1 : 1)) return q;
    }
    return 0;
  }

  TempDir folder_;
  const std::string on_cpu_ = " --device cpu --threads 1";
  const std::vector<u64> primes_ = primes_in({1'000'000, 1'010'000});
};

TEST_F(Campaigns, SurvivorsOverRaggedDepthsEqualThoseOfAPlainLoop) {
  std::string imports;
  std::vector<u64> survivors;
  for (size_t i = 0; i < primes_.size(); ++i) {
    const u64 p = primes_[i];
    const u64 factor = smallest_factor(p, 32);
    const int depth = 22 + static_cast<int>(i % 9);
    if (factor == 0) survivors.push_back(p);
    imports += factor != 0 && factor >> depth == 0
                   ? fmt::format("M{} has a factor: {}\n", p, factor)
                   : fmt::format("no factor for M{} from 2^1 to 2^{}\n", p, depth);
  }
  expect(0, "import -", imports);
  const std::string campaign = "search 1e6:1.01e6 --depth 32" + on_cpu_;
  EXPECT_THAT(first_column(expect(0, campaign + " --dry-run --format csv").out),
              testing::ElementsAre(22, 23, 24, 25, 26, 27, 28, 29, 30, 31));
  expect(0, campaign);
  EXPECT_EQ(sql(folder_, "bydiv.db", "SELECT count(*) FROM jobs"), "1");
  EXPECT_EQ(first_column(expect(0, "survivors 1e6:1.01e6 --format csv").out), survivors);
  EXPECT_EQ(expect(0, "survivors 1e6:1.01e6 --depth 32").out, "No survivors.\n");
  EXPECT_THAT(expect(0, "survivors 1e6:1.01e6 --depth 40 --format worktodo").out,
              testing::StartsWith(fmt::format("Factor=N/A,{},32,40\n", survivors[0])));

  for (const char* format : {"text", "csv"}) {
    const std::string listed =
        expect(0, fmt::format("survivors 1e6:1.01e6 --format {}", format)).out;
    EXPECT_THAT(expect(0, "search --exponents-file - --depth 33 --dry-run" + on_cpu_, listed).out,
                HasSubstr(fmt::format("exponents: {}", survivors.size())));
  }
  expect(0, "verify");
}

TEST_F(Campaigns, WagstaffNumbersHaveTheirOwn) {
  std::vector<u64> survivors;
  std::ranges::copy_if(primes_, std::back_inserter(survivors),
                       [](u64 p) { return smallest_factor(p, 29, true) == 0; });
  expect(0, "search 1e6:1.01e6 --form wagstaff --depth 29" + on_cpu_);
  EXPECT_EQ(first_column(expect(0, "survivors 1e6:1.01e6 --form wagstaff --format csv").out),
            survivors);
  EXPECT_EQ(first_column(expect(0, "survivors 1e6:1.01e6 --format csv").out), primes_);
}

TEST_F(Campaigns, LevelsMarkImportsThatLackTheirFactors) {
  expect(0, "search 1e6:1.1e6 --depth 34" + on_cpu_);
  EXPECT_THAT(expect(0, "levels 1e6:1.1e6").out, Not(HasSubstr("TOO FEW")));
  std::string false_claims;
  for (const u64 p : first_column(expect(0, "survivors 1e6:1.1e6 --format csv").out)) {
    false_claims += fmt::format("no factor for M{} from 2^34 to 2^35\n", p);
  }
  expect(0, "import -", false_claims);
  const Outcome marked = expect(0, "levels 1e6:1.1e6 --format csv");
  EXPECT_THAT(marked.out, testing::ContainsRegex("false\r?\n34,35,[0-9,.]*,true"));
  EXPECT_THAT(marked.err, HasSubstr("fewer factors than chance explains"));
}

TEST_F(Campaigns, NewResultsLeaveOutWhatAnImportHeldBeforeOrAfter) {
  expect(0, "import -", "113,3391\n");
  expect(0, "search 113 --bits 1:20" + on_cpu_);
  expect(0, "import -", "113,23279\n");
  const std::string listed = expect(0, "results --new --format csv").out;
  EXPECT_EQ(first_column(listed).size(), 1U);
  EXPECT_THAT(listed, HasSubstr("113,65993"));
}

TEST_F(Campaigns, TheDepthOfGimpsDependsOnTheExponent) {
  EXPECT_EQ(expect(0, "import -", "113,3391\n").status, 0);
  EXPECT_EQ(expect(0, "survivors 113,1277,140000041 --depth GIMPS --format worktodo").out,
            "Factor=N/A,1277,1,44\nFactor=N/A,140000041,1,77\n");
  EXPECT_THAT(expect(2, "survivors 1277 --format worktodo").err, HasSubstr("--depth"));
  EXPECT_THAT(expect(2, "search 1277 --depth 40 --bits 1:40").err, HasSubstr("together"));
}

}  // namespace
}  // namespace bydiv::test
