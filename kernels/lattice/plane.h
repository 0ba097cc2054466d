// The geometry of the lattice search, for host and device: a class is a lattice of points (x, y),
// the divisors q = x^2 + D y^2 of a range are a ring in it, and rectangular tiles cover that ring.
// docs/lattice.md shows that no point is lost, and derives the margins used here.
#pragma once

#include <cmath>

#include "kernels/arithmetic/bits.h"

namespace bydiv::lattice {

// The points that a factor can have: y = y_rest mod y_unit, and x = x_rest mod x_unit. A staggered
// shape moves x by half its unit in every other row.
struct Shape {
  u32 d;
  u32 x_unit;
  u32 x_rest;
  u32 y_unit;
  u32 y_rest;
  u32 stagger;  // 0 or 1

  // NOLINTNEXTLINE(modernize-use-nullptr): it misreads the comparison that the compiler writes
  friend auto operator<=>(const Shape&, const Shape&) = default;
};

// A word of a bitmap holds 32 columns of one row, and a patch holds such a word for 32 rows.
inline constexpr u32 kPatchSide = 32;
inline constexpr u32 kMaxRows = 1024;
inline constexpr u32 kMaxColumns = 2048;

// One strand's divisors in one range, and the size of the tiles that cover them.
struct Ring {
  Shape shape;
  u64 exponent;
  u32 rows;
  u32 columns;

  // Lengths in units of one column, with y scaled so that the ring is round.
  float x_scale;
  float y_scale;
  float row_height;
  float outer_square;  // the squares of the radii, each with a margin for every rounding
  float inner_square;

  [[nodiscard]] BYDIV_HD u32 row_blocks() const { return (rows + kPatchSide - 1) / kPatchSide; }
  [[nodiscard]] BYDIV_HD u32 word_columns() const {
    return (columns + kPatchSide - 1) / kPatchSide;
  }
  // A tile's bitmap holds the word for column c and row v at c / 32 * pitch() + v.
  [[nodiscard]] BYDIV_HD u32 pitch() const { return row_blocks() * kPatchSide; }
  [[nodiscard]] BYDIV_HD u32 words() const { return word_columns() * pitch(); }

  // The distances in x of half a column, and in y of a row. They wrap modulo 2^64, which does no
  // harm since the ring's own points fit in 64 bits.
  [[nodiscard]] BYDIV_HD u64 half_column() const { return shape.x_unit / 2 * exponent; }
  [[nodiscard]] BYDIV_HD u64 row_step() const { return shape.y_unit * exponent; }
};

template <class Coordinate>
struct PointOf {
  Coordinate x;
  Coordinate y;
};
using Point = PointOf<i64>;

// The lower left corner of a rectangle of the plane. Each class has one tile there.
using Place = PointOf<i128>;

BYDIV_HD u128 norm_of(const Point& point, u32 d) {
  return static_cast<u128>(i128{point.x} * point.x) +
         static_cast<u128>(i128{point.y} * point.y) * d;
}

// The point that lies `rows` up from an even row's point, and `columns` to the right.
BYDIV_HD Point moved(const Ring& ring, const Point& from, u32 columns, u32 rows) {
  const u32 halves = 2 * columns + (rows & ring.shape.stagger);
  return {static_cast<i64>(static_cast<u64>(from.x) + ring.half_column() * halves),
          static_cast<i64>(static_cast<u64>(from.y) + ring.row_step() * rows)};
}

// 1 / value modulo a prime, for 0 < value < prime.
BYDIV_HD u64 inverse_mod_prime(u64 value, u64 prime) {
  u64 previous = prime;
  u64 previous_factor = 0;  // the factors alternate in sign, and are held without it
  u64 factor = 1;
  bool negative = false;
  for (; value > 1; negative = !negative) {
    const u64 quotient = previous / value;
    const u64 rest = previous - quotient * value;
    const u64 rest_factor = previous_factor + quotient * factor;
    previous = value;
    previous_factor = factor;
    value = rest;
    factor = rest_factor;
  }
  return negative ? prime - factor : factor;
}

// The point of the conic x^2 + D y^2 = 1 mod p that has this slope (see common/lattice.h). Returns
// false if there is none.
BYDIV_HD bool conic_point(u64 p, u32 d, u64 slope, PointOf<u64>& point) {
  const auto product = [p](u64 a, u64 b) { return static_cast<u64>(u128{a} * b % p); };
  if (slope > p / 2) {
    point = {p - 1, 0};
    return true;
  }
  const u64 divisor = product(product(slope, slope), d) + 1;
  if (divisor == p) return false;
  const u64 ratio = product(inverse_mod_prime(divisor, p), 2);  // 1 + x, which is not 0
  point = {ratio - 1, product(ratio, slope)};
  return true;
}

// The least number from `from` up that is `residue` mod p and `rest` mod `unit`.
BYDIV_HD i128 first_congruent(i128 from, u64 p, u64 residue, u32 unit, u32 rest) {
  u128 member = residue;
  for (auto low = static_cast<u32>(residue % unit); low != rest;
       low = static_cast<u32>((low + p % unit) % unit)) {
    member += p;
  }
  const i128 period = i128{p} * unit;
  const i128 ahead = (static_cast<i128>(member) - from) % period;
  return from + (ahead < 0 ? ahead + period : ahead);
}

// `rows` by `columns` points of one class.
struct alignas(16) Tile {
  Point corner;  // the first point of row 0, modulo 2^64
  float x;       // the same, in the ring's units
  float y;
  bool meets_ring;
};

// Where a row of a tile crosses the ring: the columns from `left` up to `right` are in it, except
// those from `hole_left` up to `hole_right`. Neither upper end is included.
struct Edges {
  u32 left;
  u32 hole_left;
  u32 hole_right;
  u32 right;

  // The columns of a word that lie outside the ring.
  [[nodiscard]] BYDIV_HD u32 outside(u32 word_column) const {
    const auto from = [&](u32 edge) {
      const int bits = static_cast<int>(edge - kPatchSide * word_column);
#ifdef __CUDA_ARCH__
      return __funnelshift_lc(0, ~0U, max(bits, 0));
#else
      return static_cast<u32>(kMaxU64 << (bits < 0 ? 0 : bits > 32 ? 32 : bits));
#endif
    };
    return ~(from(left) ^ from(hole_left) ^ from(hole_right) ^ from(right));
  }
};

// Edges that hold the ring's points in all the rows from `first` to `last`.
BYDIV_HD Edges edges_of(const Ring& ring, const Tile& tile, u32 first, u32 last) {
  const float bottom = ::fmaf(static_cast<float>(first), ring.row_height, tile.y);
  const float top = ::fmaf(static_cast<float>(last), ring.row_height, tile.y);
  const float near = bottom > 0 ? bottom : top < 0 ? top : 0;
  const float far = top > -bottom ? top : bottom;
  const auto root = [](float square) { return square > 0 ? ::sqrtf(square) : 0; };
  constexpr float kMargin = 0x1p-10F;
  const float outer_square = ring.outer_square - near * near;
  if (outer_square <= 0) return {};
  const float outer = root(outer_square) + kMargin;
  const float hole = root(ring.inner_square - far * far) - kMargin;

  // The x of column 0, in the rows that start furthest to the left and to the right.
  const u32 odd = first & ring.shape.stagger;
  const float least_x = tile.x + (first == last && odd != 0 ? 0.5F : 0);
  const float most_x = tile.x + ((first == last ? odd : ring.shape.stagger) != 0 ? 0.5F : 0);
  const auto column = [&](float offset) {
    const auto end = static_cast<float>(ring.columns);
    return static_cast<u32>(::ceilf(offset < 0 ? 0 : offset > end ? end : offset));
  };
  Edges edges{column(-outer - most_x), column(-hole - least_x), column(hole - most_x),
              column(outer - least_x)};
  if (edges.hole_left >= edges.hole_right) edges.hole_left = edges.hole_right = edges.right;
  return edges;
}

// The word columns that the ring meets in a block of 32 rows.
class PatchColumns {
 public:
  BYDIV_HD PatchColumns(const Ring& ring, const Tile& tile, u32 row_block) {
    const u32 end_row = (row_block + 1) * kPatchSide;
    const Edges edges = edges_of(ring, tile, row_block * kPatchSide,
                                 (end_row < ring.rows ? end_row : ring.rows) - 1);
    const auto words_to = [](u32 edge) { return (edge + kPatchSide - 1) / kPatchSide; };
    first_ = edges.left / kPatchSide;
    gap_at_ = edges.left < edges.hole_left ? words_to(edges.hole_left) : first_;
    const u32 resume = edges.hole_right / kPatchSide;
    gap_ = resume > gap_at_ ? resume - gap_at_ : 0;
    count_ = (edges.hole_right < edges.right ? words_to(edges.right) - gap_ : gap_at_) - first_;
  }

  [[nodiscard]] BYDIV_HD u32 count() const { return count_; }
  [[nodiscard]] BYDIV_HD u32 operator[](u32 index) const {
    return first_ + index + (first_ + index < gap_at_ ? 0 : gap_);
  }

 private:
  u32 first_;
  u32 gap_at_;
  u32 gap_;
  u32 count_;
};

// A class's tile at a place. Its row 0 is the class's first from place.y up, and starts at that
// row's first point from place.x on.
BYDIV_HD Tile tile_at(const Ring& ring, u64 slope, const Place& place) {
  const Shape& shape = ring.shape;
  PointOf<u64> point{};
  if (!conic_point(ring.exponent, shape.d, slope, point)) return {};
  const i128 y = first_congruent(place.y, ring.exponent, point.y, shape.y_unit, shape.y_rest);
  const bool shifted = shape.stagger != 0 && (static_cast<u32>(y) & shape.y_unit) != 0;
  const i128 x = first_congruent(place.x, ring.exponent, point.x, shape.x_unit,
                                 shape.x_rest + (shifted ? shape.x_unit / 2 : 0));
  Tile tile{{static_cast<i64>(x), static_cast<i64>(y)},
            static_cast<float>(x) * ring.x_scale,
            static_cast<float>(y) * ring.y_scale,
            false};
  const Edges edges = edges_of(ring, tile, 0, ring.rows - 1);
  tile.meets_ring = edges.left < edges.hole_left || edges.hole_right < edges.right;
  return tile;
}

}  // namespace bydiv::lattice
