#include "coordinator/jobs/remaining_work.h"

#include <iterator>
#include <utility>

#include "coordinator/ledger/factored.h"
#include "coordinator/ledger/factors.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/ledger/ledger.h"

namespace bydiv {
namespace {

// Between the exponents that have a candidate in a narrow range, holes this wide are left out.
constexpr u64 kNarrowestHole = 1 << 16;

// The last position on the block's axis at which exponent p can have a factor.
u256 last_possible(const Block& block, u64 p) {
  const std::optional<u256> number = block.form.value(p);
  if (!number) return kMaxU256;
  const u256 divisor = *number / (block.form.has_k() ? block.form.divisor(1, p) : 3);
  return divisor == 0 ? 0 : position_of(block, {p, divisor});
}

void sort_by_size(const Block& block, u64 largest_exponent, Sorted& sorted) {
  auto [below, above] = split_after(block, Cut::kRange, last_possible(block, largest_exponent));
  if (below) sorted.possible.push_back(std::move(*below));
  if (above) sorted.impossible.push_back(std::move(*above));
}

// Sorts out the exponents that have no candidate in a range of divisors. For each k, the exponents
// that put it into the range are an interval. The intervals of the first few k lie far apart if the
// range is narrow, and above that of k = 1 there is none.
Sorted sort_out_without_k(const Block& block) {
  if (!block.form.has_k() || block.range.axis == Range::Axis::kK) return {{block}, {}};
  const auto [low, high] = block.range.span;
  if (high == 0) return {{}, {block}};
  Sorted sorted;
  const auto split_off = [](std::optional<Block>& rest, const u256& last,
                            std::vector<Block>& into) {
    if (!rest) return;
    Halves halves = split_after(*rest, Cut::kExponents, last);
    if (halves.tail) into.push_back(std::move(*halves.tail));
    rest = std::move(halves.head);
  };
  std::optional<Block> rest = block;
  split_off(rest, (high - 1) / 2, sorted.impossible);
  while (rest && low > 1 && rest->exponents.listed.empty()) {
    const u64 p = rest->exponents.span.last;
    if (block.form.step(p) != u256{p} * 2) break;
    // The exponents above `hole_last` have this k, and those up to `hole_first` have the next.
    const u256 k = std::max<u256>(block.form.last_k(high, p), 1);
    const u256 hole_last = (low - 2) / (k * 2);
    const u256 hole_first = (high - 1) / (k * 2 + 2);
    if (hole_last < hole_first + kNarrowestHole) break;
    split_off(rest, hole_last, sorted.possible);
    split_off(rest, hole_first, sorted.impossible);
  }
  if (rest) sorted.possible.push_back(std::move(*rest));
  return sorted;
}

// Sorts out the divisors that are too large to be proper factors, as happens for small exponents.
void sort_out_too_large(const Block& block, Sorted& sorted) {
  if (!block.form.has_k()) {  // the stepper takes all its exponents together
    return sort_by_size(block, block.exponents.span.last, sorted);
  }
  for (std::optional<Block> rest = block; rest;) {
    const u64 p = rest->exponents.span.first;
    if (last_possible(*rest, p) >= block.range.span.last) {
      return sorted.possible.push_back(std::move(*rest));
    }
    sort_by_size(with_exponents(block, Exponents::one(p)), p, sorted);
    rest = split_after(*rest, Cut::kExponents, p).tail;
  }
}

}  // namespace

Sorted sort_out_impossible(const Block& block) {
  Sorted sorted = sort_out_without_k(block);
  for (const Block& part : std::exchange(sorted.possible, {})) sort_out_too_large(part, sorted);
  return sorted;
}

Sorted sort_out_impossible(const JobSpec& spec, const Block& block) {
  return spec.uses_ledger() ? sort_out_impossible(block) : sort_out_without_k(block);
}

bool could_hold_factor(const Block& block) {
  if (!block.form.has_k()) return !sort_out_impossible(block).possible.empty();
  if (!outer_range(block.range, Range::Axis::kK, block.exponents.span, block.form)) return false;
  return std::ranges::any_of(sort_out_impossible(block).possible, [](const Block& part) {
    if (is_single(part))
      return k_interval(part.range, part.exponents.span.first, part.form).has_value();
    return std::ranges::any_of(halves_of(part), could_hold_factor);
  });
}

std::optional<Block> without_factored(Connection& db, const Job& job, const Block& block) {
  const JobSpec& spec = job.spec;
  std::optional<Block> left = block;
  if (spec.skip_factored) {
    const FactorOrigin origin{job.skip_through_batch,
                              spec.is_campaign() ? std::optional(job.id) : std::nullopt};
    left = without_exponents(block, factored_exponents(db, block, origin));
  }
  if (!left || !spec.ends_after_factor()) return left;

  const Interval<u256> range = block.range.span;
  std::vector<Hit> smallest = factors_in(
      db,
      {left->exponents, {block.range.axis, {spec.block.range.span.first, range.last}}, block.form});
  keep_first_of_each_exponent(smallest);
  std::vector<u64> ended;
  for (const Hit& factor : smallest) {
    if (last_wanted(spec, factor) < range.first) ended.push_back(factor.exponent);
  }
  left = without_exponents(*left, std::move(ended));
  if (!left || !is_single(*left)) return left;
  const auto own = std::ranges::find(smallest, left->exponents.span.first, &Hit::exponent);
  if (own != smallest.end()) left->range.span.last = std::min(range.last, last_wanted(spec, *own));
  return left;
}

std::vector<Coverage> settled_rows(Connection& db, const Job& job, const Block& block) {
  std::vector<Coverage> rows = coverage_of(db, block);
  if (job.spec.assigned) {
    std::erase_if(rows, [](const Coverage& row) { return row.source == Source::kImported; });
  }
  return rows;
}

std::vector<Block> unsettled(Connection& db, const Job& job, const Block& block) {
  return subtract_coverage(block, settled_rows(db, job, block));
}

Sorted survey(Connection& db, const Job& job, const Block& window) {
  Sorted all;
  for (const Block& gap :
       job.spec.uses_ledger() ? unsettled(db, job, window) : std::vector{window}) {
    Sorted sorted = sort_out_impossible(job.spec, gap);
    std::ranges::move(sorted.possible, std::back_inserter(all.possible));
    std::ranges::move(sorted.impossible, std::back_inserter(all.impossible));
  }
  return all;
}

}  // namespace bydiv
