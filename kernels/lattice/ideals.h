// The sieve of a tile, for host and device. A prime l divides x^2 + D y^2 where x = r y or x = -r y
// mod l, with r^2 = -D: the two ideals of l. If there is no such r, it does so only where it
// divides both x and y. The smallest primes are looked up in patterns, and the others walk through
// the tile. docs/lattice.md derives the bounds.
#pragma once

#include "kernels/lattice/plane.h"

namespace bydiv::lattice {

// a / m for a residue a mod m, to 96 binary places. Products with it need no division by m: they
// wrap around instead.
struct Fraction {
  u32 high;
  u32 middle;
  u32 low;

  // A phase: (a n mod m) / m in units of 2^-32, and less than 4 units too low.
  [[nodiscard]] BYDIV_HD u32 times(u64 n) const {
    const auto [n_low, n_high] = words_of(n);
    return high * n_low + high_product(middle, n_low) + middle * n_high + high_product(low, n_high);
  }
  [[nodiscard]] BYDIV_HD u32 times(i64 n) const {
    return times(static_cast<u64>(n)) - (n < 0 ? low : 0);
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
  u32 period;   // the product of the primes
  u32 spacing;  // in words, of the places at which a run can start
  u32 first_word;
};

struct PatternPhases {
  u32 row;
  u32 table;

  BYDIV_HD PatternPhases(const Pattern& pattern, const Point& corner)
      : row(pattern.row_by_x.times(corner.x) + pattern.row_by_y.times(corner.y) + kPhaseBias),
        table(pattern.table_by_x.times(corner.x) + kPhaseBias) {}

  // The index of the word for row 0.
  [[nodiscard]] BYDIV_HD u32 start(const Pattern& pattern, u32 word_column) const {
    return pattern.first_word +
           high_product(table + word_column * pattern.table_by_word, pattern.period) *
               pattern.table_words +
           high_product(row + word_column * pattern.row_by_word, pattern.period) * pattern.spacing;
  }
};

// Patterns come in whole groups of this many.
inline constexpr u32 kPatternGroup = 4;

// A position is row * 2^16 + u. u counts columns or, in a staggered shape, half columns.
inline constexpr int kRowShift = 16;
inline constexpr u32 kHalfRow = 1U << (kRowShift - 1);

// Walkers take a coordinate with this added, which makes it positive.
inline constexpr u64 kCoordinateOffset = u64{1} << 63;

// Both ideals of a prime, in a rectangle of the tile. Two steps, `down` and `up` by less than the
// rectangle's height, lead from any point of an ideal in its rows to the next one on the right: one
// of them, or their sum (Franke and Kleinjung). The other ideal is the mirror image, so its steps
// swap roles.
struct alignas(16) Walker {
  // The ideals meet the rectangle's left edge at the phases (by_y * y + y_phase) +- (by_x * x +
  // x_phase), for the tile's corner (x, y).
  Fraction by_x;
  Fraction by_y;
  u32 x_phase;
  u32 y_phase;
  u32 origin;  // the rectangle's lower left corner. It and both steps are positions
  u32 down;
  u32 up;
  u32 size;  // rows * 2^16 + steps, with under 2^8 steps

  [[nodiscard]] BYDIV_HD u32 steps() const { return size % 256; }
};

// Steps through the points of one ideal in a walker's rows, from left to right.
class Walk {
 public:
  BYDIV_HD Walk(const Walker& walker, u32 phase, u32 down, u32 up) {
    const u32 down_ahead = down % kHalfRow;
    const u32 up_ahead = up % kHalfRow;
    // Positions from `floor` up to `ceiling` are in the rectangle's rows. The half row leaves room
    // for any u, and for those of the steps and the size.
    const u32 floor = walker.origin - kHalfRow;
    const u32 ceiling = floor + walker.size;
    down_ = 2 * down_ahead - down;
    up_ = up;
    down_from_ = static_cast<i32>(ceiling - up);
    up_below_ = static_cast<i32>(floor + down);

    // The ideal's point on the left edge, moved by whole steps to within one step of the rectangle.
    const u32 period = (down >> kRowShift) * up_ahead + (up >> kRowShift) * down_ahead;
    const u32 offset = (high_product(phase, period) << kRowShift) +
                       high_product(phase, up_ahead) * down_ -
                       high_product(phase, down_ahead) * up_;
    position_ = walker.origin + offset;
    const auto from = static_cast<i32>(position_);
    const u32 early = from >= static_cast<i32>(ceiling) ? 1 : offset / kHalfRow % 2;
    position_ += early * ((from >= down_from_ ? down_ : 0) + (from < up_below_ ? up_ : 0));
  }

  BYDIV_HD void step() {
#ifdef __CUDA_ARCH__
    // Left to itself, nvcc selects both steps and then adds, which is one instruction more.
    asm("{ .reg .pred down, up; setp.ge.s32 down, %0, %1; setp.lt.s32 up, %0, %2;"
        "@down add.u32 %0, %0, %3; @up add.u32 %0, %0, %4; }"
        : "+r"(position_)
        : "r"(down_from_), "r"(up_below_), "r"(down_), "r"(up_));
#else
    const auto from = static_cast<i32>(position_);
    if (from >= down_from_) position_ += down_;
    if (from < up_below_) position_ += up_;
#endif
  }

  // Calls strike(offset in bytes in the bitmap, bit). For a position to the left or to the right of
  // the tile, the offset lies past the bitmap's end.
  template <u32 kStagger, class Strike>
  BYDIV_HD void visit(u32 pitch, const Strike& strike) const {
    constexpr u32 kWordWidth = kPatchSide << kStagger;
    strike(weighed_halves(position_ & (0 - kWordWidth), 4 * pitch / kWordWidth + (4 << 8)),
           bit_at(position_ >> kStagger));
  }

 private:
  u32 position_;
  u32 down_;
  u32 up_;
  i32 down_from_;
  i32 up_below_;
};

// Words after the bitmap, one for each lane of a GPU's warp, which take the strikes that miss the
// tile. A branch around each strike would cost a GPU a quarter of the walk.
inline constexpr u32 kSpareWords = 32;

// Calls strike(offset in bytes in the bitmap, bit) for multiples of the walker's prime, and with
// the offset `spare` for those outside the tile. It takes the walker's number of steps, which may
// leave some multiples out.
template <u32 kStagger, class Strike>
BYDIV_HD void walk(u32 pitch, const Point& corner, const Walker& walker, u32 spare,
                   const Strike& strike) {
  const u32 by_x = walker.by_x.times(corner.x + kCoordinateOffset) + walker.x_phase;
  const u32 by_y = walker.by_y.times(corner.y + kCoordinateOffset) + walker.y_phase;
  Walk walks[] = {{walker, by_y + by_x, walker.down, walker.up},
                  {walker, by_y - by_x, walker.up, walker.down}};
  const auto strike_both = [&] {
    BYDIV_UNROLL
    for (const Walk& one : walks) {
      one.visit<kStagger>(
          pitch, [&](u32 offset, u32 bit) { strike(offset < spare ? offset : spare, bit); });
    }
  };
  const auto step_and_strike = [&] {
    walks[0].step();
    walks[1].step();
    strike_both();
  };
  strike_both();
  if (walker.steps() % 2 != 0) step_and_strike();
  BYDIV_NO_UNROLL
  for (u32 left = walker.steps() / 2; left != 0; --left) {
    step_and_strike();
    step_and_strike();
  }
}

}  // namespace bydiv::lattice
