#include "common/block.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace bydiv {
namespace {

auto k_interval(const Range& range, u64 p) { return bydiv::k_interval(range, p, Form::kMersenne); }

using testing::ElementsAre;

RC_GTEST_PROP(Block, KIntervalHoldsExactlyTheDivisorsOfTheRange, (u8 first, u8 length)) {
  const u64 p = *rc::gen::element(2, 3, 11, 97);
  const Range range{Range::Axis::kDivisor, {first, u256{first} + length}};
  const auto span = k_interval(range, p);
  for (u64 k = 0; k < 200; ++k) {
    RC_ASSERT((span && span->contains(k)) == (k >= 1 && range.span.contains(2 * k * p + 1)));
  }
}

TEST(Block, NoDivisorPassesTheWord) {
  const u64 p = kMaxU64 - 58;
  const u256 last = k_interval({Range::Axis::kK, {0, kMaxU256}}, p)->last;
  EXPECT_EQ(last, (kMaxU256 - 1) / (u256{p} * 2));
  EXPECT_EQ(k_interval(Range::bits(0, 256), p)->last, last);
  EXPECT_EQ(k_interval(Range::bits(0, 128), p)->last, (u256{1} << 63) + 29);
  EXPECT_EQ(divisor_hull({Exponents::one(p), {Range::Axis::kK, {1, last + 1}}}).last, kMaxU256);
}

TEST(Block, SelectionsNarrowTheSpan) {
  Block block{{{10, 24}, Exponents::Selection::kExceptListed, {13, 23}}, Range::bits(1, 20)};
  EXPECT_THAT(list_exponents(block), ElementsAre(11, 17, 19));
  EXPECT_TRUE(has_exponent(block, 17));
  EXPECT_FALSE(has_exponent(block, 13));
  EXPECT_FALSE(has_exponent(block, 15));
  block.form = Form::kComposite;
  EXPECT_THAT(list_exponents(piece(block, Cut::kExponents, {12, 15})), ElementsAre(12, 14, 15));
  block.exponents = Exponents::list({4, 9, 30});
  EXPECT_THAT(list_exponents(piece(block, Cut::kExponents, {5, 30})), ElementsAre(9, 30));
  EXPECT_THAT(list_exponents(piece(block, Cut::kExponents, {10, 29})), ElementsAre());
}

}  // namespace
}  // namespace bydiv
