// The model that geometry, ledger and scheduler are held against: every exponent spelled out, each
// with its own candidates.
#pragma once

#include <map>
#include <ostream>
#include <vector>

#include "common/block.h"
#include "tests/kernels/reference.h"

namespace bydiv {

// A set of pairs of exponent and k or, from composite blocks, of exponent and divisor.
class Region {
 public:
  Region() = default;
  explicit Region(const Block& block);

  Region& operator+=(const Region& other);
  [[nodiscard]] Region operator-(const Region& other) const;
  [[nodiscard]] Region operator&(const Region& other) const { return *this - (*this - other); }
  [[nodiscard]] bool empty() const { return spans_.empty(); }

  // Without the candidates that are too large to be a proper factor.
  [[nodiscard]] Region possible() const;

  friend bool operator==(const Region&, const Region&) = default;
  friend std::ostream& operator<<(std::ostream& out, const Region& region);

 private:
  // By form and exponent. Spans ascend, with a gap between any two.
  std::map<std::pair<Form::Kind, u64>, std::vector<Interval<u256>>> spans_;
};

// The union. Fails the test if two of the blocks overlap.
[[nodiscard]] Region tiling(const std::vector<Block>& blocks);

// Where random blocks lie.
struct Terrain {
  Interval<u64> exponents;
  Interval<u256> divisors;
  Interval<u256> k;
};

// Tiny numbers, the ends of both words, and enough exponents for long lists.
inline constexpr Terrain kTerrains[] = {
    {{2, 60}, {0, 900}, {0, 14}},
    {{kMaxU64 - 400, kMaxU64},
     {kMaxU256 - (u256{1} << 69), kMaxU256},
     {(u256{1} << 63) - 9, (u256{1} << 63) + 300}},
    {{1000, 6000}, {1, 60'000}, {1, 30}},
};

// A tidy block with any selection.
[[nodiscard]] Block random_block(Dice& dice, const Terrain& terrain, Form form);

}  // namespace bydiv
