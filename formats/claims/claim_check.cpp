#include "formats/claims/claim_check.h"

#include <fmt/format.h>

#include "common/math/primality.h"
#include "common/wide_factor.h"
#include "formats/gimps/divisors.h"

namespace bydiv {
namespace {

std::optional<mpz_class> true_divisor(u64 exponent, const mpz_class& value, Claim::Form form) {
  if (exponent < 2) return std::nullopt;
  if (form != Claim::Form::kK && divides_mersenne(exponent, value)) return value;
  if (form == Claim::Form::kDivisor) return std::nullopt;
  mpz_class divisor = value * exponent * 2 + 1;
  if (!divides_mersenne(exponent, divisor)) return std::nullopt;
  return divisor;
}

void check_value(const Claim& claim, const mpz_class& value, CheckedClaim& checked) {
  const auto refuse = [&](std::string_view reason) {
    checked.refusals.push_back({value.get_str(), std::string(reason)});
  };
  const auto divisor = true_divisor(claim.exponent, value, claim.form);
  if (!divisor) {
    return refuse(claim.form == Claim::Form::kDivisor ? describe(Verdict::kDoesNotDivide)
                  : claim.form == Claim::Form::kK     ? "is not the k of a divisor"
                                                      : "is neither a divisor nor the k of one");
  }
  if (mpz_sizeinbase(divisor->get_mpz_t(), 10) > kMaxFactorDigits) return refuse("is too large");
  SplitDivisor split = split_divisor(claim.exponent, *divisor);
  const bool prime = split.primes.size() == 1 && split.primes[0] == *divisor;
  if (prime && is_mersenne_number(claim.exponent, *divisor)) {
    return refuse(describe(Verdict::kNotProper));
  }
  if (!prime && !split.primes.empty()) ++checked.divisors_split;
  if (!split.complete) refuse("divides, but has a composite part that is too hard to split");
  std::ranges::move(split.primes, std::back_inserter(checked.factors));
}

std::string range_fault(const Claim& claim, bool values_hold) {
  if (!claim.doubt.empty()) return "is left out: " + claim.doubt;
  if (claim.searched->low >= claim.searched->high) return "is empty";
  if (!is_prime(claim.exponent)) return "is left out: the exponent is not prime";
  return values_hold ? "" : "is left out: one of its factors was refused";
}

}  // namespace

std::string describe_bits(Claim::Bits bits) {
  return fmt::format("2^{} to 2^{}", bits.low, bits.high);
}

CheckedClaim check_claim(const Claim& claim) {
  CheckedClaim checked;
  for (const mpz_class& value : claim.values) check_value(claim, value, checked);
  if (!claim.searched) return checked;

  CheckedClaim earlier;  // each was counted, or refused, at its own line
  for (const mpz_class& value : claim.also_in_range) check_value(claim, value, earlier);
  checked.earlier_factors = std::move(earlier.factors);
  std::string fault = range_fault(claim, checked.refusals.empty() && earlier.refusals.empty());
  checked.range_stands = fault.empty();
  if (!fault.empty())
    checked.refusals.push_back({describe_bits(*claim.searched), std::move(fault)});
  return checked;
}

}  // namespace bydiv
