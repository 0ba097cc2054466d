#include "common/abilities.h"

#include <fmt/format.h>

#include "common/lattice.h"

namespace bydiv {
namespace {

std::optional<std::string> why_not_by(const Block& block, Method method) {
  const int bits = bit_length(divisor_hull(block).last);
  if (method == Method::kStepper) {
    if (block.form.family() != Form::kMersenne) return "the stepper searches Mersenne numbers only";
    if (bits > 64) return "the stepper takes divisors below 2^64 only";
  } else if (!block.form.has_k()) {
    return fmt::format("the {} cannot search composite exponents; the stepper can",
                       method == Method::kLadder ? "ladder" : "lattice");
  } else if (method == Method::kLattice) {
    if (!has_lattice(block.form)) return "the lattice searches Mersenne and Wagstaff numbers only";
    if (bits > kLatticeBits) {
      return fmt::format("the lattice takes divisors below 2^{} only", kLatticeBits);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> why_unsearchable(const Block& block, std::optional<Method> method) {
  const Form form = block.form;
  const Interval<u64> limits = form.exponent_limits();
  if (intersect(limits, block.exponents.span) != block.exponents.span) {
    return fmt::format("an exponent of the {} form must be from {} to {}", form.word(),
                       limits.first, limits.last);
  }
  if (!form.has_k()) {
    if (block.range.axis == Range::Axis::kK) {
      return "factors of composite exponents need not be 2kn + 1: give bits or divisors, not k";
    }
    if (block.range.span.last > kMaxU64) {
      return "composite exponents are searched for divisors below 2^64 only";
    }
  }
  if (block.range.axis == Range::Axis::kK) {
    const u64 p = block.exponents.span.last;
    if (const u256 last = form.last_k(kMaxU256, p); block.range.span.last > last) {
      return fmt::format(
          "k is past the limit: divisors must stay below 2^{}, so for {} k ends at {}",
          kMaxDivisorBits, form.name(p), last);
    }
  }
  return method ? why_not_by(block, *method) : std::nullopt;
}

}  // namespace bydiv
