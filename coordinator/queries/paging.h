// What the queries that page through exponents share.
#pragma once

#include "common/base/errors.h"
#include "common/block.h"
#include "common/math/numbers.h"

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

}  // namespace bydiv
