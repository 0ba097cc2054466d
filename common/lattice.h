// How a lattice pass divides the divisors of one exponent, as the engines, the verifier and the
// scheduler all see it. docs/lattice.md has the theory.
//
// A candidate q belongs to one of three strands, by its class mod 24. In the first two, a factor
// has the shape x^2 + D y^2, and (x, y) mod p is a point of the conic x^2 + D y^2 = 1. The sign of
// x is fixed by x = 1 mod 4 (Gauss) or x = 1 mod 3 (Eisenstein), and y has either sign. A class
// holds the q of one such pair of points, and is named by their slope t = +-y / (1 + x), from 0 to
// (p - 1) / 2:
//
//   x = (1 - D t^2) / (1 + D t^2),   y = +-2t / (1 + D t^2)
//
// One more class follows them, for the point (-1, 0). A slope with 1 + D t^2 = 0 has no point.
//
// The positions of a pass are the Gauss classes, then the Eisenstein classes, then kLinearPositions
// equal parts of the block's k for the linear strand.
#pragma once

#include <array>
#include <optional>
#include <utility>

#include "common/block.h"

namespace bydiv {

enum class Strand {
  kGauss,       // q = 1 mod 8, with D = 1
  kEisenstein,  // q = 7 mod 24 (Wagstaff: 19), with D = 27
  kLinear,      // q = 23 mod 24 (Wagstaff: 11), and every q of the exponents 2 and 3
};
inline constexpr std::array kStrands{Strand::kGauss, Strand::kEisenstein, Strand::kLinear};

inline constexpr u64 kLinearPositions = u64{1} << 32;

// The lattice takes divisors below 2 to this power.
inline constexpr int kLatticeBits = 128;

// Whether the theorems behind the lattice hold for these numbers.
[[nodiscard]] inline bool has_lattice(Form form) {
  return form == Form::kMersenne || form == Form::kWagstaff;
}

[[nodiscard]] Interval<u256> strand_positions(Strand strand, u64 p);
[[nodiscard]] Interval<u256> pass_positions(u64 p);
[[nodiscard]] Strand strand_at(const u256& position, u64 p);

// A block of one exponent, with every position of its pass.
[[nodiscard]] Block whole_pass(Block block);

// The functions from here on that take a block require one with classes.

// The block's positions in one strand, counted from the strand's start: slopes, in the first two.
[[nodiscard]] std::optional<Interval<u64>> positions_in(const Block& block, Strand strand);

// Whether the block has positions of the strand, and the strand has candidates for its exponent.
[[nodiscard]] bool holds_any_of(const Block& block, Strand strand);

// The k that the block holds of the linear strand.
[[nodiscard]] std::optional<Interval<u256>> linear_strand_k(const Block& block);

// The part of a strand's positions that the block has, from 0 to 1.
[[nodiscard]] double share_of_strand(const Block& block, Strand strand);

// The part of its range's prime candidates that the block holds: 11/24 for a whole pass.
[[nodiscard]] double tested_share(const Block& block);

// The part of its range's factors that the block is expected to hold: 1 for a whole pass.
[[nodiscard]] double factor_share(const Block& block);

// The strand of a candidate whose class mod 8 the form allows.
[[nodiscard]] Strand strand_of(const Hit& hit);

// Whether a prime candidate has the shape of a factor, judged by one power of 2 and with no use of
// x and y: 2 (Wagstaff: -2) is an eighth power in the Gauss strand, and a cube in Eisenstein's.
[[nodiscard]] bool passes_power_test(const Hit& hit, Form form);

// The x and y >= 0 of a prime candidate that passes the power test, outside the linear strand.
[[nodiscard]] std::pair<i128, i128> point_of(const Hit& hit);

// The position at which the block's pass tests a candidate of its exponent and range. Nothing if
// the candidate lacks the shape of a factor, or is a composite number outside the linear strand.
[[nodiscard]] std::optional<u256> position_in_pass(const Block& block, const Hit& hit);

// Whether that position is among the block's. Always true for a block without classes.
[[nodiscard]] bool in_classes(const Block& block, const Hit& hit);

}  // namespace bydiv
