#include <fmt/format.h>

#include "formats/claims/claim_check.h"
#include "tests/support/file_fixtures.h"

namespace bydiv {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kNoFactorJson =
    R"({"exponent":86000063, "worktype":"TF", "status":"NF", "bitlo":67, "bithi":68, )"
    R"("rangecomplete":true, "program":{"name":"mfaktc", "version":"0.24.1", )"
    R"("kernel":"barrett76_mul32_gs", "details":"CUDA 13.0 arch 9.0"}, )"
    R"("timestamp":"2026-01-02 03:04:05", "os":{"os": "Linux", "architecture": "x86_64"}, )"
    R"("checksum":{"version":1, "checksum":"DE0F514E"}})"
    "\n";

class Claims : public FolderTest {
 protected:
  // What an import would keep and refuse.
  std::vector<std::string> outcome(std::string_view content) const {
    std::vector<std::string> said;
    read_claims(write("past.txt", content), [&](const Claim& claim) {
      const CheckedClaim checked = check_claim(claim);
      for (const mpz_class& factor : checked.factors) {
        said.push_back(fmt::format("M{} {}", claim.exponent, factor.get_str()));
      }
      if (checked.range_stands) {
        said.push_back(fmt::format("M{} {}", claim.exponent, describe_bits(*claim.searched)));
      }
      for (const auto& [what, reason] : checked.refusals) {
        said.push_back(fmt::format("line {}: {} {}", claim.line, what, reason));
      }
    });
    return said;
  }

  std::string complaint(std::string_view content) const {
    return refusal([&] { outcome(content); });
  }
};

TEST_F(Claims, EveryFormOfEveryTableReadsAlike) {
  for (const std::string clean :
       {"86000063,360\n11,1\n", "86000063,61920045361\n11,23\n", "p,k\n86000063,360\n11,1\n",
        "k,factor,exponent\n360,61920045361,86000063\n1,23,11\n",
        ("p,divisor,searchedMersenne,detailedCheck,passedAllTests\n"
         "86000063,61920045361,True,True,False\n31,0,True,True,True\n11,23,True,True,False\n"),
        "86000063,61920045361,True,True,False\n11,23,True,True,False\n"}) {
    for (const auto& [form, content] : saved_table_forms(clean)) {
      EXPECT_THAT(outcome(content), ElementsAre("M86000063 61920045361", "M11 23")) << content;
    }
  }
}

TEST_F(Claims, ATitleDoesNotPassForAResultLine) {
  EXPECT_THAT(outcome("Known factors for Mersenne numbers\n11,23\n"), ElementsAre("M11 23"));
  EXPECT_THAT(complaint("M11 has a factor: 23\n23,47\n"), HasSubstr("line 2: a row of numbers"));
}

TEST_F(Claims, FalseRowsAreListedByLine) {
  EXPECT_THAT(outcome("p,divisor,searchedMersenne,detailedCheck,passedAllTests\n"
                      "61,3202882762801,True,True,False\n13,8191,True,True,False\n"
                      "11,1,True,True,False\n"),
              ElementsAre("line 2: 3202882762801 does not divide the Mersenne number",
                          "line 3: 8191 is the Mersenne number itself",
                          "line 4: 1 does not divide the Mersenne number"));
}

TEST_F(Claims, CompositeDivisorsAreSplitWhereThatIsCheap) {
  const auto mersenne = [](int p) { return mpz_class((mpz_class(1) << p) - 1).get_str(); };
  EXPECT_THAT(outcome("11,2047\n12,4095\n364,1194649\n"),
              ElementsAre("M11 23", "M11 89", "M12 3", "M12 5", "M12 7", "M12 13", "M364 1093"));
  EXPECT_THAT(outcome("113," + mersenne(113)),
              ElementsAre("M113 3391", "M113 23279", "M113 65993", "M113 1868569",
                          "M113 1066818132868207"));
  EXPECT_THAT(
      outcome("197," + mersenne(197)),
      ElementsAre("M197 7487", "M197 26828803997912886929710867041891989490486893845712448833"));
  EXPECT_THAT(outcome("137," + mersenne(137)), ElementsAre(HasSubstr("too hard to split")));
}

TEST_F(Claims, EveryFormOfJsonResultsReadsAlike) {
  const std::string clean =
      kNoFactorJson +
      R"({"exponent":"113","worktype":"TF","status":"F","bitlo":1,"bithi":13,"rangecomplete":true,)"
      R"("factors":["3391"]})"
      "\n"
      R"({"exponent":11,"worktype":"TF","status":"F","bitlo":1,"bithi":9,"rangecomplete":false,)"
      R"("factors":[23]})"
      "\n"
      R"({"exponent":29,"worktype":"P-1","status":"F","factors":["2089"]})"
      "\n"
      R"({"exponent":31,"worktype":"PRP-3","status":"P"})"
      "\n";
  for (const auto& [form, content] : saved_forms(clean)) {
    if (form == "upper case") {
      EXPECT_THAT(complaint(content), HasSubstr("line 1: '{\"EXPONENT"));  // TRUE is not JSON
      continue;
    }
    // The checksum covers the letter case of names.
    const std::string first = form == "lower case"
                                  ? "line 1: 2^67 to 2^68 is left out: the line's checksum is wrong"
                                  : "M86000063 2^67 to 2^68";
    EXPECT_THAT(outcome(content),
                ElementsAre(first, "M113 3391", "M113 2^1 to 2^13", "M11 23", "M29 2089"))
        << form;
  }
  EXPECT_THAT(outcome(replaced(kNoFactorJson, "68", "69")), ElementsAre(HasSubstr("checksum")));
}

TEST_F(Claims, ATableIsNeverPassedOverAsResultLines) {
  const std::string table = "exponent,factor,worker\n11,23,node-1\n";
  EXPECT_THAT(outcome("# Factors found from 2^1 to 2^40\n" + table), ElementsAre("M11 23"));
  EXPECT_THAT(complaint(table + "M29 has a factor: 233\n"), HasSubstr("line 2: a row of numbers"));
}

TEST_F(Claims, ARangeWithoutItsStartIsNotTakenFromZero) {
  EXPECT_THAT(
      complaint(
          R"({"exponent":113,"worktype":"TF","status":"NF","bithi":40,"rangecomplete":true})"),
      HasSubstr(R"(line 1: the result has no "bitlo")"));
}

TEST_F(Claims, EveryFormOfLegacyResultsReadsAlike) {
  const std::string clean =
      "[Sun Jul 17 07:03:29 2022]\n"
      "UID: u/c, no factor for M86000063 from 2^67 to 2^68 [mfaktc 0.24.1 k CUDA 13.0 arch 9.0]\n"
      "[Sun Jul 17 07:03:29 2022] M86000063 has a factor: 61920045361 [TF:1:67*:mfaktc 0.24.1]\n"
      "found 1 factor for M86000063 from 2^ 1 to 2^67 (partially tested) [mfaktc 0.24.1]\n"
      "M11 has a factor: 23 [TF:1:9:mfaktc 0.24.1]\nM11 has a factor: 89 [TF:1:9:mfaktc 0.24.1]\n"
      "found 2 factors for M11 from 2^ 1 to 2^ 9 [mfaktc 0.24.1]\n"
      "M100000039 no factor to 2^62, Wc1: BFCC997C\n"
      "M100000039 completed P-1, B1=1000000, Wc1: BFCC997C\n";
  auto forms = saved_forms(clean);
  forms.insert({{"semicolons", replaced(clean, ",", ";")},
                {"tabs", replaced(clean, ",", "\t")},
                {"no-break spaces", replaced(clean, " ", "\xC2\xA0")}});
  for (const auto& [form, content] : forms) {
    EXPECT_THAT(outcome(content),
                ElementsAre("M86000063 2^67 to 2^68", "M86000063 61920045361", "M11 23", "M11 89",
                            "M11 2^1 to 2^9", "M100000039 2^0 to 2^62"))
        << form;
  }
}

TEST_F(Claims, ARangeFallsWithItsFactors) {
  EXPECT_THAT(
      outcome("found 1 factor for M11 from 2^1 to 2^9\n"
              "M23 has a factor: 49 [TF:1:9:mfaktc]\nfound 1 factor for M23 from 2^1 to 2^9\n"
              "no factor for M15 from 2^1 to 2^2\nno factor for M13 from 2^9 to 2^8\n"),
      ElementsAre(HasSubstr("not in the file"), HasSubstr("line 2: 49 does not divide"),
                  HasSubstr("factors was refused"), HasSubstr("not prime"), HasSubstr("is empty")));
}

TEST_F(Claims, UnreadableInputNamesTheLineAndTheCause) {
  EXPECT_THAT(complaint("11,23\n23,4x7\n"), HasSubstr("line 2: factor or k '4x7'"));
  EXPECT_THAT(complaint("11,23\n86,000,063,360\n"), HasSubstr("line 2: 4 fields"));
  EXPECT_THAT(complaint("11," + std::string(1001, '7')), HasSubstr("more than 1000 digits"));
  EXPECT_THAT(complaint(kNoFactorJson + kNoFactorJson.substr(0, 99)), HasSubstr("line 2: "));
  EXPECT_THAT(complaint(kNoFactorJson + kNoFactorJson.substr(99)), HasSubstr("line 2: "));
  EXPECT_THAT(complaint(replaced(kNoFactorJson, ",", ";")), HasSubstr("not valid JSON"));
  EXPECT_THAT(complaint(replaced(kNoFactorJson, "\"NF\"", "\"F\"")), HasSubstr("status 'F'"));
  EXPECT_THAT(complaint(replaced(kNoFactorJson, "TF", "TF.")), HasSubstr("needs the worktype TF"));
  EXPECT_THAT(complaint("no factor of M11 from 2^1 to 2^4\n"), HasSubstr("line 1: 'no factor of"));
  EXPECT_THAT(complaint("no factor for M11 from 2^1 to\n"), HasSubstr("line 1: expected '2^'"));
  EXPECT_THAT(complaint("p,searchedMersenne,detailedCheck,passedAllTests\n31,True,True,True\n"),
              HasSubstr("holds no divisors"));
  EXPECT_THAT(complaint("\n"), HasSubstr("holds no results"));
}

}  // namespace
}  // namespace bydiv
