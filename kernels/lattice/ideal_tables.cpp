#include "kernels/lattice/ideal_tables.h"

#include <numeric>
#include <optional>
#include <primesieve.hpp>
#include <span>

#include "common/math/modular.h"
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

// An ideal meets the column of (x, y) in the rows (by_x * x - by_y * y) << stagger, counted from y.
struct RowFactors {
  u64 by_x;
  u64 by_y;

  RowFactors(const Ring& ring, const Residues& mod, u64 root)
      : by_y(mod.inverse(mod.product(ring.exponent, ring.shape.y_unit << ring.shape.stagger))) {
    by_x = mod.product(by_y, mod.inverse(root));
  }
};

// Adds the pattern of a group of primes, and its tables. Word j of a table is that of a row which
// lies j rows above a multiple of all its primes.
void add_pattern(const Ring& ring, std::span<const Ideal> group, IdealTables& tables) {
  const Shape& shape = ring.shape;
  const Ideal all = product_of(group);
  const bool inert = all.root == 0;
  const Residues mod(all.modulus);
  const RowFactors row(ring, mod, all.root);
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
                        (all.modulus << shape.stagger) + ring.pitch(),
                        all.modulus,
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
  tables.pattern_words.resize(ring.pitch());  // a blank table, for the patterns that fill a group
  for (const std::vector<Ideal>& group : grouped(inert, kLongestInertPeriod)) {
    add_pattern(ring, group, tables);
  }
  for (std::vector<Ideal>& group : grouped(split, depth.pattern_period)) {
    add_pattern(ring, group, tables);
    for (Ideal& ideal : group) ideal.root = ideal.modulus - ideal.root;
    add_pattern(ring, group, tables);
  }
  while (tables.patterns.size() % kPatternGroup != 0) tables.patterns.push_back({});
}

// The walker of a prime, for the squad's strips. Nothing if the steps are so long that a walk's
// position could overflow.
std::optional<Walker> walker_of(const Ring& ring, const Ideal& ideal, const Squad& squad) {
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
  while (std::max(down.rows, up.rows) >= squad.strip_rows) {
    Step& larger = down.rows > up.rows ? down : up;
    const Step& smaller = down.rows > up.rows ? up : down;
    // Euclid's algorithm, stopped as soon as both are low enough.
    const u32 floor = std::max<u32>(smaller.rows, squad.strip_rows - 1U);
    const u32 times = std::max((larger.rows - floor + smaller.rows - 1) / smaller.rows, 1U);
    larger = {larger.rows - times * smaller.rows, larger.ahead + times * smaller.ahead};
  }
  if (u64{down.ahead + up.ahead} * (squad.steps + 2) >= kHalfRow / 2) return std::nullopt;
  const RowFactors row(ring, mod, ideal.root);
  return Walker{mod.fraction(row.by_x), mod.fraction(mod.negated(row.by_y)),
                down.rows << kRowShift | down.ahead, up.rows << kRowShift | up.ahead};
}

// The strips and the steps of a squad whose smallest prime is `prime`. Nothing if the prime is too
// small to walk.
std::optional<Squad> squad_from(const Ring& ring, u32 prime) {
  // Strips must have an even number of rows. Short walks let a GPU's warps end together, and make
  // the primes of a squad alike.
  constexpr u32 kMaxStripBits = 4;
  constexpr double kLongestWalk = 64;
  // How many steps a walk takes beyond its mean number of strikes. More steps would seldom strike,
  // and fewer leave composites.
  constexpr double kSpareSteps = 0.5;
  for (u32 bits = 0; bits <= kMaxStripBits; ++bits) {
    const u32 rows = bits == 0 ? std::max(ring.rows, 2U) : ring.pitch() >> bits;
    const double strikes = static_cast<double>(rows) * ring.columns / prime;
    if (rows > prime << ring.shape.stagger) continue;
    if (strikes > kLongestWalk && bits < kMaxStripBits) continue;
    const double steps = std::max(std::round(strikes + kSpareSteps) - 1, 0.0);
    return Squad{static_cast<u16>(steps), static_cast<u16>(rows), bits};
  }
  return std::nullopt;
}

void add_walkers(const Ring& ring, const std::vector<Ideal>& ideals, const Depth& depth,
                 IdealTables& tables) {
  std::optional<Squad> squad;
  for (const Ideal& ideal : ideals) {
    if (ideal.modulus <= depth.pattern_limit || ideal.root == 0) continue;
    if (tables.walkers.size() % kSquadSize == 0) squad = squad_from(ring, ideal.modulus);
    const std::optional<Walker> walker = squad ? walker_of(ring, ideal, *squad) : std::nullopt;
    if (!walker) continue;
    tables.walkers.insert(tables.walkers.end(), size_t{1} << squad->strip_bits, *walker);
    if (tables.walkers.size() % kSquadSize == 0) tables.squads.push_back(*squad);
  }
  tables.walkers.resize(tables.squads.size() * kSquadSize);
}

}  // namespace

IdealTables::IdealTables(const Ring& ring, const Depth& depth) {
  std::vector<u32> primes;
  primesieve::generate_primes(3, std::max(depth.pattern_limit, depth.walker_limit), &primes);
  std::vector<Ideal> ideals;
  for (const u32 prime : primes) {
    // The exponent divides no candidate, and 3 none of Eisenstein's.
    if (prime == ring.exponent || ring.shape.d % prime == 0) continue;
    ideals.push_back({prime, root_of_minus_d(ring.shape.d, prime)});
  }
  add_patterns(ring, ideals, depth, *this);
  add_walkers(ring, ideals, depth, *this);
}

}  // namespace bydiv::lattice
