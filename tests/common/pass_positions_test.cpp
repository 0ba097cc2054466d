#include <gtest/gtest.h>

#include <map>

#include "common/cost.h"
#include "common/lattice.h"
#include "common/math/primality.h"

namespace bydiv {
namespace {

// The position of every prime x^2 + D y^2 = 1 mod p below `limit` whose x and y meet the theorems'
// conditions, by a plain loop over x and y.
std::map<u64, u256> positions_by_plain_loop(u64 p, Form form, i64 limit) {
  const auto residue = [](i64 value, i64 modulus) { return (value % modulus + modulus) % modulus; };
  const auto modulus = static_cast<i64>(p);
  const bool wagstaff = form == Form::kWagstaff;
  std::map<u64, u256> positions;
  const auto add = [&](Strand strand, i64 x, i64 y, i64 q) {
    if (q >= limit || q % modulus != 1 || !is_prime(q)) return;
    u64 slope = 0;
    const auto run = residue(x + 1, modulus);
    while (slope <= p / 2 &&
           (run == 0 || (residue(run * static_cast<i64>(slope) - y, modulus) != 0 &&
                         residue(run * static_cast<i64>(slope) + y, modulus) != 0))) {
      ++slope;
    }
    positions[q] = strand_positions(strand, p).first + slope;
  };
  for (i64 x = -1000; x <= 1000; ++x) {
    for (i64 y = 0; y <= 1000; ++y) {
      if (residue(x, 4) == 1 && y % 16 == (wagstaff ? 0 : residue(2 * (x - 1), 16))) {
        add(Strand::kGauss, x, y, x * x + y * y);
      }
      if (residue(x, 12) == (wagstaff ? 4 : 10) && y % 2 == 1) {
        add(Strand::kEisenstein, x, y, x * x + 27 * y * y);
      }
    }
  }
  return positions;
}

TEST(PassPositions, ThePowerTestAndCornacchiaAgreeWithAPlainLoop) {
  constexpr i64 kLimit = 1'000'000;
  for (const Form form : {Form::kMersenne, Form::kWagstaff}) {
    for (const u64 p : {5, 13, 43, 101}) {
      const Block pass =
          whole_pass({Exponents::one(p), {Range::Axis::kDivisor, {1, kLimit}}, form});
      std::map<u64, u256> placed;
      for (u64 q = 2 * p + 1; q < kLimit; q += 2 * p) {
        if (strand_of({p, q}) == Strand::kLinear) continue;
        if (const auto position = position_in_pass(pass, {p, q})) placed[q] = *position;
      }
      EXPECT_GT(placed.size(), 50U);
      EXPECT_TRUE(placed == positions_by_plain_loop(p, form, kLimit)) << form.name(p);
    }
  }
}

TEST(PassPositions, TheLinearStrandsPartsHoldEachKOnce) {
  constexpr u64 kExponent = 1009;
  const u256 start = strand_positions(Strand::kLinear, kExponent).first;
  for (const u256& last_k : {u256{7}, u256{kLinearPositions} + 5, u256::ones(110)}) {
    const Block pass = whole_pass({Exponents::one(kExponent), {Range::Axis::kK, {3, last_k}}});
    u256 next = 3;
    for (u64 first = 0; first < kLinearPositions; first += kLinearPositions / 16) {
      const Block part =
          piece(pass, Cut::kClasses, {start + first, start + first + kLinearPositions / 16 - 1});
      const auto k = linear_strand_k(part);
      if (!k) continue;
      ASSERT_EQ(k->first, next);
      next = k->last + 1;
      // The verifier places a divisor by the inverse formula.
      for (u256 at = k->last - std::min<u256>(k->last - 3, 12);
           at <= std::min(k->last + 12, last_k); ++at) {
        const Hit hit{kExponent, Form().divisor(at, kExponent)};
        if (hit.divisor % 24 != 23) continue;
        EXPECT_EQ(in_classes(part, hit), k->contains(at));
      }
    }
    EXPECT_EQ(next, last_k + 1);
  }
}

// The ladder and a pass were timed on these levels: the first two on a GPU, the others on a CPU.
TEST(PassCost, FavoursTheMethodThatWasFaster) {
  const auto takes_lattice = [](u64 exponent, int bits) {
    return lattice_is_cheaper({Exponents::one(exponent), Range::bits(bits - 1, bits)});
  };
  EXPECT_TRUE(takes_lattice(140'000'041, 71));
  EXPECT_TRUE(takes_lattice(140'000'041, 76));
  EXPECT_FALSE(takes_lattice(100'003, 50));
  EXPECT_FALSE(takes_lattice(1'000'003, 56));
  EXPECT_TRUE(takes_lattice(1'000'003, 57));
}

}  // namespace
}  // namespace bydiv
