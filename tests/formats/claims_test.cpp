#include <fmt/format.h>

#include <map>

#include "common/block.h"
#include "formats/claims/checked_file.h"
#include "tests/support/file_fixtures.h"

namespace bydiv {
namespace {

using testing::Contains;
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
  // What an import would keep and refuse: factors, then ranges, then refusals.
  std::vector<std::string> outcome(std::string_view content, Form table_form = {}) const {
    std::vector<std::string> said;
    CheckedFile file(write("past.txt", content), table_form);
    file.visit_factors([&](Form form, u64 exponent, const mpz_class& factor) {
      said.push_back(fmt::format("{} {}", form.name(exponent), factor.get_str()));
    });
    file.visit_ranges([&](const FileRange& range) {
      const Interval<u256> span = range.checked.divisors;
      said.push_back(range.form.name(range.exponent) + ' ' +
                     (span == Range::bits(range.bit_lo, range.bit_hi).span
                          ? describe_levels(range.bit_lo, range.bit_hi)
                          : fmt::format("{} to {}", span.first, span.last)));
    });
    file.visit_refusals([&](const FileRefusal& refused) {
      said.push_back(fmt::format("line {}: {} {}", refused.line, refused.refusal.claim,
                                 refused.refusal.reason));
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
      EXPECT_THAT(outcome(content), ElementsAre("M11 23", "M86000063 61920045361")) << content;
    }
  }
}

TEST_F(Claims, ATitleDoesNotPassForAResultLine) {
  EXPECT_THAT(outcome("Known factors for Mersenne numbers\n11,23\n"), ElementsAre("M11 23"));
  EXPECT_THAT(outcome("M11 has a factor: 23\n23,47\n"),
              ElementsAre("M11 23", HasSubstr("line 2: 23,47 is damaged: a row of numbers")));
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
      EXPECT_THAT(outcome(content),
                  Contains(HasSubstr("not valid JSON")).Times(3));  // for TRUE and FALSE
      continue;
    }
    // The checksum covers the letter case of names.
    const std::string first = form == "lower case"
                                  ? "line 1: 2^67 to 2^68 is left out: the line's checksum is wrong"
                                  : "M86000063 2^67 to 2^68";
    EXPECT_THAT(outcome(content),
                ElementsAre("M11 23", "M29 2089", "M113 3391", "M113 2^1 to 2^13", first))
        << form;
  }
  EXPECT_THAT(outcome(replaced(kNoFactorJson, "68", "69")), ElementsAre(HasSubstr("checksum")));
}

TEST_F(Claims, ATableIsNeverPassedOverAsResultLines) {
  const std::string table = "exponent,factor,worker\n11,23,node-1\n";
  EXPECT_THAT(outcome("# Factors found from 2^1 to 2^40\n" + table), ElementsAre("M11 23"));
  EXPECT_THAT(complaint(table + "M29 has a factor: 233\n"), HasSubstr("line 3: exponent"));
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
                ElementsAre("M11 23", "M11 89", "M86000063 61920045361", "M11 2^1 to 2^9",
                            "M86000063 2^67 to 2^68", "M100000039 2^0 to 2^62"))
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

const std::string kGoodLine = "M23 has a factor: 47\n";

// A line of trial factoring in JSON, with more members at its end.
std::string json_range(u64 exponent, int low, int high, const std::string& more) {
  return fmt::format(R"({{"exponent":{},"worktype":"TF","status":"{}","bitlo":{},"bithi":{},)"
                     R"("rangecomplete":true,{}}})"
                     "\n",
                     exponent, more.find(R"("factors")") == std::string::npos ? "NF" : "F", low,
                     high, more);
}

TEST_F(Claims, OnlyDistinctFactorsInsideARangeCountForIt) {
  const std::string first = "M66362159 has a factor: 6901664537 [TF:32:34]\n";
  const std::string summary = "found 2 factors for M66362159 from 2^32 to 2^34\n";
  EXPECT_THAT(outcome(first + first + summary),
              ElementsAre("M66362159 6901664537", HasSubstr("line 3: 2^32 to 2^34 is left out")));
  EXPECT_THAT(outcome(summary + first + first + "M66362159 has a factor: 9157977943\n" + summary),
              Contains("M66362159 2^32 to 2^34").Times(2));
  for (const std::string& content :
       {std::string(
            "M113 has a factor: 3391 [TF:11:12*]\nfound 1 factor for M113 from 2^14 to 2^15\n"),
        std::string(
            "M113 has a factor: 3391 [TF:11:12]\nfound 1 factor for M113 from 2^14 to 2^15\n"),
        std::string(
            "M113 has a factor: 3391 [TF:11:15*]\nfound 1 factor for M113 from 2^11 to 2^15\n"),
        json_range(113, 14, 15, R"("factors":["3391"])"),
        json_range(113, 11, 15, R"("factors":["3391","3391"])"),
        json_range(113, 11, 15, R"("factors":["3391","232..."])")}) {
    EXPECT_THAT(outcome(content), ElementsAre("M113 3391", HasSubstr("is left out"))) << content;
  }
  EXPECT_THAT(outcome("W29 has a factor: 59\nfound 1 factor for M29 from 2^1 to 2^8\n"),
              ElementsAre("W29 59", HasSubstr("is left out")));
}

TEST_F(Claims, ARangeReachesOnlyAsFarAsItsWindowOfK) {
  const auto window = [&](const std::string& k) {
    return outcome(json_range(51332417, 68, 69, k));
  };
  // The candidate just below the window, plus 1.
  EXPECT_THAT(window(R"("begink":2902000000000,"endk":5749737153022)"),
              ElementsAre("M51332417 297933348267897335168 to 590295810358705651711"));
  EXPECT_THAT(window(R"("begink":"2874868576511","endk":"5749737153022")"),
              ElementsAre("M51332417 2^68 to 2^69"));
  EXPECT_THAT(window(R"("begink":1,"endk":2)"), ElementsAre(HasSubstr("holds none of it")));
  // 3391 has k = 15. A program that takes its last k for a bound has not tried it.
  EXPECT_THAT(outcome(json_range(113, 1, 12, R"("endk":15)")), ElementsAre("M113 2 to 3390"));
  EXPECT_THAT(outcome(json_range(113, 1, 12, R"("endk":15,"factors":["3391"])")),
              ElementsAre("M113 3391", "M113 2 to 3616"));
}

TEST_F(Claims, NoWayOfGivingFactorsIsPassedOver) {
  for (const std::string line :
       {"M113 has factors: 3391, 23279", "M113 has 2 factors: 3391 and 23279",
        "M( 113 )C: 3391\nM( 113 )C: 23279", "2^113-1 has a factor: 78939089",
        "M113/3391/23279 is not prime.  RES64: 0123456789ABCDEF",
        R"({"exponent":113,"worktype":"PRP-3","known-factors":["3391","23279"]})",
        R"({"exponent":113,"worktype":"PRP-3","known-factors":"3391,23279"})",
        R"({"exponent":113,"worktype":"PRP-3","known-factors":["3391","23279","659..."]})",
        R"({"k":1.0,"b":2,"n":113,"c":-1,"worktype":"ECM","factors":["3391",23279]})"}) {
    EXPECT_THAT(outcome(line + '\n'), ElementsAre("M113 3391", "M113 23279")) << line;
    EXPECT_THAT(outcome(kGoodLine + line), ElementsAre("M23 47", "M113 3391", "M113 23279"))
        << line;
  }
}

TEST_F(Claims, LinesOfNoUseArePassedOverAndCounted) {
  for (const std::string line :
       {"F5 has a factor: 641", "2^29+1 has a factor: 59", "3*2^5-1 has a factor: 5",
        "MM31 has a factor: 295257526626031 [TF:48:49:mmff]",
        "no factor for MM127 from 2^179 to 2^180", "found 1 factor for k*2^7+1 in k range: 1 to 9",
        "Starting trial factoring M23 from 2^5 to 2^6",
        "UID: ann/box, M1277 completed P-1, B1=1000, B2=100000",
        "P-1 found a factor in stage #1, B1=1000.",
        R"({"k":3,"b":2,"n":5,"c":-1,"worktype":"ECM","factors":["5"]})",
        R"({"exponent":31,"worktype":"PRP-3","status":"P"})"}) {
    EXPECT_THAT(outcome(kGoodLine + line), ElementsAre("M23 47")) << line;
    EXPECT_THAT(outcome(fmt::format("{}\n{}", line, kGoodLine)), ElementsAre("M23 47")) << line;
    EXPECT_EQ(CheckedFile(path("past.txt"), {}).counts().rows_without_result, 1U) << line;
    EXPECT_THAT(complaint(line), HasSubstr("holds no factors and no trial factoring")) << line;
  }
}

TEST_F(Claims, RangesAreReadInEveryProgramsWords) {
  for (const std::string line :
       {"found 1 factor(s) for M23 from 2^ 5 to 2^ 6", "found 1 factor for M23 from 2^5 to 2^6"}) {
    EXPECT_THAT(outcome(kGoodLine + line), ElementsAre("M23 47", "M23 2^5 to 2^6")) << line;
  }
  for (const std::string& line :
       {std::string("M101 no factors from 2^1 to 2^20\n"),
        json_range(101, 1, 20,
                   R"("program":{"name":"mfaktc","subversion":"k"},)"
                   R"("checksum":{"version":1,"checksum":"5644DF88"})")}) {
    EXPECT_THAT(outcome(line), ElementsAre("M101 2^1 to 2^20"));
    EXPECT_THAT(outcome(kGoodLine + line), ElementsAre("M23 47", "M101 2^1 to 2^20"));
  }
}

TEST_F(Claims, ADamagedLineIsListedAndNothingInItIsTrusted) {
  for (const std::string& line :
       {kNoFactorJson.substr(0, 99), kNoFactorJson.substr(99),
        std::string("no factor for M11 from 2^1 to"),
        std::string("no factor for M11 from 2^1 to 2^4no factor for M13 from 2^1 to 2^9"),
        std::string("no factor for M11 from 2^1 to 2^9 in classes 0 to 7"),
        std::string("M11 has a fac"), std::string("M11 has a factor: 2x3"),
        std::string("M11 has a factor: 23\0\0", 22), std::string(70'000, 'x'),
        R"({"a":)" + std::string(9999, '[') + std::string(9999, ']') + '}',
        json_range(11, 1, 9, R"("bithi":4)"), json_range(11, 1, 5, R"("factors":[2.3e1])")}) {
    EXPECT_THAT(outcome(fmt::format("{}\n{}", line, kGoodLine)),
                ElementsAre("M23 47", testing::ContainsRegex("^line 1: .* is damaged: ")))
        << line.substr(0, 99);
  }
}

TEST_F(Claims, OtherColumnsDoNotHideTheFactors) {
  for (const char* table :
       {"p,factor,searchedMersenne,detailedCheck,passedAllTests\n23,47,True,True,False\n",
        "exponent,factor,note\n23,47,\"a\nb\"\n",
        "exponent,factor,note\n23,47,\"see\nM11 has a factor: 23\"\n"}) {
    EXPECT_THAT(outcome(table), ElementsAre("M23 47")) << table;
  }
}

TEST_F(Claims, WagstaffNumbersKeepTheirOwnFactorsAndRanges) {
  EXPECT_THAT(
      outcome("W29 has a factor: 59 [TF:1:20:mfaktc 0.24.1]\nM29 has a factor: 233\n"
              "found 1 factor for W29 from 2^ 1 to 2^20 [mfaktc 0.24.1]\n"
              "no factor for W31 from 2^1 to 2^9\nW37 has a factor: 3\nW7 has a factor: 43\n"
              "W9 has a factor: 19\nno factor for W2 from 2^1 to 2^9\n"),
      ElementsAre("M29 233", "W29 59", "W29 2^1 to 2^20", "W31 2^1 to 2^9",
                  "line 5: 3 does not divide the number", "line 6: 43 is the number itself",
                  HasSubstr("not an odd prime"), HasSubstr("not an odd prime")));
  EXPECT_THAT(outcome("29,1\nW37,1777\n41,733007751851\n", Form::kWagstaff),
              ElementsAre("W29 59", "W37 1777", "W41 83", "W41 8831418697"));
  EXPECT_THAT(complaint("W29,59\n"), HasSubstr("line 1: 'W29' is not of the mersenne form"));
}

TEST_F(Claims, UnreadableInputNamesTheLineAndTheCause) {
  EXPECT_THAT(complaint("11,23\n23,4x7\n"), HasSubstr("line 2: factor or k '4x7'"));
  EXPECT_THAT(complaint("11,23\n86,000,063,360\n"), HasSubstr("line 2: 4 fields"));
  EXPECT_THAT(complaint("11," + std::string(1001, '7')), HasSubstr("more than 1000 digits"));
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
