#include "common/verifier.h"

#include "common/base/threads.h"
#include "common/lattice.h"
#include "common/math/primality.h"

namespace bydiv {
namespace {

// Every prime factor of 2^p - 1 is above 2p when p is an odd prime, and so is that of any other
// form with prime exponents. A divisor 2kp + 1 below (2p)^2 has no room for two of them, which
// spares most factors of a sweep the primality test.
bool divisor_is_prime(const Hit& hit, bool exponent_is_prime) {
  const u128 p = hit.exponent;
  return (exponent_is_prime && p > 3 && (hit.divisor >> 2) < p * p) || is_prime(hit.divisor);
}

Verdict judge_factor(const Hit& hit, Form form, bool exponent_is_prime) {
  if (!form.divides(hit.divisor, hit.exponent)) return Verdict::kDoesNotDivide;
  if (form.is_the_number(hit.divisor, hit.exponent)) return Verdict::kNotProper;
  return divisor_is_prime(hit, exponent_is_prime) ? Verdict::kValid : Verdict::kNotPrime;
}

bool may_be_witness(Form form, const Hit& hit, int witness_bits) {
  const bool too_regular = !form.has_k() && hit.exponent < kFirstCompositeWitnessExponent;
  return !too_regular && form.allows_mod_8(hit.divisor) && witness_bits < kNoWitnesses;
}

}  // namespace

std::string_view describe(Verdict verdict, Form form) {
  const bool mersenne = form.family() == Form::kMersenne;
  switch (verdict) {
    case Verdict::kValid:
      return "is valid";
    case Verdict::kOutsideBlock:
      return "lies outside the range";
    case Verdict::kDoesNotDivide:
      return mersenne ? "does not divide the Mersenne number" : "does not divide the number";
    case Verdict::kNotProper:
      return mersenne ? "is the Mersenne number itself" : "is the number itself";
    case Verdict::kNotPrime:
      return "is not prime";
    case Verdict::kNotWitness:
      break;
  }
  return "is not a witness";
}

bool in_block(const Block& block, const Hit& hit) {
  if (hit.divisor == 0 || !has_exponent(block, hit.exponent)) return false;
  const bool on_step = !block.form.has_k() || block.form.k_of(hit.divisor, hit.exponent) > 0;
  return on_step && block.range.span.contains(position_of(block, hit)) && in_classes(block, hit);
}

Verdict check_factor(const Hit& hit, Form form) {
  // Only Mersenne numbers have composite exponents, and a Fermat factor belongs to one n.
  const bool misplaced =
      form.family() != Form::kMersenne && (hit.divisor == 0 || !form.takes_exponent(hit.exponent) ||
                                           !form.k_of(hit.divisor, hit.exponent));
  return misplaced ? Verdict::kDoesNotDivide : judge_factor(hit, form, false);
}

Verdict recheck_factor(const Hit& hit, Form form) {
  const bool on_step = hit.divisor != 0 && form.prime_exponents() &&
                       form.takes_listed(hit.exponent) && form.k_of(hit.divisor, hit.exponent);
  return on_step ? judge_factor(hit, form, true) : check_factor(hit, form);
}

Verdict check_factor(const Block& block, const Hit& hit) {
  if (in_block(block, hit)) return judge_factor(hit, block.form, block.form.prime_exponents());
  const Verdict verdict = check_factor(hit, block.form);
  return verdict == Verdict::kValid ? Verdict::kOutsideBlock : verdict;
}

Verdict check_witness(const Block& block, const Hit& hit, int witness_bits) {
  if (!in_block(block, hit)) return Verdict::kOutsideBlock;
  if (!may_be_witness(block.form, hit, witness_bits)) return Verdict::kNotWitness;
  const u256& q = hit.divisor;
  const u256 residue = block.form.residue(q, hit.exponent);
  if (residue > ((q - 1) >> witness_bits)) return Verdict::kNotWitness;
  // A factor's primality is quicker to show.
  const bool prime =
      residue == 1 ? divisor_is_prime(hit, block.form.prime_exponents()) : is_prime(q);
  return prime ? Verdict::kValid : Verdict::kNotPrime;
}

bool factor_is_witness(Form form, const Hit& factor, int witness_bits) {
  return may_be_witness(form, factor, witness_bits) && (factor.divisor - 1) >> witness_bits != 0;
}

std::vector<Verdict> check_all(std::span<const Hit> hits,
                               const std::function<Verdict(const Hit&)>& check) {
  constexpr size_t kHitsWorthAThread = 4096;
  static const size_t cores = std::min(usable_cores(), 8);
  const size_t parts = std::clamp<size_t>(hits.size() / kHitsWorthAThread, 1, cores);
  std::vector<Verdict> verdicts(hits.size());
  on_threads(static_cast<int>(parts), [&](size_t part) {
    for (size_t i = hits.size() * part / parts; i < hits.size() * (part + 1) / parts; ++i) {
      verdicts[i] = check(hits[i]);
    }
  });
  return verdicts;
}

}  // namespace bydiv
