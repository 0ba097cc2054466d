// The ladders' formulas on the host: every step exact, every stated bound kept.
#include <gtest/gtest.h>

#include "kernels/arithmetic/bands.h"
#include "kernels/lattice/norms.h"
#include "tests/kernels/checked_real.h"
#include "tests/kernels/reference.h"

namespace bydiv {
namespace {

template <bool kWide>
using CheckedTwoLimbs = TwoLimbLadder<Checked, kWide>;

template <int kSplit>
using CheckedMixed = MixedLadder<Checked, kSplit>;

mpz_class value_of(const OneLimbLadder<Checked>& ladder) { return ladder.x.whole(); }
template <int kSplit>
mpz_class value_of(const CheckedMixed<kSplit>& ladder) {
  return ladder.half_a.whole(2) + ladder.b.whole();
}
mpz_class value_of(const BarrettLadder<Checked>& ladder) {
  return ladder.half_a.whole(2) - ladder.b.whole();
}
template <bool kWide>
mpz_class value_of(const CheckedTwoLimbs<kWide>& ladder) {
  return ladder.a.whole() + ladder.b.whole();
}

mpz_class reduced(const mpz_class& x, const mpz_class& q) { return (x % q + q) % q; }

// Of a ladder's x, in thousandths of q.
Interval<int> value_bounds(const Band& band) {
  if (band.kind == LadderKind::kBarrett) return {-1001, 501};
  const int size = band.kind == LadderKind::kOneLimb ? 700
                   : band.kind == LadderKind::kWide  ? 600
                                                     : 510;
  return {-size, size};
}

u64 low_limb_bound(const Band& band) {
  return u64{1} << (band.split_bits - (band.kind == LadderKind::kNarrow ? 1 : 0));
}

void expect_state(const OneLimbLadder<Checked>& /*ladder*/, const Band& /*band*/) {}
template <int kSplit>
void expect_state(const CheckedMixed<kSplit>& ladder, const Band& band) {
  const mpz_class unit = mpz_class(1) << kSplit;
  const mpz_class word = mpz_class(1) << 32;
  const mpz_class a = ladder.half_a.whole(2);
  const mpz_class b = ladder.b.whole();
  const mpz_class q1 = ladder.quarter_q1.whole(4);
  const mpz_class q0 = ladder.q0.whole();
  ASSERT_TRUE(a % unit == 0 && q1 % unit == 0);
  ASSERT_LE(abs(b), low_limb_bound(band));
  ASSERT_LE(abs(q0), unit / 2);
  ASSERT_EQ(reduced(-q1 - q0, word), ladder.negated_q);
  if (ladder.kShort) {
    ASSERT_TRUE(b >= 0 && b < unit);
    ASSERT_EQ(reduced(a + b, word), ladder.x_word);
  } else {
    ASSERT_EQ(reduced(a / unit - ladder.a_word, word / 2), 0);
    ASSERT_EQ(reduced(b, word), ladder.b_word);
  }
}
void expect_state(const BarrettLadder<Checked>& ladder, const Band& /*band*/) {
  const mpz_class word = mpz_class(1) << 32;
  const mpz_class a = ladder.half_a.whole(2);
  ASSERT_EQ(a % word, 0);
  ASSERT_EQ(reduced(a / word, word), ladder.a_word);
  ASSERT_EQ(ladder.b.whole(), static_cast<i32>(ladder.b_word));
}
template <bool kWide>
void expect_state(const CheckedTwoLimbs<kWide>& ladder, const Band& band) {
  const mpz_class unit = mpz_class(1) << band.split_bits;
  ASSERT_TRUE(ladder.a.whole() % unit == 0 && ladder.q1.whole() % unit == 0);
  ASSERT_LE(abs(ladder.b.whole()), low_limb_bound(band));
  ASSERT_LE(abs(ladder.q0.whole()), unit / 2);
}

template <class Ladder>
void expect_holds(const Ladder& ladder, const Band& band, const mpz_class& expected,
                  const mpz_class& q) {
  ASSERT_EQ(reduced(value_of(ladder), q), reduced(expected, q));
  ASSERT_GE(1000 * value_of(ladder), value_bounds(band).first * q);
  ASSERT_LE(1000 * value_of(ladder), value_bounds(band).last * q);
  expect_state(ladder, band);
}

// Puts the ladder into any state that its bounds allow.
void place(OneLimbLadder<Checked>& ladder, const Band& /*band*/, i128 x, Dice& /*dice*/) {
  ladder.x = Checked(static_cast<double>(x));
}
template <int kSplit>
void place(CheckedMixed<kSplit>& ladder, const Band& /*band*/, i128 x, Dice& dice) {
  constexpr i128 kUnit = i128{1} << kSplit;
  const i128 units = x / kUnit - (x > 0) + (x < 0);
  const i128 b = ladder.kShort ? static_cast<i128>(dice.edgy({0, kUnit - 1}))
                               : static_cast<i128>(dice.edgy({0, 2 * kUnit})) - kUnit;
  ladder.half_a = Checked(static_cast<double>(units * kUnit) / 2);
  ladder.b = Checked(static_cast<double>(b));
  ladder.x_word = static_cast<u32>(units * kUnit + b);
  ladder.a_word = static_cast<u32>(units) + (static_cast<u32>(dice.between(0, 1)) << 31);
  ladder.b_word = static_cast<u32>(b);
}
void place(BarrettLadder<Checked>& ladder, const Band& /*band*/, i128 x, Dice& dice) {
  constexpr i128 kUnit = i128{1} << 32;
  const i128 units = x / kUnit - (x > 0) + (x < 0);
  ladder.a_word = static_cast<u32>(units);
  // The odd multiples of 2^15 are those whose doubled square is a tie for the high word.
  const u32 zeros = dice.between(0, 1) * dice.between(15, 16);
  ladder.b_word = static_cast<u32>(dice.edgy({0, kUnit - 1}) + kUnit / 2) >> zeros << zeros;
  ladder.half_a = Checked(static_cast<double>(units * kUnit) / 2);
  ladder.b = Checked(static_cast<i32>(ladder.b_word));
}
template <bool kWide>
void place(CheckedTwoLimbs<kWide>& ladder, const Band& band, i128 x, Dice& dice) {
  const i128 unit = i128{1} << band.split_bits;
  const i128 units = x / unit;
  const u64 bound = low_limb_bound(band);
  ladder.a = Checked(static_cast<double>((units - (units > 0) + (units < 0)) * unit));
  ladder.b = Checked(static_cast<double>(dice.edgy({0, 2 * bound})) - static_cast<double>(bound));
}

struct Candidate {
  Progression progression;
  u32 j;

  [[nodiscard]] u128 q() const { return progression.first + progression.stride * j; }
};

// Near the ends of the band or of a bit level, often with the largest low limb.
Candidate any_candidate(const Band& band, Dice& dice, u64 least_exponent) {
  const int low_bits = std::max(band.low_bits, 2);
  const int bits = dice.between(0, 1) == 0   ? dice.between(low_bits + 1, band.high_bits)
                   : dice.between(0, 1) == 0 ? low_bits + 1
                                             : band.high_bits;
  u128 q = dice.edgy(narrow(Range::bits(bits - 1, bits).span)) | 1;
  if (band.split_bits != 0 && dice.between(0, 1) == 0) {
    const int unit_bits = band.kind == LadderKind::kBarrett ? kWordBits : band.split_bits;
    const u128 half_unit = u128{1} << (unit_bits - 1);
    q = (q & ~(2 * half_unit - 1)) + half_unit + (dice.between(0, 1) == 0 ? 1 : -1);
  }
  const u128 room = (q - (u128{1} << low_bits)) / 2;
  const auto j = static_cast<u32>(dice.edgy({0, std::min<u128>(room, kMaxProgressionLength - 1)}));
  const u128 stride = 2 * dice.edgy({0, std::min(room / std::max(j, 1U), all_ones(76))});
  u64 exponent = static_cast<u64>(dice.edgy({least_exponent, all_ones(dice.between(9, 64))}));
  if (least_exponent == kFirstFp64Exponent) exponent |= 1;
  return {{q - stride * j, stride, exponent, dice.between(0, 6), dice.between(0, 1) == 0}, j};
}

template <class Check>
void for_checked_ladders(int rounds, const Check& check) {
  Dice dice(1);
  const auto run = [&]<class Ladder>(const Band& band) {
    for (int round = 0; round < rounds && !testing::Test::HasFailure(); ++round) {
      const Candidate candidate = any_candidate(band, dice, kFirstFp64Exponent);
      SCOPED_TRACE("q = " + to_decimal(candidate.q()));
      Checked::reciprocal_error = dice.between(-1, 1) * kRoughReciprocalError;
      const typename Ladder::Setup setup(candidate.progression, band);
      check(band, candidate, setup, Ladder(setup, typename Ladder::Index(candidate.j)), dice);
    }
  };
  for (const Band& band : kFp64Bands) {
    if (band.kind == LadderKind::kOneLimb) run.template operator()<OneLimbLadder<Checked>>(band);
    if (band.kind == LadderKind::kMixed64) run.template operator()<CheckedMixed<13>>(band);
    if (band.kind == LadderKind::kBarrett) run.template operator()<BarrettLadder<Checked>>(band);
    if (band.kind == LadderKind::kMixed81) run.template operator()<CheckedMixed<30>>(band);
    const Band pure = for_vectors(band);
    if (pure.kind == LadderKind::kNarrow) run.template operator()<NarrowLadder<Checked>>(pure);
    if (pure.kind == LadderKind::kWide) run.template operator()<WideLadder<Checked>>(pure);
  }
}

TEST(Fp64Ladders, StartExactlyAtTheLeadingWindow) {
  for_checked_ladders(2000, [](const Band& band, const Candidate& candidate, const auto& setup,
                               const auto& ladder, Dice& /*dice*/) {
    expect_holds(ladder, band, mpz_class(1) << setup.schedule.window, to_big(candidate.q()));
  });
}

// x and y are split at random, or one of them is as small as can be.
TEST(Fp64Ladders, StartExactlyAtAPointOfTheLattice) {
  size_t checked = 0;
  for_checked_ladders(
      1000, [&]<class Ladder>(const Band& band, const Candidate& candidate, const auto& setup,
                              const Ladder& /*linear*/, Dice& dice) {
        const u32 d = dice.between(0, 1) == 0 ? 1 : 27;
        const mpz_class wanted = to_big(candidate.q());
        const mpz_class y = static_cast<u64>(dice.edgy({0, mpz_class(sqrt(wanted / d)).get_ui()}));
        mpz_class x = sqrt(wanted - d * y * y);
        if ((x + y) % 2 == 0) --x;
        const mpz_class q = x * x + d * y * y;
        if (bit_length(from_big(q)) < bit_length(candidate.progression.first)) return;
        if (bit_length(from_big(q)) > band.high_bits) return;

        lattice::Ring ring{};
        ring.shape.d = d;
        const auto with_a_sign = [&](const mpz_class& size) {
          return Checked(dice.between(0, 1) == 0 ? size.get_d() : -size.get_d());
        };
        const auto ladder =
            lattice::ladder_at<Ladder>(setup, lattice::Steps<double>(ring),
                                       lattice::PointOf<Checked>{with_a_sign(x), with_a_sign(y)});
        expect_holds(ladder, band, mpz_class(1) << setup.schedule.window, q);
        ++checked;
      });
  EXPECT_GT(checked, 3000U);
}

TEST(Fp64Ladders, SquareExactlyFromTheEdgesOfTheirBounds) {
  for_checked_ladders(5000, [](const Band& band, const Candidate& candidate, const auto& setup,
                               auto ladder, Dice& dice) {
    const int bound = dice.between(0, 1) == 0 ? value_bounds(band).first : value_bounds(band).last;
    const auto size = static_cast<i128>(dice.edgy({0, candidate.q() * std::abs(bound) / 1000}));
    place(ladder, band, bound > 0 ? size : -size, dice);
    const mpz_class x = value_of(ladder);
    auto doubled = ladder;
    ladder.template square<false>(setup);
    doubled.template square<true>(setup);
    expect_holds(ladder, band, x * x, to_big(candidate.q()));
    expect_holds(doubled, band, 2 * x * x, to_big(candidate.q()));
  });
}

// The short last step must stay within the tolerance of the true fraction even for the rarest hits.
template <class Ladder>
void expect_true_answers(const Band& band, Candidate candidate) {
  const typename Ladder::Setup setup(candidate.progression, band);
  Ladder ladders[] = {Ladder(setup, candidate.j)};
  Pow2ModWindowed(setup, ladders);

  const mpz_class q = to_big(candidate.q());
  const mpz_class power = gmp_pow2(candidate.progression.exponent, q);
  const mpz_class residue = candidate.progression.negated ? q - power : power;
  const bool hit = residue == 1 || residue << candidate.progression.witness_bits < q;
  const double share = mpq_class(residue, q).get_d();
  const bool borderline =
      std::abs(std::ldexp(share, candidate.progression.witness_bits) - 1) < 1e-9;
  const auto closeness = static_cast<double>(ladders[0].closeness(setup));
  if (hit) {
    ASSERT_TRUE(std::abs(closeness) <= setup.tolerance && ladders[0].is_hit(setup));
  } else {
    ASSERT_TRUE(borderline || !ladders[0].is_hit(setup));
  }
  if (band.kind != LadderKind::kOneLimb) {  // whose error is relative to the residue
    ASSERT_LE(std::abs(std::remainder(closeness - mpq_class(power, q).get_d(), 1)),
              setup.tolerance - largest_hit_share(candidate.progression));
  }
}

TEST(Ladders, AgreeWithGmpInEveryBand) {
  Dice dice(2);
  const auto check = [&](const Band& band, u64 least_exponent) {
    for (int round = 0; round < 3000 && !HasFailure(); ++round) {
      const Candidate candidate = any_candidate(band, dice, least_exponent);
      SCOPED_TRACE(to_decimal(candidate.progression.exponent) + ", " + to_decimal(candidate.q()));
      with_ladder<double>(band.kind, [&]<class Ladder>(std::type_identity<Ladder>) {
        expect_true_answers<Ladder>(band, candidate);
      });
      if (!uses_words(band.kind)) continue;
      const Band pure = for_vectors(band);
      pure.kind == LadderKind::kNarrow ? expect_true_answers<NarrowLadder<double>>(pure, candidate)
                                       : expect_true_answers<WideLadder<double>>(pure, candidate);
    }
  };
  for (const Band& band : kFp64Bands) check(band, kFirstFp64Exponent);
  for (const Band& band : kIntegerBands) check(band, 2);
}

// Near the ends of a wide band or of a bit level, with a short or a long power.
std::pair<WideProgression, u32> any_wide_candidate(int low_bits, int high_bits, Dice& dice) {
  const int bits = low_bits + 1 + static_cast<int>(dice.edgy({0, u128(high_bits - low_bits - 1)}));
  const u256 q = dice.wide_edgy(Range::bits(bits - 1, bits).span) | 1;
  const u256 room = (q - (u256{1} << low_bits)) / 2;
  const auto j =
      static_cast<u32>(dice.wide_edgy({0, std::min<u256>(room, kMaxProgressionLength - 1)}));
  const u256 stride = dice.wide_edgy({0, room / std::max(j, 1U)}) * 2;
  const int top_bit = dice.between(0, 1) * dice.between(64, 254);
  const auto exponent = static_cast<u64>(
      top_bit != 0 ? dice.up_to(1) : dice.edgy({2, all_ones(dice.between(9, 64))}));
  return {{to_wide(q - stride * j), to_wide(stride), exponent, dice.between(0, 6),
           dice.between(0, 1) == 0, top_bit},
          j};
}

TEST(Ladders, AgreeWithGmpInEveryWideBand) {
  Dice dice(11);
  const auto check = [&]<class Ladder>(const Band& band, std::type_identity<Ladder>) {
    const auto [progression, j] = any_wide_candidate(band.low_bits, band.high_bits, dice);
    const typename Ladder::Setup setup(progression, band);
    Ladder ladders[] = {Ladder(setup, j)};
    Pow2ModWindowed(setup, ladders);

    const mpz_class q = to_big(to_u256(progression.first) + to_u256(progression.stride) * j);
    mpz_class exponent = progression.exponent;
    if (progression.top_bit != 0) exponent = (mpz_class(1) << progression.top_bit) - exponent;
    const mpz_class power = gmp_pow2(exponent, q);
    const mpz_class residue = progression.negated ? q - power : power;
    ASSERT_EQ(to_big(to_u256(divisor_at(progression, j))), q);
    ASSERT_EQ(ladders[0].is_hit(setup), (residue << progression.witness_bits) < q) << q;
    const double closeness = ladders[0].closeness(setup);
    ASSERT_LE(std::abs(std::remainder(closeness - mpq_class(power, q).get_d(), 1)), 0x1p-19) << q;
  };
  for (const auto bands : {std::span<const Band>(kLongPowerBands), {kWideBands}}) {
    for (const Band& band : bands) {
      for (int round = 0; round < 500 && !HasFailure(); ++round) {
        with_wide_ladder(band.kind, [&](auto ladder) { check(band, ladder); });
      }
    }
  }
}

template <int kLimbs>
void square_from_the_edges() {
  using Ladder = MontgomeryLadder<kLimbs>;
  const auto value_of_limbs = [](const Ladder& ladder) {
    mpz_class value = 0;
    for (int i = kLimbs - 1; i >= 0; --i) value = (value << Ladder::kBits) + ladder.x[i];
    return value;
  };
  Dice dice(kLimbs);
  const int bits = std::min(montgomery_max_bits(kLimbs), kMaxDivisorBits);
  for (int round = 0; round < 5000; ++round) {
    const auto [progression, j] = any_wide_candidate(bits - 1, bits, dice);
    const MontgomerySetup<kLimbs> setup(progression, {});
    Ladder ladder(setup, j);
    const u256 divisor = to_u256(divisor_at(progression, j));
    const mpz_class q = to_big(divisor);
    const mpz_class x = 2 * to_big(dice.wide_edgy({0, divisor - 1})) + 1;
    for (int i = 0; i < kLimbs; ++i) {
      ladder.x[i] = mpz_class(x >> Ladder::kBits * i).get_ui() & Ladder::kMask;
    }
    ladder.template square<true>(setup);
    ASSERT_LT(value_of_limbs(ladder), 2 * q);
    ASSERT_EQ(reduced((value_of_limbs(ladder) << Ladder::kBits * kLimbs) - 2 * x * x, q), 0);
  }
}

TEST(MontgomeryLadders, SquareExactlyFromTheEdgesOfTheirBounds) {
  []<int... kMore>(std::integer_sequence<int, kMore...>) {
    (square_from_the_edges<2 + kMore>(), ...);
  }
  (std::make_integer_sequence<int, 8>());
}

// Without this, the tests above could pass because the check never fires.
TEST(Fp64Ladders, AreCaughtOutsideTheirBounds) {
  const Band band{LadderKind::kNarrow, 79, 80, 25};
  ASSERT_FALSE(is_exact(band));
  const auto climb = [&] {
    const TwoLimbSetup<false> setup({all_ones(80) - 123456789012, 2, 140000041, 0}, band);
    NarrowLadder<Checked> ladders[] = {NarrowLadder<Checked>(setup, Checked(0))};
    Pow2ModWindowed(setup, ladders);
  };
  EXPECT_THROW(climb(), std::logic_error);
}

}  // namespace
}  // namespace bydiv
