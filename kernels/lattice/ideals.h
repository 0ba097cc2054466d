// The sieve of a tile, for host and device. A prime l divides x^2 + D y^2 where x = r y or x = -r y
// mod l, with r^2 = -D: the two ideals of l. If there is no such r, it does so only where it
// divides both x and y. The smallest primes are looked up in patterns, and the others walk through
// the tile. docs/lattice.md derives the bounds.
#pragma once

#include "kernels/lattice/plane.h"

namespace bydiv::lattice {

BYDIV_HD u32 high_product(u32 a, u32 b) {
#ifdef __CUDA_ARCH__
  return __umulhi(a, b);
#else
  return static_cast<u32>(u64{a} * b >> 32);
#endif
}

// a / m for a residue a mod m, to 96 binary places. Products with it need no division by m: they
// wrap around instead.
struct Fraction {
  u32 high;
  u32 middle;
  u32 low;

  // A phase: (a n mod m) / m in units of 2^-32, and less than 4 units too low.
  [[nodiscard]] BYDIV_HD u32 times(i64 n) const {
    const auto n_low = static_cast<u32>(n);
    const auto n_high = static_cast<u32>(n >> 32);
    const auto sign = static_cast<u32>(n >> 63);
    return high * n_low + high_product(middle, n_low) + middle * n_high +
           high_product(low, n_high) + low * sign;
  }
};

// Added to a sum of phases, this outweighs its errors, so that multiplying by m and rounding down
// gives the residue. It is small enough for any m up to kMaxSievingPrime.
inline constexpr u32 kPhaseBias = 128;
inline constexpr u32 kMaxSievingPrime = 1U << 22;

// A precomputed table of the points that a few small primes strike, and how a tile finds its place
// in it. A word column of any tile is a run of consecutive words of the table, one for each row.
struct Pattern {
  Fraction row_by_x;
  Fraction row_by_y;
  u32 row_by_word;  // what the phase gains from one word column to the next
  // Primes with no r have a table for each residue of x.
  Fraction table_by_x;
  u32 table_by_word;
  u32 table_words;
  u32 period;  // the product of the primes
  u32 first_word;
};

struct PatternPhases {
  u32 row;
  u32 table;

  BYDIV_HD PatternPhases(const Pattern& pattern, const Point& corner)
      : row(pattern.row_by_x.times(corner.x) + pattern.row_by_y.times(corner.y) + kPhaseBias),
        table(pattern.table_by_x.times(corner.x) + kPhaseBias) {}

  // The index of the word for row 0.
  [[nodiscard]] BYDIV_HD u32 start(const Pattern& pattern, u32 stagger, u32 word_column) const {
    return pattern.first_word +
           high_product(table + word_column * pattern.table_by_word, pattern.period) *
               pattern.table_words +
           (high_product(row + word_column * pattern.row_by_word, pattern.period) << stagger);
  }
};

// Patterns come in whole groups of this many.
inline constexpr u32 kPatternGroup = 4;

// A position is row * 2^20 + u. u counts columns or, in a staggered shape, half columns.
inline constexpr int kRowShift = 20;
inline constexpr u32 kHalfRow = 1U << (kRowShift - 1);

// Both ideals of a prime, in a strip of rows. Two steps, `down` and `up` by less than the strip's
// height, lead from any point of an ideal in the strip to the next one on its right: one of them,
// or their sum (Franke and Kleinjung). The other ideal is the mirror image, so its steps swap
// roles.
struct alignas(16) Walker {
  Fraction by_x;  // the ideals meet the strip's left edge in the rows by_y * y +- by_x * x
  Fraction by_y;
  u32 down;  // each as a position
  u32 up;
};

// 32 walkers with like numbers of strikes. A prime that would have many has 2^strip_bits walkers,
// one for each strip of the tile.
struct alignas(8) Squad {
  u16 steps;
  u16 strip_rows;
  u32 strip_bits;
};
inline constexpr u32 kSquadSize = 32;

// Steps through the points of one ideal in a strip, from left to right.
class Walk {
 public:
  BYDIV_HD Walk(u32 phase, u32 down, u32 up, u32 strip_rows) {
    const u32 down_rows = down >> kRowShift;
    const u32 up_rows = up >> kRowShift;
    const u32 down_ahead = down % kHalfRow;
    const u32 up_ahead = up % kHalfRow;
    down_ = 2 * down_ahead - down;
    up_ = up;
    down_from_ = static_cast<i32>(((strip_rows - up_rows) << kRowShift) - kHalfRow);
    up_below_ = static_cast<i32>((down_rows << kRowShift) - kHalfRow);

    // The ideal's point on the left edge, moved by whole steps to within one step of the strip.
    const u32 period = down_rows * up_ahead + up_rows * down_ahead;
    position_ = (high_product(phase, period) << kRowShift) + high_product(phase, up_ahead) * down_ -
                high_product(phase, down_ahead) * up_;
    if (static_cast<i32>(position_) >= static_cast<i32>((strip_rows << kRowShift) - kHalfRow) ||
        (position_ & kHalfRow) != 0) {
      step();
    }
  }

  BYDIV_HD void step() {
    const auto from = static_cast<i32>(position_);
    if (from >= down_from_) position_ += down_;
    if (from < up_below_) position_ += up_;
  }

  // Calls strike(offset in bytes from the strip's first word, bit). For a position to the left or
  // to the right of the tile, the offset lies past the bitmap's end.
  template <u32 kStagger, class Strike>
  BYDIV_HD void visit(u32 pitch, const Strike& strike) const {
    constexpr u32 kWordWidth = kPatchSide << kStagger;
    const u32 word_start = position_ & (2 * kHalfRow - kWordWidth);  // large if u is negative
    strike(word_start * (4 * pitch / kWordWidth) + (position_ >> (kRowShift - 2)),
           1U << (position_ >> kStagger) % kPatchSide);
  }

 private:
  u32 position_;
  u32 down_;
  u32 up_;
  i32 down_from_;
  i32 up_below_;
};

// Words after the bitmap, one for each member of a squad, which take the strikes that miss the
// tile. A branch around each strike would cost a GPU a quarter of the walk.
inline constexpr u32 kSpareWords = kSquadSize;

// Calls strike(offset in bytes in the bitmap, bit) for multiples of the prime of a squad's member.
// It takes the squad's number of steps, which may leave some multiples out.
template <u32 kStagger, class Strike>
BYDIV_HD void walk(const Ring& ring, const Point& corner, const Squad& squad, u32 member,
                   const Walker& walker, const Strike& strike) {
  const u32 first_row = (member & ((1U << squad.strip_bits) - 1)) * squad.strip_rows;
  const u32 by_x = walker.by_x.times(corner.x);
  const u32 by_y = walker.by_y.times(moved(ring, corner, 0, first_row).y) + kPhaseBias;
  Walk walks[] = {{by_y + by_x, walker.down, walker.up, squad.strip_rows},
                  {by_y - by_x, walker.up, walker.down, squad.strip_rows}};
  const u32 spare = 4 * (ring.words() + member);
  const auto strike_both = [&] {
    BYDIV_UNROLL
    for (const Walk& one : walks) {
      one.visit<kStagger>(ring.pitch(), [&](u32 offset, u32 bit) {
        const u32 in_bitmap = offset + 4 * first_row;
        strike(in_bitmap < spare ? in_bitmap : spare, bit);
      });
    }
  };
  const auto step_and_strike = [&] {
    walks[0].step();
    walks[1].step();
    strike_both();
  };
  strike_both();
  if (squad.steps % 2 != 0) step_and_strike();
  BYDIV_NO_UNROLL
  for (u32 left = squad.steps / 2U; left != 0; --left) {
    step_and_strike();
    step_and_strike();
  }
}

}  // namespace bydiv::lattice
