#include "coordinator/leasing/report_check.h"

#include <gmock/gmock.h>

namespace bydiv {
namespace {

// The fault that is found in a report on the primes from 11 to 37, less 23, searched to 20 bits.
// The report holds three true factors, which are witnesses too, and `extra` in one of its lists.
std::string fault_with(std::vector<Hit> Findings::*list, const std::vector<Hit>& extra) {
  Lease lease;
  lease.task = {{{{11, 37}, Exponents::Selection::kExceptListed, {23}}, Range::bits(1, 20)},
                Method::kLadder,
                1};
  lease.cut = Cut::kExponents;
  lease.wanted_last = 37;
  const std::vector<Hit> honest{{11, 23}, {29, 233}, {37, 223}};
  Report report{.searched = {{11, 37}}, .findings = {honest, honest}};
  std::vector<Hit>& hits = report.findings.*list;
  hits.insert(hits.end(), extra.begin(), extra.end());
  std::ranges::sort(hits);
  return check_report(lease, report).fault.value_or("");
}

TEST(ReportCheck, FindsOneFalseHitAmongTheTrueOnesOfASweep) {
  // Each of these divides its Mersenne number.
  const std::pair<Hit, const char*> cases[] = {
      {{15, 151}, "151 of M15, which lies outside the range"},  // a composite exponent
      {{23, 47}, "47 of M23, which lies outside the range"},    // the exponent that is left out
      {{43, 431}, "431 of M43, which lies outside the range"},
      {{37, 616318177}, "616318177 of M37, which lies outside the range"},
      {{29, 233 * 1103}, "256999 of M29, which is not prime"},
  };
  for (const auto list : {&Findings::factors, &Findings::witnesses}) {
    EXPECT_EQ(fault_with(list, {}), "");
    for (const auto& [hit, words] : cases) {
      EXPECT_THAT(fault_with(list, {hit}), testing::EndsWith(words));
    }
  }
}

}  // namespace
}  // namespace bydiv
