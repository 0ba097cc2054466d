#include "common/gimps/assignment.h"

#include <fmt/format.h>

#include <tuple>

#include "common/base/errors.h"
#include "common/wide_factor.h"

namespace bydiv {

Block Assignment::block() const {
  const Range range = k ? Range{Range::Axis::kK, *k} : Range::bits(bit_lo, bit_hi);
  if (form == Form::kDoubleMersenne && exponent < 64) {
    return {Exponents::one((u64{1} << exponent) - 1), range};
  }
  return {Exponents::one(exponent), range, form};
}

std::strong_ordering operator<=>(const Assignment& a, const Assignment& b) {
  const auto numbers = [](const Assignment& work) {
    const Interval<u256> span = work.k.value_or(Interval<u256>{});
    return std::tuple(work.form.kind(), work.exponent, work.bit_lo, work.bit_hi, span.first,
                      span.last);
  };
  const std::strong_ordering order = numbers(a) <=> numbers(b);
  return std::is_neq(order) ? order
                            : std::tie(a.id, a.known_factors) <=> std::tie(b.id, b.known_factors);
}

void check_known_factors(const Assignment& work) {
  for (const std::string& text : work.known_factors) {
    const mpz_class factor(text, 10);
    const bool whole = is_the_number(work.form, work.exponent, factor);
    if (whole || !divides(work.form, work.exponent, factor)) {
      throw InputError(fmt::format("known factor {} does not divide {}{}", text,
                                   work.form.name(work.exponent), whole ? " properly" : ""));
    }
  }
}

}  // namespace bydiv
