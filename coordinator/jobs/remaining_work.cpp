#include "coordinator/jobs/remaining_work.h"

#include "common/cost.h"
#include "coordinator/ledger/factored.h"
#include "coordinator/ledger/factors.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/ledger/ledger.h"

namespace bydiv {
namespace {

// Planning looks at this many ledger rows, and at the factors of this many exponents, at most.
constexpr i64 kPlannedRows = 4096;
constexpr double kPlannedExponents = 4096;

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

}  // namespace

Sorted sort_out_impossible(const Block& block) {
  Sorted sorted;
  if (!block.form.has_k()) {  // the stepper takes all its exponents together
    sort_by_size(block, block.exponents.span.last, sorted);
    return sorted;
  }
  const u256 top = block.range.span.last;
  const u256 last_with_k = top == 0                              ? 0
                           : block.range.axis == Range::Axis::kK ? kMaxU256
                                                                 : (top - 1) / 2;
  auto [rest, too_large] = split_after(block, Cut::kExponents, last_with_k);
  if (too_large) sorted.impossible.push_back(std::move(*too_large));
  while (rest) {
    const u64 p = rest->exponents.span.first;
    if (last_possible(*rest, p) >= top) {
      sorted.possible.push_back(std::move(*rest));
      break;
    }
    sort_by_size(with_exponents(block, Exponents::one(p)), p, sorted);
    rest = split_after(*rest, Cut::kExponents, p).tail;
  }
  return sorted;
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

std::vector<Block> unsettled(Connection& db, const Job& job, const Block& block) {
  std::vector<Coverage> rows = coverage_near(db, block);
  if (job.spec.assigned) {
    std::erase_if(rows, [](const Coverage& row) { return row.source == Source::kImported; });
  }
  return subtract_coverage(block, rows);
}

Plan plan_block(Connection& db, const Job& job, const Block& block) {
  Plan plan;
  // Witnesses go on where factors end.
  Sorted sorted = job.spec.uses_ledger() ? sort_out_impossible(block) : Sorted{{block}, {}};
  plan.impossible = std::move(sorted.impossible);
  for (const Block& part : sorted.possible) {
    plan.total += amount_of(part, job.spec.method_for(part));
    const bool consult = job.spec.uses_ledger() && few_rows_near(db, part, kPlannedRows);
    for (Block& gap : consult ? unsettled(db, job, part) : std::vector{part}) {
      auto wanted = exponent_count(gap) <= kPlannedExponents ? without_factored(db, job, gap)
                                                             : std::optional(std::move(gap));
      if (wanted) plan.wanted.push_back(std::move(*wanted));
    }
  }
  return plan;
}

}  // namespace bydiv
