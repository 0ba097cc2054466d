#include <random>
#include <set>

#include "common/math/primality.h"
#include "formats/text/exponents_file.h"
#include "formats/text/table_reader.h"
#include "tests/support/file_fixtures.h"

namespace bydiv {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Tables : public FolderTest {
 protected:
  std::vector<u64> exponents(std::string_view content, bool composite = false) const {
    return read_exponents_file(write("list.csv", content),
                               composite ? Form::kComposite : Form::kMersenne)
        .to_vector();
  }

  std::string complaint(std::string_view content) const {
    return refusal([&] { exponents(content); });
  }
};

TEST_F(Tables, LinesSurviveEveryBufferBoundary) {
  std::string content;
  constexpr size_t kLines = 4000;
  const auto line = [](size_t i) { return std::string(i % 500 == 1 ? 65536 : i % 301, 'x'); };
  for (size_t i = 0; i < kLines; ++i) content += line(i) + (i % 3 == 0 ? "\n" : "\r\n");
  LineReader lines(write("lines.txt", content));
  for (size_t i = 0; i < kLines; ++i) ASSERT_EQ(lines.next(), line(i)) << i;
  EXPECT_EQ(lines.next(), std::nullopt);
  EXPECT_EQ(lines.line_number(), kLines);
}

TEST_F(Tables, ColumnsAreFoundByNameOrByPlace) {
  for (const std::string clean : {"note,factor,exponent\nx,23,11\ny,47,M23\n", "11,23\n23,47\n"}) {
    for (const auto& [form, content] : saved_table_forms(clean)) {
      TableReader table(write("table.csv", content), {{{"exponent"}}, {{"factor"}}});
      std::vector<u64> values;
      while (table.next()) {
        values.insert(values.end(), {table.exponent(0), static_cast<u64>(table.number(1))});
      }
      EXPECT_THAT(values, ElementsAre(11, 23, 23, 47)) << form;
    }
  }
}

TEST_F(Tables, EveryFormOfAnExponentsFileReadsAlike) {
  for (const std::string clean :
       {"61\n31\nM61\n1_000_003\n", "name,exponent\na,61\nb,1.000003e6\nname,exponent\nc,31\n",
        "p,divisor,searchedMersenne,detailedCheck,passedAllTests\n1000003,0,True,True,True\n"
        "11,23,True,True,False\n15,7,False,False,False\n31,0,True,True,True\n61,0,True,True,True\n",
        "p,searchedMersenne,detailedCheck,isPerfect\n61,True,True,True\n31,True,True,True\n"
        "11,True,True,False\n1000003,True,False,True\n"}) {
    for (const auto& [form, content] : saved_table_forms(clean)) {
      EXPECT_THAT(exponents(content), ElementsAre(31, 61, 1000003)) << form << '\n' << content;
    }
  }
  EXPECT_THAT(exponents("sep=;\nnote;p\n\"a;\"\"b\"\"\";31\n"), ElementsAre(31));
  EXPECT_THAT(exponents("sep=,\n31.0\n"), ElementsAre(31));
  EXPECT_THAT(exponents("P,Passed all_tests\n11,False\n31,True\n"), ElementsAre(31));
}

TEST_F(Tables, AQuotedCellMaySpanLines) {
  const std::string clean = "exponent,\"long\nnote\"\n23,\"a\n\n# b\n11,c\"\n31,\"\"\"d\"\"\"\n";
  for (const auto& [form, content] : saved_forms(clean)) {
    EXPECT_THAT(exponents(content), ElementsAre(23, 31)) << form;
  }
  EXPECT_THAT(complaint(clean + "15,e\n"), HasSubstr("line 8: exponent 15"));
  EXPECT_THAT(complaint(clean + "61,\"e\n67,f\n"), HasSubstr("line 8: a quote is never closed"));

  std::string many = "p,note\r\n";  // enough to cross several ends of the reader's buffer
  const std::vector<u64> primes = primes_in({2, 30'000});
  for (const u64 p : primes)
    many += std::to_string(p) + ",\"" + std::string(p % 400, 'x') + "\r\n4\"\r\n";
  EXPECT_EQ(exponents(many), primes);
}

TEST_F(Tables, ADamagedFirstRowIsNoTitle) {
  for (const std::string row :
       {"1000O3", "about 100003", "n/a", "#REF!", "100003 not yet done", "-7", "100,003", "100 003",
        "100003.5", "100.000", "9007199254740997.0", "\"100003", "1"}) {
    EXPECT_THAT(complaint(row + "\n31\n"), HasSubstr("list.csv, line 1: ")) << row;
    EXPECT_THAT(complaint("p\n31\n" + row + "\n"), HasSubstr("list.csv, line 3: ")) << row;
  }
}

TEST_F(Tables, RefusalsNameTheCause) {
  using namespace std::string_literals;
  EXPECT_THAT(complaint("\xFF\xFEp\0\n\0"s), HasSubstr("UTF-16"));
  EXPECT_THAT(complaint("3\0001\0\n\0"s), HasSubstr("UTF-16"));
  EXPECT_THAT(complaint("\xFD\x37zXZ"), HasSubstr("xz -dc"));
  EXPECT_THAT(complaint("31\n" + std::string(1 << 20, '1')), HasSubstr("line 2: the line is long"));
  EXPECT_THAT(complaint(""), HasSubstr("holds no exponents"));
  EXPECT_THAT(complaint("p,passedAllTests\n11,False\n"), HasSubstr("no row that passed"));
  EXPECT_THAT(complaint("p,passedAllTests\n11\n"), HasSubstr("line 2: passedAllTests ''"));
  EXPECT_THAT(complaint("p,note\n,x\n"), HasSubstr("line 2: the exponent is missing"));
  EXPECT_THAT(complaint("p,P\n11,13\n"), HasSubstr("two columns"));
  EXPECT_THAT(complaint("18446744073709551629\n"), HasSubstr("too large"));
  EXPECT_THAT(refusal([&] { LineReader{path("absent")}; }), HasSubstr("No such file"));
  EXPECT_THAT(refusal([&] { LineReader{path("")}; }), HasSubstr("Is a directory"));
}

TEST_F(Tables, ACompositeExponentIsRefusedWithItsLine) {
  EXPECT_THAT(complaint("31\n\n1194649\n"), HasSubstr("line 3: exponent 1194649 is not prime"));
  EXPECT_THAT(exponents("31\n\n1194649\n", true), ElementsAre(31, 1194649));

  // Long files are checked in bulk: by a sieve where they are dense, else one by one.
  std::string many;
  const std::vector<u64> primes = primes_in({2, 300'000});
  for (const u64 p : primes) many += std::to_string(p) + '\n';
  EXPECT_EQ(exponents(many), primes);
  for (const std::string composite : {"18705", "300001", "3215031751"}) {
    EXPECT_THAT(complaint(many + composite + "\n31\n"),
                HasSubstr(std::to_string(primes.size() + 1) + ": exponent " + composite));
  }
}

TEST(ExponentSetTest, SortsAndDropsRepeatsAcrossRuns) {
  std::mt19937_64 random(1);
  ExponentSet::Builder builder(100, 64);
  std::set<u64> expected;
  for (int i = 0; i < 5000; ++i) {
    const u64 exponent = i == 77 ? kMaxU64 : (random() >> random() % 64) | 1;
    builder.add(exponent);
    expected.insert(exponent);
  }
  const ExponentSet set = std::move(builder).finish();
  std::vector<u64> joined;
  set.for_each_part([&](const std::vector<u64>& list) {
    EXPECT_LE(list.size(), 64U);
    joined.insert(joined.end(), list.begin(), list.end());
  });
  EXPECT_EQ(set.size(), expected.size());
  EXPECT_EQ(joined, std::vector(expected.begin(), expected.end()));
}

}  // namespace
}  // namespace bydiv
