#include <gtest/gtest.h>

#include <map>
#include <numeric>

#include "kernels/cpu/roots.h"
#include "kernels/cpu/tile_sieve.h"
#include "kernels/cpu/vector/vector_extension.h"
#include "kernels/sieve/planner.h"
#include "kernels/sieve/tables.h"
#include "tests/kernels/reference.h"

namespace bydiv {
namespace {

TEST(SievePhase, FirstStrikeIsTheFirstMultiple) {
  Dice dice(3);
  for (int round = 0; round < 50000; ++round) {
    const auto m = static_cast<u32>(dice.prime(dice.between(11, bit_length(kMaxSieveLimit) - 1)));
    const Window window{to_wide(dice.wide_edgy({3, u256::ones(dice.between(2, 256))})),
                        dice.prime(dice.between(2, 64))};
    const auto offset = static_cast<u32>(dice.edgy({0, kMaxWheel - 1}));
    const auto j = static_cast<u32>(dice.edgy({0, kMaxProgressionLength}));
    const Root root = root_of(window, kMaxWheel, m);
    ASSERT_EQ(root.wheel_inverse == 0, window.exponent == m);
    if (window.exponent == m) continue;
    const u32 strike = first_strike(root, m, offset, j);
    const mpz_class k = mpz_class(kMaxWheel) * (j + strike) + offset;
    ASSERT_LT(strike, m);
    ASSERT_EQ((to_big(to_u256(window.first)) + 2 * k * window.exponent) % m, 0);
    ASSERT_EQ(quick_first_strike(root, m, offset, j), strike);
  }
}

TEST(SievePhase, ProgressionsHaveTheStepAndThePowerOfTheirForm) {
  for (const Form form : {Form::kMersenne, Form::kWagstaff, Form::kDoubleMersenne, Form::kFermat}) {
    for (u64 exponent = 2; exponent < 256; ++exponent) {
      if (!form.takes_exponent(exponent)) continue;
      const Window window{to_wide(form.divisor(1, exponent)), exponent, form.kind()};
      const WideProgression q = wide_progression_of(window, {0, 7, 1}, kMaxWheel, 0);
      EXPECT_EQ(to_u256(q.first), form.step(exponent) * 8 + 1);
      EXPECT_EQ(to_u256(q.stride), form.step(exponent) * kMaxWheel);
      EXPECT_EQ(q.top_bit == 0 ? q.exponent : (u256{1} << q.top_bit) - q.exponent,
                form.power(exponent));
    }
  }
}

TEST(SievePhase, VectorsFindTheSameRootsAndStrikes) {
  Dice dice(5);
  const std::vector<u64> largest = primes_in({kMaxSieveLimit - 1000, kMaxSieveLimit});
  for (int round = 0; round < 3000; ++round) {
    const Window window{to_wide(dice.wide_edgy({3, u256::ones(dice.between(2, 256))})),
                        dice.prime(dice.between(2, 64))};
    const u32 wheel = round % 2 == 0 ? 4 : kMaxWheel;
    const auto offset = static_cast<u32>(dice.edgy({0, wheel - 1}));
    std::vector<u32> primes = {3, static_cast<u32>(largest[round % largest.size()])};
    if (window.exponent > 2 && window.exponent <= kMaxSieveLimit) {
      primes.push_back(static_cast<u32>(window.exponent));
    }
    while (primes.size() < 2 + round % 70U) {
      primes.push_back(static_cast<u32>(dice.prime(dice.between(3, 27))));
    }

    std::vector<Root> roots(primes.size());
    std::vector<u32> strikes(primes.size());
    find_roots(window, wheel, primes, roots.data());
    find_first_strikes(roots.data(), primes, offset, strikes.data());
    for (size_t i = 0; i < primes.size(); ++i) {
      const Root expected = root_of(window, wheel, primes[i]);
      ASSERT_EQ(roots[i].phase, expected.phase) << primes[i];
      ASSERT_EQ(roots[i].wheel_inverse, expected.wheel_inverse) << primes[i];
      ASSERT_EQ(strikes[i], first_strike(expected, primes[i], offset, 0)) << primes[i];
    }
  }
}

std::vector<u32> positions_with_no_factor(const Progression& q, u32 length, u32 limit) {
  std::vector<bool> struck(length);
  for (const u64 prime : primes_in({3, limit})) {
    const auto step = static_cast<u64>(q.stride % prime);
    if (step == 0) continue;
    u64 j = 0;
    for (auto rest = static_cast<u64>(q.first % prime); rest != 0; ++j) {
      rest += step - (rest + step >= prime ? prime : 0);
    }
    for (; j < length; j += prime) struck[j] = true;
  }
  std::vector<u32> positions;
  for (u32 j = 0; j < length; ++j) {
    if (!struck[j]) positions.push_back(j);
  }
  return positions;
}

TEST(TileSieve, KeepsExactlyTheCandidatesWithNoSmallFactor) {
  struct Case {
    u64 exponent;
    u32 wheel;
    u32 length;
    u32 limit;
  };
  // In the last three, the exponent is itself a sieving prime.
  const Case cases[] = {{140000041, 4, kMaxTileBits + 70001, 40000},
                        {140000041, 60, kMaxTileBits + 70001, 20000},
                        {140000041, kMaxWheel, kMaxTileBits + 70001, 20000},
                        {140000041, 60, 2 * kMaxTileBits, 300},
                        {140000041, kMaxWheel, 1, 2000},
                        {7, 60, 300007, 2000},
                        {137, 420, kMaxTileBits + 1, 2000},
                        {1009, 12, 8191, 20000}};
  SieveModuli moduli;
  for (const auto& [p, wheel, length, limit] : cases) {
    const Window window{{u128{2} * p * 123456789012345 + 1}, p};
    const bydiv::Run run{0, 3, length};
    const std::vector<u32> expected =
        positions_with_no_factor(progression_of(window, run, wheel, 0), length, limit);
    for (const Vectors widest : {Vectors::kNone, Vectors::kAvx512}) {
      TileSieve sieve(best_vector_extension(widest).list_clear_bits);
      sieve.start_window(window, wheel, moduli.up_to(limit));
      sieve.start_run(run);
      std::vector<u32> survivors;
      while (const auto more = sieve.next_survivors()) {
        survivors.insert(survivors.end(), more->begin(), more->end());
      }
      EXPECT_EQ(survivors, expected) << "exponent " << p << ", wheel " << wheel;
    }
  }
}

// How often the plan holds each candidate.
std::map<Hit, int> planned_candidates(Planner planner) {
  std::map<Hit, int> planned;
  while (const auto batch = planner.next()) {
    const Range band = Range::bits(batch->band.low_bits, batch->band.high_bits);
    for (const Run& run : batch->runs) {
      const WideProgression q =
          wide_progression_of(batch->windows[run.window], run, batch->wheel, 0);
      EXPECT_LT(batch->sieve_limit, to_u256(q.first));
      EXPECT_TRUE(band.span.contains(to_u256(q.first)));
      EXPECT_TRUE(band.span.contains(to_u256(divisor_at(q, run.length - 1))));
      for (u32 j = 0; j < run.length; ++j) ++planned[{q.exponent, to_u256(divisor_at(q, j))}];
    }
  }
  return planned;
}

TEST(Planner, HoldsEveryPossibleFactorOnce) {
  Dice dice(4);
  for (int round = 0; round < 150; ++round) {
    const u64 first = dice.prime(dice.between(2, 63));
    const std::vector<u64> exponents = primes_in({first, first + 20});
    const int bits = dice.between(bit_length(first), round % 3 == 0 ? 256 : 128);
    const u256 middle = std::max<u256>(u256::ones(bits) / 2 / first, 1);
    const Range range{
        Range::Axis::kK,
        {middle - dice.up_to(narrow(std::min<u256>(middle - 1, 1500))), middle + dice.up_to(1500)}};
    const SievePolicy policy{1U << 20,
                             1,
                             1,
                             32U << dice.between(0, 8),
                             1U << dice.between(4, 20),
                             1U << dice.between(0, 8),
                             std::ldexp(1, dice.between(3, 14))};
    auto planned = planned_candidates(Planner::for_ladder(
        exponents, range, {}, round % 2 == 0 ? Arithmetic::kFp64 : Arithmetic::kInteger, policy));

    for (const u64 p : exponents) {
      const auto span = k_interval(range, p, {}).value_or(Interval<u256>{1, 0});
      for (u256 k = span.first; k <= span.last; ++k) {
        const Hit hit{p, 2 * k * p + 1};
        const bool possible =
            (hit.divisor % 8 == 1 || hit.divisor % 8 == 7) &&
            (hit.divisor == 7 || std::gcd(static_cast<int>(hit.divisor % 1155), 1155) == 1);
        const auto entry = planned.extract(hit);
        ASSERT_TRUE(entry ? entry.mapped() == 1 : !possible) << testing::PrintToString(hit);
      }
    }
    ASSERT_TRUE(planned.empty()) << "a candidate outside the range, in round " << round;
  }
}

}  // namespace
}  // namespace bydiv
