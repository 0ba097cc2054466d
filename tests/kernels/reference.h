// Plain searches that the engines must agree with, and inputs for them.
#pragma once

#include <ostream>
#include <random>

#include "common/block.h"
#include "common/math/big.h"
#include "common/math/modular.h"
#include "common/math/numbers.h"
#include "common/math/primality.h"

namespace bydiv {

inline void PrintTo(const Hit& hit, std::ostream* out) {
  *out << hit.exponent << ':' << to_decimal(hit.divisor);
}

inline mpz_class gmp_pow2(const mpz_class& exponent, const mpz_class& q) {
  mpz_class residue = 2;
  mpz_powm(residue.get_mpz_t(), residue.get_mpz_t(), exponent.get_mpz_t(), q.get_mpz_t());
  return residue;
}

// Every k, one after the other, with GMP alone. It takes nothing from Form but its kind.
inline Findings search_with_gmp(const Task& task) {
  const Form form = task.block.form;
  const bool wagstaff = form == Form::kWagstaff;
  const bool fermat = form == Form::kFermat;
  Findings findings;
  for (const u64 p : list_exponents(task.block)) {
    const auto span = k_interval(task.block.range, p, form);
    if (!span) continue;
    const mpz_class two_to_p = p <= 257 ? mpz_class(1) << p : mpz_class(0);
    mpz_class power = p;
    mpz_class number = wagstaff ? mpz_class((two_to_p + 1) / 3) : mpz_class(two_to_p - 1);
    if (form == Form::kDoubleMersenne) power = number;
    if (fermat) {
      power = two_to_p / 2;
      number = two_to_p + 1;
    }
    for (mpz_class k = to_big(span->first), last = to_big(span->last); k <= last; ++k) {
      const mpz_class q = 2 * k * power + 1;
      if (fermat ? k % 2 == 0 || q % 8 != 1 : q % 8 != 1 && q % 8 != (wagstaff ? 3 : 7)) continue;
      const mpz_class residue = wagstaff ? q - gmp_pow2(power, q) : gmp_pow2(power, q);
      const bool factor = residue == 1 && q != number;
      const bool witness = task.witness_bits < kNoWitnesses && (residue << task.witness_bits) < q;
      if (!(factor || witness) || mpz_probab_prime_p(q.get_mpz_t(), 24) == 0) continue;
      if (factor) findings.factors.push_back({p, from_big(q)});
      if (witness) findings.witnesses.push_back({p, from_big(q)});
    }
  }
  return findings;
}

// The host stepper: it stops at every exponent of a composite block, and multiplies with MulMod64.
inline Findings step_on_host(const Task& task) {
  const Interval<u128> span = narrow(task.block.range.span);
  const std::vector<u64> exponents = list_exponents(task.block);
  Findings findings;
  for (const u64 q :
       primes_in({std::max<u64>(static_cast<u64>(span.first), 3), static_cast<u64>(span.last)})) {
    u64 residue = 1;
    u64 previous = 0;
    for (const u64 n : exponents) {
      residue = MulMod64(residue, Pow2ModWindowed(n - previous, q), q);
      previous = n;
      if (residue == 1 && (n > 64 || q != all_ones(static_cast<int>(n)))) {
        findings.factors.push_back({n, q});
      }
      if (n >= 256 && task.witness_bits < 64 && u128{residue} << task.witness_bits < q) {
        findings.witnesses.push_back({n, q});
      }
    }
  }
  std::ranges::sort(findings.factors);
  std::ranges::sort(findings.witnesses);
  return findings;
}

// A seeded source of numbers that favours the ends of their ranges.
class Dice {
 public:
  explicit Dice(u64 seed) : random_(seed) {}

  u128 up_to(u128 last) {
    const u128 wide = u128{random_()} << 64 | random_();
    return last == kMaxU128 ? wide : wide % (last + 1);
  }

  int between(int first, int last) { return first + static_cast<int>(up_to(last - first)); }

  u128 edgy(Interval<u128> span) {
    const u128 width = span.last - span.first;
    const u128 near = up_to(width >> between(0, std::min(bit_length(width), 127)));
    const int choice = between(0, 2);
    return choice == 0   ? span.first + up_to(width)
           : choice == 1 ? span.first + near
                         : span.last - near;
  }

  u256 wide_edgy(const Interval<u256>& span) {
    const u256 width = span.last - span.first;
    const u256 any = u256::of_halves(up_to(kMaxU128), up_to(kMaxU128)) >> 1;
    const u256 near = any % (width / 2 + 1) >> (between(0, 1) * between(0, 255));
    return between(0, 1) == 0 ? span.first + near : span.last - near;
  }

  // A prime of exactly that many bits, at least 2.
  u64 prime(int bits) {
    for (;;) {
      const u128 n = (u128{1} << (bits - 1)) + up_to(all_ones(bits - 1));
      if (is_prime(n)) return static_cast<u64>(n);
    }
  }

 private:
  std::mt19937_64 random_;
};

}  // namespace bydiv
