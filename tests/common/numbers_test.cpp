#include "common/math/numbers.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "common/base/errors.h"

namespace bydiv {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Numbers, ReadsEverySpelling) {
  for (const char* text : {"1000000", "1_000_000", "1e6", "1E+6", "0.1e7", "10^6", "01000000", "1M",
                           "1m", "1_000k", "0.001G"}) {
    EXPECT_EQ(parse_number(text, "n"), 1000000U) << text;
  }
  EXPECT_EQ(parse_number("4.1e9", "n"), 4100000000U);
  EXPECT_EQ(parse_number("5G", "n"), 5000000000U);
  EXPECT_EQ(parse_number("1.2T", "n"), 1200000000000U);
  EXPECT_EQ(parse_number("66.362159M", "n"), 66362159U);
  EXPECT_EQ(parse_number("9007.199254740993P", "n"), 9007199254740993000U);
  EXPECT_EQ(parse_number("2^64+1", "n"), u256{kMaxU64} + 2);
  EXPECT_EQ(parse_number("2^128-1", "n"), kMaxU128);
  EXPECT_EQ(parse_number("2^256-1", "n"), kMaxU256);
}

TEST(Numbers, NamesWhatIsWrong) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "not a whole number"},
      {"1,000", "not a whole number"},
      {"1__0", "not a whole number"},
      {"0x10", "not a whole number"},
      {"1.5", "not a whole number"},
      {"1.25e1", "not a whole number"},
      {"1.2345k", "not a whole number"},
      {"M", "not a whole number"},
      {"5GB", "not a whole number"},
      {"1e3k", "not a whole number"},
      {"2^1k", "not a whole number"},
      {"-1", "negative"},
      {"2^1-3", "negative"},
      {"2^64", "the limit is 2^64 - 1"},
      {"2^99999999999999999999", "too large"},
      {std::string(300, '9'), "too large"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { (void)parse_number(bad.first, "n", kMaxU64); },
                ThrowsMessage<InputError>(HasSubstr(bad.second)))
        << bad.first;
  }
}

TEST(Numbers, IntervalsMayEndAtThePowerOfTwoPastTheLimit) {
  EXPECT_EQ(parse_interval("2:2^64", "n", kMaxU64), (Interval<u256>{2, kMaxU64}));
  EXPECT_EQ(parse_interval("2:2^256", "n"), (Interval<u256>{2, kMaxU256}));
  EXPECT_THROW((void)parse_interval("2:2^256+1", "n"), InputError);
  EXPECT_THROW((void)parse_interval("3:2", "n"), InputError);
  EXPECT_THROW((void)parse_interval("3", "n"), InputError);
}

RC_GTEST_PROP(Numbers, DecimalTextRoundTrips, (u64 high, u64 low)) {
  const u256 value = u256{high} << 64 | low;
  RC_ASSERT_FALSE(parse_number(to_decimal(value), "n") != value);
}

}  // namespace
}  // namespace bydiv
