// What the queries that page through exponents share.
#pragma once

#include "common/base/errors.h"
#include "common/block.h"
#include "common/math/numbers.h"
#include "coordinator/ledger/geometry.h"

namespace bydiv {

// The part of the wanted span that starts at the page token, which is an exponent. Throws
// InputError for a bad token, or a selection that is neither a span nor a list.
[[nodiscard]] inline Interval<u64> span_of_page(const Exponents& wanted, const std::string& token) {
  if (wanted.selection == Exponents::Selection::kExceptListed) {
    throw InputError("the exponents must be a span or a list");
  }
  const u256 first = token.empty() ? 0 : parse_number(token, "page token", wanted.span.last);
  return {std::max(wanted.span.first, static_cast<u64>(first)), wanted.span.last};
}

// Those exponents as a tidy block over all divisors, if there are any.
[[nodiscard]] inline std::optional<Block> block_of_page(const Exponents& wanted, Form form,
                                                        const std::string& token) {
  const auto span = intersect(span_of_page(wanted, token), form.exponent_limits());
  if (!span) return std::nullopt;
  return tidy({narrowed(wanted, *span), Range::bits(0, form.has_k() ? kMaxDivisorBits : 64), form});
}

}  // namespace bydiv
