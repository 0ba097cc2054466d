#include "worker/bench/references/search_check.h"

#include <fmt/core.h>

#include "common/math/numbers.h"
#include "common/verifier.h"

namespace bydiv::bench {

Task corner_of(const Task& task) {
  constexpr u64 kExponentSpan = 100, kCandidates = 1000;
  Task corner = task;
  corner.witness_bits = 1;
  Interval<u64>& exponents = corner.block.exponents.span;
  exponents.last = std::min(exponents.last, exponents.first + kExponentSpan);

  Range& range = corner.block.range;
  const bool every_value_counts = !task.block.form.has_k() || range.axis == Range::Axis::kK;
  const u256 width =
      u256{kCandidates} * (every_value_counts ? 1 : task.block.form.step(exponents.first));
  range.span.first = range.span.last - std::min(width, range.span.last - range.span.first);
  return corner;
}

Findings search_by_brute_force(const Task& task) {
  const Block& block = task.block;
  Findings findings;
  const auto consider = [&](const Hit& hit) {
    if (check_factor(block, hit) == Verdict::kValid) findings.factors.push_back(hit);
    if (check_witness(block, hit, task.witness_bits) == Verdict::kValid)
      findings.witnesses.push_back(hit);
  };
  for (const u64 p : list_exponents(block)) {
    if (!block.form.has_k()) {
      for (u256 q = block.range.span.first | 1; q <= block.range.span.last; q += 2)
        consider({p, q});
    } else if (const auto ks = k_interval(block.range, p, block.form)) {
      for (u256 k = ks->first; k <= ks->last; ++k) consider({p, block.form.divisor(k, p)});
    }
  }
  return findings;
}

std::optional<std::string> find_false_hit(const Task& task, const Findings& findings) {
  const auto complaint = [](const Hit& hit, Verdict verdict) {
    return fmt::format("{} for M{} {}", to_decimal(hit.divisor), hit.exponent, describe(verdict));
  };
  for (const Hit& hit : findings.factors) {
    const Verdict verdict = check_factor(task.block, hit);
    if (verdict != Verdict::kValid) return complaint(hit, verdict);
  }
  for (const Hit& hit : findings.witnesses) {
    const Verdict verdict = check_witness(task.block, hit, task.witness_bits);
    if (verdict != Verdict::kValid) return complaint(hit, verdict);
  }
  return std::nullopt;
}

}  // namespace bydiv::bench
