#include "kernels/lattice/ideal_tables.h"

#include <numeric>
#include <optional>
#include <primesieve.hpp>
#include <span>

#include "common/math/modular.h"
#include "kernels/lattice/walk_areas.h"
#include "kernels/sieve/phase.h"

namespace bydiv::lattice {
namespace {

// A prime with no ideals strikes one point in l^2. Past this, that does not repay its pattern.
constexpr u32 kLastInertPrime = 19;
constexpr u32 kLongestInertPeriod = 21;

// Arithmetic modulo a prime, or a product of small ones.
class Residues {
 public:
  explicit Residues(u32 modulus) : m_(modulus) {}

  [[nodiscard]] u32 modulus() const { return static_cast<u32>(m_); }
  [[nodiscard]] u64 product(u64 a, u64 b) const { return a % m_ * (b % m_) % m_; }
  [[nodiscard]] u64 negated(u64 a) const { return (m_ - a % m_) % m_; }
  [[nodiscard]] u64 inverse(u64 a) const {
    return inverse_mod(static_cast<u32>(a % m_), modulus());
  }

  [[nodiscard]] Fraction fraction(u64 a) const {
    const u128 places = (u128{a % m_} << 96) / m_;
    return {word_at(places, 64), word_at(places, 32), word_at(places, 0)};
  }

 private:
  u64 m_;
};

// A modulus, and an r with r^2 = -D. r is 0 for primes that have none.
struct Ideal {
  u32 modulus;
  u64 root;
};

// A root of unity of order 4 gives the root of -1, and one of order 3 that of -27.
u64 root_of_minus_d(u32 d, u32 prime) {
  const u32 order = d == 1 ? 4 : 3;
  if (prime % order != 1) return 0;
  for (u64 base = 2;; ++base) {
    const u64 unit = pow_mod(base, (prime - 1) / order, prime);
    if (unit != 1 && unit != prime - 1) return d == 1 ? unit : 3 * (2 * unit + 1) % prime;
  }
}

// Packs primes into few groups whose products are at most `period`, largest first.
std::vector<std::vector<Ideal>> grouped(std::vector<Ideal> ideals, u32 period) {
  std::vector<std::vector<Ideal>> groups;
  while (!ideals.empty()) {
    std::vector<Ideal>& group = groups.emplace_back();
    u64 product = 1;
    for (auto i = std::ssize(ideals) - 1; i >= 0; --i) {
      if (!group.empty() && product * ideals[i].modulus > period) continue;
      product *= ideals[i].modulus;
      group.push_back(ideals[i]);
      ideals.erase(ideals.begin() + i);
    }
  }
  return groups;
}

// One ideal modulo the product of the group's primes, by the Chinese remainder theorem.
Ideal product_of(std::span<const Ideal> group) {
  Ideal all{1, 0};
  for (const Ideal& ideal : group) {
    while (all.root % ideal.modulus != ideal.root) all.root += all.modulus;
    all.modulus *= ideal.modulus;
  }
  return all;
}

// An ideal meets the column of (x, y) in the rows (by_x * x - by_y * y) * spacing, counted from y.
// The spacing is a power of 2, and even in a staggered shape.
struct RowFactors {
  u64 by_x;
  u64 by_y;

  RowFactors(const Ring& ring, const Residues& mod, u64 root, u32 spacing)
      : by_y(mod.inverse(mod.product(ring.exponent, u64{ring.shape.y_unit} * spacing))) {
    by_x = mod.product(by_y, mod.inverse(root));
  }
};

// Adds the pattern of a group of primes, and its tables. Word j of a table is that of a row which
// lies j rows above a multiple of all its primes.
void add_pattern(const Ring& ring, std::span<const Ideal> group, u32 spacing, IdealTables& tables) {
  const Shape& shape = ring.shape;
  const Ideal all = product_of(group);
  const bool inert = all.root == 0;
  const Residues mod(all.modulus);
  const RowFactors row(ring, mod, all.root, spacing);
  const u64 column = mod.product(ring.exponent, shape.x_unit);
  const u64 table_by_x = inert ? mod.inverse(column) : 0;
  const auto by_word = [&](u64 by_x) {
    return mod.fraction(mod.product(by_x, column * kPatchSide)).high;
  };
  const Pattern pattern{mod.fraction(mod.negated(row.by_x)),
                        mod.fraction(row.by_y),
                        by_word(mod.negated(row.by_x)),
                        mod.fraction(table_by_x),
                        by_word(table_by_x),
                        all.modulus * spacing + ring.pitch(),
                        all.modulus,
                        spacing,
                        static_cast<u32>(tables.pattern_words.size())};
  tables.patterns.push_back(pattern);

  for (u32 table = 0; table < (inert ? all.modulus : 1); ++table) {
    tables.pattern_words.resize(tables.pattern_words.size() + pattern.table_words);
    const std::span words = std::span(tables.pattern_words).last(pattern.table_words);
    for (const auto [prime, root] : group) {
      const u32 period = prime << shape.stagger;
      for (u32 row_in_period = 0; row_in_period < period; ++row_in_period) {
        if (inert && row_in_period % prime != 0) continue;
        // The first column with x = r y.
        const Residues small(prime);
        const u64 x = table * shape.x_unit + (row_in_period & shape.stagger) * shape.x_unit / 2;
        const u64 first = small.product(root * row_in_period * shape.y_unit + small.negated(x),
                                        small.inverse(shape.x_unit));
        u32 word = 0;
        for (u64 bit = first; bit < kPatchSide; bit += prime) word |= 1U << bit;
        for (size_t j = row_in_period; j < words.size(); j += period) words[j] |= word;
      }
    }
  }
}

void add_patterns(const Ring& ring, const std::vector<Ideal>& ideals, const Depth& depth,
                  IdealTables& tables) {
  std::vector<Ideal> split;
  std::vector<Ideal> inert;
  for (const Ideal& ideal : ideals) {
    if (ideal.modulus > depth.pattern_limit) break;
    if (ideal.root != 0) split.push_back(ideal);
    if (ideal.root == 0 && ideal.modulus <= kLastInertPrime) inert.push_back(ideal);
  }
  const u32 spacing = std::max(depth.pattern_spacing, 1U << ring.shape.stagger);
  tables.pattern_words.resize(ring.pitch());  // a blank table, for the patterns that fill a group
  for (const std::vector<Ideal>& group : grouped(inert, kLongestInertPeriod)) {
    add_pattern(ring, group, spacing, tables);
  }
  for (std::vector<Ideal>& group : grouped(split, depth.pattern_period)) {
    add_pattern(ring, group, spacing, tables);
    for (Ideal& ideal : group) ideal.root = ideal.modulus - ideal.root;
    add_pattern(ring, group, spacing, tables);
  }
  while (tables.patterns.size() % kPatternGroup != 0) tables.patterns.push_back({});
}

// The walker of a prime, for one area. Nothing if the steps are so long that a walk's
// position could overflow.
std::optional<Walker> walker_of(const Ring& ring, const Ideal& ideal, const WalkArea& area) {
  const Shape& shape = ring.shape;
  const Residues mod(ideal.modulus);
  // One step of u moves the ideal this many rows up: an odd number, in a staggered shape.
  auto rise = static_cast<u32>(
      mod.product(shape.x_unit >> shape.stagger, mod.inverse(ideal.root * shape.y_unit)));
  if (shape.stagger != 0 && rise % 2 == 0) rise += ideal.modulus;

  struct Step {
    u32 rows;
    u32 ahead;
  };
  Step down{ideal.modulus << shape.stagger, 0};
  Step up{rise, 1};
  while (std::max(down.rows, up.rows) >= area.rows) {
    Step& larger = down.rows > up.rows ? down : up;
    const Step& smaller = down.rows > up.rows ? up : down;
    // Euclid's algorithm, stopped as soon as both are low enough.
    const u32 floor = std::max<u32>(smaller.rows, area.rows - 1);
    const u32 times = std::max((larger.rows - floor + smaller.rows - 1) / smaller.rows, 1U);
    larger = {larger.rows - times * smaller.rows, larger.ahead + times * smaller.ahead};
  }

  // A walk takes this many steps beyond its mean number of strikes. More steps would seldom strike,
  // and fewer leave composites.
  constexpr double kSpareSteps = 0.75;
  const double strikes = static_cast<double>(area.rows) * area.columns / ideal.modulus;
  const auto steps =
      static_cast<u32>(std::clamp(std::round(strikes + kSpareSteps) - 1, 0.0, 255.0));
  const u32 left = area.first_column << shape.stagger;
  if (left + u64{down.ahead + up.ahead} * (steps + 2) >= kHalfRow) return std::nullopt;

  const RowFactors row(ring, mod, ideal.root, 1U << shape.stagger);
  const u64 by_y = mod.negated(row.by_y);
  const auto phase = [&](u64 factor, u32 units) {
    const u64 distance = mod.product(ring.exponent, units) + mod.negated(kCoordinateOffset);
    return mod.fraction(mod.product(factor, distance)).high;
  };
  return Walker{mod.fraction(row.by_x),
                mod.fraction(by_y),
                phase(row.by_x, area.first_column * shape.x_unit),
                phase(by_y, area.first_row * shape.y_unit) + kPhaseBias,
                area.first_row << kRowShift | left,
                down.rows << kRowShift | down.ahead,
                up.rows << kRowShift | up.ahead,
                area.rows << kRowShift | steps};
}

void add_walkers(const Tiling& tiling, const std::vector<Ideal>& ideals, const Depth& depth,
                 IdealTables& tables) {
  std::vector<WalkArea> areas;
  u32 areas_below = 0;  // primes of like size share their areas
  for (const Ideal& ideal : ideals) {
    if (ideal.modulus <= depth.pattern_limit || ideal.root == 0) continue;
    if (ideal.modulus >= areas_below) {
      areas = walk_areas(tiling, ideal.modulus);
      areas_below = ideal.modulus + ideal.modulus / 4;
    }
    for (const WalkArea& area : areas) {
      if (const auto walker = walker_of(tiling.ring(), ideal, area))
        tables.walkers.push_back(*walker);
    }
  }
  // The lanes of a GPU's warp then end their walks together.
  std::ranges::stable_sort(tables.walkers, std::greater(), &Walker::steps);
}

}  // namespace

IdealTables::IdealTables(const Tiling& tiling, const Depth& depth) {
  const Ring& ring = tiling.ring();
  std::vector<u32> primes;
  primesieve::generate_primes(3, std::max(depth.pattern_limit, depth.walker_limit), &primes);
  std::vector<Ideal> ideals;
  for (const u32 prime : primes) {
    // The exponent divides no candidate, and 3 none of Eisenstein's.
    if (prime == ring.exponent || ring.shape.d % prime == 0) continue;
    ideals.push_back({prime, root_of_minus_d(ring.shape.d, prime)});
  }
  add_patterns(ring, ideals, depth, *this);
  add_walkers(tiling, ideals, depth, *this);
}

}  // namespace bydiv::lattice
