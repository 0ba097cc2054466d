// What is searched. A candidate divisor of 2^p - 1 is q = 2kp + 1, with k >= 1 and q < 2^256.
// form.h has the other kinds of number.
#pragma once

#include <compare>
#include <optional>
#include <vector>

#include "common/form.h"

namespace bydiv {

// The primes of `span` (in a composite block, its integers), narrowed by a list.
struct Exponents {
  enum class Selection { kAll, kOnlyListed, kExceptListed };

  Interval<u64> span{};  // first >= 2
  Selection selection = Selection::kAll;
  std::vector<u64> listed = {};  // strictly ascending, inside `span`

  [[nodiscard]] static Exponents one(u64 p) { return {{p, p}}; }
  // Requires a strictly ascending list that is not empty.
  [[nodiscard]] static Exponents list(std::vector<u64> ascending);

  friend bool operator==(const Exponents&, const Exponents&) = default;
};

// The same interval of q, or of k, for every exponent.
struct Range {
  enum class Axis { kDivisor, kK };

  Axis axis = Axis::kDivisor;
  Interval<u256> span{};

  // 2^low <= q < 2^high, for 0 <= low < high <= 256.
  [[nodiscard]] static Range bits(int low, int high) {
    return {Axis::kDivisor, {u256{1} << low, u256::ones(high)}};
  }

  friend bool operator==(const Range&, const Range&) = default;
};

// A rectangle of work: a job, a unit, or a slice of a unit.
struct Block {
  Exponents exponents;
  Range range;
  Form form = {};
  // Only in a part of a lattice pass, which has one exponent: the block then holds just the
  // divisors at these positions of the pass (see lattice.h). The ledger never holds such a block.
  std::optional<Interval<u256>> classes = {};

  friend bool operator==(const Block&, const Block&) = default;
};

// The ladder takes one exponent and tries its k. The stepper takes one prime q below 2^64 and walks
// the exponents; composite blocks need it. The lattice takes one exponent, and tries only the
// divisors that have the shape of a factor; its tasks, and no others, have `classes`.
enum class Method { kLadder, kStepper, kLattice };

// No residue is a witness at this level.
inline constexpr int kNoWitnesses = 128;

// A block, and how to search it.
struct Task {
  Block block;
  Method method = Method::kLadder;
  int witness_bits = kNoWitnesses;  // 0 to 128

  friend bool operator==(const Task&, const Task&) = default;
};

// A factor or a witness.
struct Hit {
  u64 exponent = 0;
  u256 divisor = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it misreads the comparison that the compiler writes
  friend auto operator<=>(const Hit&, const Hit&) = default;
};

// Removes all hits but the smallest of each exponent. The hits must ascend.
void keep_first_of_each_exponent(std::vector<Hit>& hits);

// Both lists ascend and hold no repeats. A factor that meets the witness rule is in both.
struct Findings {
  std::vector<Hit> factors;
  std::vector<Hit> witnesses;

  friend bool operator==(const Findings&, const Findings&) = default;
};

// Adds the findings of another part of a block. sort_findings() restores their order.
void append_findings(Findings& all, Findings more);
void sort_findings(Findings& findings);

// For each witness, whether it is among the factors too. In a shallow sweep nearly all are.
[[nodiscard]] std::vector<bool> which_are_factors(const Findings& findings);

// The k of exponent p that `range` holds, if any.
[[nodiscard]] std::optional<Interval<u256>> k_interval(const Range& range, u64 p, Form form);

// Where a divisor lies on the axis of the block's range: its k, or the divisor itself.
[[nodiscard]] inline u256 position_of(const Block& block, const Hit& hit) {
  return block.range.axis == Range::Axis::kK ? block.form.last_k(hit.divisor, hit.exponent)
                                             : hit.divisor;
}

// A block with these exponents, and with the range and form of `block`. It has no classes.
[[nodiscard]] inline Block with_exponents(const Block& block, Exponents exponents) {
  return {std::move(exponents), block.range, block.form};
}

// The smallest interval of q that holds the whole block.
[[nodiscard]] Interval<u256> divisor_hull(const Block& block);

// The bit levels between which every exponent of the block has all its divisors, as logarithms that
// are rounded inward: neither claims a divisor that the block lacks.
[[nodiscard]] Interval<double> depth_in_bits(const Block& block);

[[nodiscard]] bool has_exponent(const Block& block, u64 exponent);

// Every exponent of the block, ascending. The caller keeps the span to a size that fits in memory.
[[nodiscard]] std::vector<u64> list_exponents(const Block& block);

// A block is divided, and progress in it is counted, along one of its sides.
enum class Cut { kRange, kExponents, kClasses };

[[nodiscard]] Interval<u256> extent(const Block& block, Cut cut);

// The exponents with `span` as their span. Listed ones that lie outside it are dropped.
[[nodiscard]] Exponents narrowed(const Exponents& exponents, Interval<u64> span);

// The block narrowed along `cut` to `part`, which lies inside extent(block, cut). It may hold no
// exponent.
[[nodiscard]] Block piece(const Block& block, Cut cut, Interval<u256> part);

[[nodiscard]] inline Task task_piece(const Task& task, Cut cut, Interval<u256> part) {
  return {piece(task.block, cut, part), task.method, task.witness_bits};
}

}  // namespace bydiv
