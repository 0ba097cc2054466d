#include "formats/claims/claim_check.h"

#include <fmt/format.h>

#include <set>
#include <span>

#include "common/math/big.h"
#include "common/wide_factor.h"
#include "formats/gimps/divisors.h"

namespace bydiv {
namespace {

mpz_class divisor_at(const Claim& claim, const mpz_class& k) {
  return k * to_big(claim.form.step(claim.exponent)) + 1;
}

std::optional<mpz_class> true_divisor(const Claim& claim, const mpz_class& value,
                                      Claim::Meaning meaning) {
  if (meaning != Claim::Meaning::kK && divides(claim.form, claim.exponent, value)) return value;
  if (meaning == Claim::Meaning::kDivisor) return std::nullopt;
  mpz_class divisor = divisor_at(claim, value);
  if (!divides(claim.form, claim.exponent, divisor)) return std::nullopt;
  return divisor;
}

void check_value(const Claim& claim, const mpz_class& value, Claim::Meaning meaning,
                 CheckedClaim& checked) {
  const auto refuse = [&](std::string_view reason) {
    checked.refusals.push_back({value.get_str(), std::string(reason)});
  };
  const auto divisor = true_divisor(claim, value, meaning);
  if (!divisor) {
    if (claim.form != Form::kMersenne && !claim.form.takes_exponent(claim.exponent)) {
      return refuse("is given for an exponent that is not an odd prime");
    }
    return refuse(meaning == Claim::Meaning::kDivisor
                      ? describe(Verdict::kDoesNotDivide, claim.form)
                  : meaning == Claim::Meaning::kK ? "is not the k of a divisor"
                                                  : "is neither a divisor nor the k of one");
  }
  if (*divisor != value && divisor->get_str().size() > kMaxFactorDigits) {
    return refuse("is too large");
  }
  SplitDivisor split = split_divisor(claim.exponent, *divisor);
  const bool prime = split.primes.size() == 1 && split.primes[0] == *divisor;
  if (prime && is_the_number(claim.form, claim.exponent, *divisor)) {
    return refuse(describe(Verdict::kNotProper, claim.form));
  }
  if (!prime && !split.primes.empty()) ++checked.divisors_split;
  if (!split.complete) refuse("divides, but has a composite part that is too hard to split");
  std::ranges::move(split.primes, std::back_inserter(checked.factors));
}

// The divisors between the claim's bit levels that lie in its window of k, if any do.
std::optional<Interval<u256>> searched_divisors(const Claim& claim, const RangeClaim& range,
                                                const std::vector<mpz_class>& given) {
  mpz_class first = mpz_class(1) << range.bit_lo;
  mpz_class last = (mpz_class(1) << range.bit_hi) - 1;
  // No divisor lies between two k, so the window reaches to just short of its neighbours.
  if (range.begin_k) first = std::max<mpz_class>(first, divisor_at(claim, *range.begin_k - 1) + 1);
  if (range.end_k) {
    // Programs differ in whether they search the last k itself, so that one is tried here.
    const mpz_class at_end = divisor_at(claim, *range.end_k);
    const bool missed =
        divides(claim.form, claim.exponent, at_end) && std::ranges::count(given, at_end) == 0;
    last = std::min<mpz_class>(last, divisor_at(claim, *range.end_k + (missed ? 0 : 1)) - 1);
  }
  if (first > last) return std::nullopt;
  return Interval<u256>{from_big(first), from_big(last)};
}

// Ascending, without repeats.
std::vector<u256> those_inside(const Interval<u256>& span, std::span<const mpz_class> values) {
  std::set<u256> inside;
  for (const mpz_class& value : values) {
    if (fits_u256(value) && span.contains(from_big(value))) inside.insert(from_big(value));
  }
  return {inside.begin(), inside.end()};
}

// Accepts or refuses the claim's range. The first `found_primes` of checked.factors came from
// Claim::found, and the others from Claim::known.
void check_range(const Claim& claim, const RangeClaim& range, size_t found_primes,
                 CheckedClaim& checked) {
  const auto refuse = [&](const std::string& reason) {
    checked.range_refusal = {describe_levels(range.bit_lo, range.bit_hi), reason};
  };
  const auto leave_out = [&](const std::string& cause) { refuse("is left out: " + cause); };
  if (!range.doubt.empty()) return leave_out(range.doubt);
  if (range.bit_lo >= range.bit_hi) return refuse("is empty");
  if (!claim.form.takes_exponent(claim.exponent)) {
    return leave_out(claim.exponent == 2 ? "the exponent is not an odd prime"
                                         : "the exponent is not prime");
  }
  if (!checked.refusals.empty()) return leave_out("one of its factors was refused");
  const auto span = searched_divisors(claim, range, checked.factors);
  if (!span) return leave_out("its window from begink to endk holds none of it");

  // A program counts a composite divisor as one factor, and a user may have split that since.
  const size_t as_given = those_inside(*span, claim.found).size();
  const size_t as_primes =
      those_inside(*span, std::span(checked.factors).first(found_primes)).size();
  if (as_given != range.factor_count && as_primes != range.factor_count) {
    return leave_out(
        as_given == 0
            ? "its factors are not in the file, or lie outside it"
            : fmt::format("the file gives {} distinct factor{} inside it, and the line counts {}",
                          as_given, as_given == 1 ? "" : "s", range.factor_count));
  }
  checked.range = {*span, those_inside(*span, checked.factors)};
}

}  // namespace

std::string describe_levels(int bit_lo, int bit_hi) {
  return fmt::format("2^{} to 2^{}", bit_lo, bit_hi);
}

CheckedClaim check_claim(const Claim& claim) {
  CheckedClaim checked;
  for (const mpz_class& value : claim.found) check_value(claim, value, claim.meaning, checked);
  const size_t found_primes = checked.factors.size();
  for (const mpz_class& value : claim.known) {
    check_value(claim, value, Claim::Meaning::kDivisor, checked);
  }
  if (claim.searched) check_range(claim, *claim.searched, found_primes, checked);
  return checked;
}

}  // namespace bydiv
