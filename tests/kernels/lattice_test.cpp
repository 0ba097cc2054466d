// The theorems behind the lattice search, and the enumeration and sieve that both engines run.
#include "common/lattice.h"

#include <gtest/gtest.h>

#include <map>

#include "kernels/cpu/lattice_sieve.h"
#include "kernels/lattice/walk_areas.h"
#include "tests/kernels/lattice_reference.h"

namespace bydiv {
namespace {

// Whether 2, or -2 for Wagstaff numbers, is an eighth power or a cube modulo the prime.
bool is_a_power(const ShapedStrand& kind, u128 prime) {
  const mpz_class q = to_big(prime);
  const mpz_class power = (q - 1) / (kind.strand == Strand::kGauss ? 8 : 3);
  mpz_class residue = kind.form == Form::kWagstaff ? mpz_class(q - 2) : 2;
  mpz_powm(residue.get_mpz_t(), residue.get_mpz_t(), power.get_mpz_t(), q.get_mpz_t());
  return residue == 1;
}

bool in_strand(const ShapedStrand& kind, u128 q) {
  return kind.strand == Strand::kGauss ? q % 8 == 1
                                       : q % 24 == (kind.form == Form::kWagstaff ? 19 : 7);
}

TEST(LatticeTheorems, APrimeHasItsShapeOnceIfTheBaseIsAPowerAndElseNever) {
  constexpr i64 kReach = 700;
  for (const ShapedStrand& kind : kShapedStrands) {
    std::map<u128, int> ways;
    for (i64 x = -kReach; x <= kReach; ++x) {
      for (i64 y = 0; y <= kReach; ++y) {
        if (kind.allows(x, y)) ++ways[kind.norm(x, y)];
      }
    }
    for (const u64 q : primes_in({5, kReach * kReach})) {
      const bool expected = in_strand(kind, q) && is_a_power(kind, q);
      ASSERT_EQ(ways[q], expected ? 1 : 0) << q;
      if (in_strand(kind, q)) {
        ASSERT_EQ(passes_power_test({5, q}, kind.form), expected) << q;
      }
    }
  }
}

TEST(LatticeTheorems, TheShapeDecidesForWidePrimesToo) {
  Dice dice(15);
  for (const ShapedStrand& kind : kShapedStrands) {
    for (int found = 0; found < 200;) {
      const int bits = dice.between(10, 60);
      const auto x = static_cast<i128>(dice.up_to(all_ones(bits))) - (i128{1} << (bits - 1));
      const auto y = static_cast<i128>(dice.up_to(all_ones(bits)));
      const u128 q = kind.norm(x, y);
      if ((x - 1) % (kind.d() == 1 ? 4 : 3) != 0 || !in_strand(kind, q) || !is_prime(q)) continue;
      ASSERT_EQ(kind.allows(x, y), is_a_power(kind, q)) << to_decimal(q);
      if (kind.allows(x, y)) {
        ASSERT_TRUE(point_of({5, q}) == PlainPoint(x, y)) << to_decimal(q);
      }
      ++found;
    }
  }
}

// What the sieve leaves of one class. It fails the test if a point comes twice.
std::set<PlainPoint> sieved_points(const ShapedStrand& kind, u64 p, u64 slope, Interval<u128> q,
                                   u32 tile_words, const lattice::Depth& depth = {},
                                   std::optional<lattice::Point> near = {}) {
  const lattice::Tiling tiling(lattice::shape_for(kind.strand, kind.form), p, q, tile_words);
  const lattice::Ring& ring = tiling.ring();
  EXPECT_LE(ring.words(), tile_words);
  const lattice::IdealTables tables(tiling, depth);
  LatticeSieve sieve(best_vector_extension(Vectors::kAvx512));
  std::set<PlainPoint> points;
  tiling.for_each_place(near, [&](const lattice::Place& place) {
    const lattice::Tile tile = tile_at(ring, slope, place);
    if (!tile.meets_ring) return;
    for (const u32 position : sieve.survivors(ring, tables, tile)) {
      const auto [x, y] = moved(ring, tile.corner, PointCandidates::column_at(position),
                                PointCandidates::row_at(position));
      if (q.contains(kind.norm(x, y))) {
        EXPECT_TRUE(points.insert({x, y}).second);
      }
    }
  });
  return points;
}

TEST(LatticeEnumeration, EqualsAPlainLoopInEveryClassOfSmallExponents) {
  size_t compared = 0;
  for (const ShapedStrand& kind : kShapedStrands) {
    for (const u64 p : {5, 7, 11, 13, 31, 37}) {
      std::set<PlainPoint> all;
      const Interval<u128> q{p * p * 3, p * p * 30'000};
      for (u64 slope = 0; slope <= p / 2 + 1; ++slope) {
        const std::set<PlainPoint> points = sieved_points(kind, p, slope, q, 32);
        ASSERT_TRUE(points == plain_points(kind, p, slope, q)) << p << ' ' << slope;
        for (const auto& [x, y] : points) all.insert({x, y < 0 ? -y : y});
      }
      // The classes together hold every point with q = 1 mod p, or its mirror image.
      const auto reach = static_cast<i64>(plain_root(q.last / 20));
      for (i64 x = -reach; x <= reach; ++x) {
        for (i64 y = 0; y <= reach; ++y) {
          const auto norm = static_cast<u64>(kind.norm(x, y));
          if (norm % p != 1 || !q.contains(norm) || !kind.allows(x, y)) continue;
          ASSERT_TRUE(all.contains({x, y})) << p << ' ' << x << ' ' << y;
          ++compared;
        }
      }
    }
  }
  EXPECT_GT(compared, 2000U);
}

// Each ring starts and ends exactly at a point, and the smallest tiles give it many seams.
TEST(LatticeEnumeration, EqualsAPlainLoopForExponentsOfEverySize) {
  Dice dice(16);
  size_t compared = 0;
  for (int bits = 3; bits <= 64; ++bits) {
    for (const ShapedStrand& kind : kShapedStrands) {
      const u64 p = bits == 64 ? kMaxU64 - 58 : dice.prime(bits);
      const auto slope = static_cast<u64>(dice.edgy({0, p / 2 + 1}));
      const int top = std::min(2 * bits + dice.between(0, 16), 124);
      Interval<u128> q{dice.edgy({2 * u128{p} + 1, all_ones(top)}), all_ones(top)};
      const std::set<PlainPoint> expected = plain_points(kind, p, slope, q);
      if (!expected.empty()) std::swap(q.first, q.last);
      for (const auto& [x, y] : expected) {
        q = {std::min(q.first, kind.norm(x, y)), std::max(q.last, kind.norm(x, y))};
      }
      ASSERT_TRUE(sieved_points(kind, p, slope, q, 32 << dice.between(0, 4)) == expected)
          << p << ' ' << slope << ' ' << to_decimal(q.first) << ' ' << to_decimal(q.last);
      compared += expected.size();
    }
  }
  EXPECT_GT(compared, 10'000U);
}

struct PointOfAClass {
  u64 slope;
  lattice::Point point;
};

// A point near (x, y), in the first class from `slope` on that has points.
PointOfAClass point_near(const ShapedStrand& kind, u64 p, u64 slope, i128 x, i128 y) {
  while (!plain_conic_point(kind, p, slope)) ++slope;
  const auto [near_x, near_y] =
      *plain_points(kind, p, slope, {1, all_ones(125)}, {x, x + 16 * p}, {y, y + 16 * p}).begin();
  return {slope, {static_cast<i64>(near_x), static_cast<i64>(near_y)}};
}

// Rings so large that a float cannot tell their columns apart, on the axes and between them.
TEST(LatticeEnumeration, EqualsAPlainLoopOnArcsOfTheLargestRings) {
  Dice dice(17);
  size_t compared = 0;
  for (int round = 0; round < 240; ++round) {
    const ShapedStrand& kind = kShapedStrands[round % 4];
    const u64 p = dice.prime(dice.between(3, 30));
    const int bits = round < 40 ? 61 : dice.between(bit_length(p) + 10, 61);
    const auto coordinate = [&](int size) {
      return (dice.between(0, 2) - 1) * static_cast<i128>(dice.edgy({0, all_ones(size)}));
    };
    const auto [slope, point] = point_near(kind, p, static_cast<u64>(dice.edgy({0, p / 2})),
                                           coordinate(bits), coordinate(bits - 2));
    const u128 norm = kind.norm(point.x, point.y);
    const u128 thickness = dice.up_to(plain_root(norm) * p * 100) >> dice.between(0, 1) * 60;
    const Interval<u128> q = round % 8 < 4
                                 ? Interval<u128>{norm, norm + thickness}
                                 : Interval<u128>{norm - std::min(thickness, norm / 2), norm};
    const i128 reach = 30 * i128{p};
    const std::set<PlainPoint> found = sieved_points(kind, p, slope, q, 32, {}, point);
    for (const PlainPoint& expected :
         plain_points(kind, p, slope, q, {point.x - reach, point.x + reach},
                      {point.y - reach, point.y + reach})) {
      ASSERT_TRUE(found.contains(expected)) << p << ' ' << to_decimal(norm);
      ++compared;
    }
    for (const auto& [x, y] : found) ASSERT_TRUE(kind.allows(x, y) && kind.norm(x, y) % p == 1);
  }
  EXPECT_GT(compared, 2000U);
}

TEST(LatticeSieve, StrikesNearlyAllMultiplesOfItsPrimesAndNothingElse) {
  Dice dice(18);
  size_t multiples = 0;
  size_t multiples_left = 0;
  for (int round = 0; round < 48; ++round) {
    const ShapedStrand& kind = kShapedStrands[round % 4];
    const u64 p = round < 8 ? 5 + 8 * (round / 4) : dice.prime(dice.between(8, 48));
    const int bits = round % 3 == 0 ? 61 : dice.between(bit_length(p) + 12, 61);
    const auto [slope, point] = point_near(kind, p, static_cast<u64>(dice.up_to(p / 2)),
                                           (round % 8 < 4 ? 1 : -1) * (i128{1} << bits),
                                           (round % 16 < 8 ? 1 : -1) * (i128{1} << (bits - 3)));
    const u128 norm = kind.norm(point.x, point.y);
    const Interval<u128> q{norm / 2, norm};
    const u32 tile_words = 32 << dice.between(0, 2);
    const u32 limit = round < 44 ? 1U << dice.between(10, 14) : 1U << 20;
    const lattice::Depth depth{static_cast<u32>(dice.between(64, 300)), 5000, limit,
                               1U << dice.between(0, 2)};
    mpz_class primes;
    mpz_primorial_ui(primes.get_mpz_t(), limit);
    const std::set<PlainPoint> left = sieved_points(kind, p, slope, q, tile_words, depth, point);
    size_t index = 0;
    for (const auto& [x, y] : sieved_points(kind, p, slope, q, tile_words, {}, point)) {
      if (++index % (round < 44 ? 4 : 64) != 0) continue;  // for time
      const bool multiple = gcd(primes, to_big(kind.norm(x, y))) != 1;
      ASSERT_TRUE(multiple || left.contains({x, y})) << p << ' ' << to_decimal(kind.norm(x, y));
      multiples += multiple ? 1 : 0;
      multiples_left += multiple && left.contains({x, y}) ? 1 : 0;
    }
  }
  EXPECT_GT(multiples, 50'000U);
  EXPECT_LT(multiples_left, multiples / 40);
}

// Where one tile holds the ring, a small prime walks only through rectangles that follow it.
TEST(LatticeSieve, FollowsARingThatOneTileHolds) {
  constexpr u64 kExponent = 140'000'041;
  constexpr u32 kLimit = 3000;
  mpz_class primes;
  mpz_primorial_ui(primes.get_mpz_t(), kLimit);
  for (const ShapedStrand& kind : kShapedStrands) {
    const Interval<u128> q{u128{1} << 73, all_ones(74)};
    const lattice::Tiling tiling(lattice::shape_for(kind.strand, kind.form), kExponent, q, 1 << 15);
    ASSERT_TRUE(tiling.sole_place());
    double walked = 0;
    for (const lattice::WalkArea& area : walk_areas(tiling, 151))
      walked += area.rows * area.columns;
    EXPECT_LT(walked, 0.7 * tiling.ring().rows * tiling.ring().columns);

    const std::set<PlainPoint> left =
        sieved_points(kind, kExponent, 12345, q, 1 << 15, {150, 5000, kLimit, 4});
    size_t rough = 0;
    for (const auto& [x, y] : plain_points(kind, kExponent, 12345, q)) {
      if (gcd(primes, to_big(kind.norm(x, y))) != 1) continue;
      ASSERT_TRUE(left.contains({x, y})) << to_decimal(kind.norm(x, y));
      ++rough;
    }
    EXPECT_GT(rough, 1000U);
    EXPECT_LT(left.size(), rough + rough / 20);
  }
}

}  // namespace
}  // namespace bydiv
