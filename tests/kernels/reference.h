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

inline mpz_class gmp_pow2(u64 exponent, const mpz_class& q) {
  mpz_class residue = 2;
  mpz_powm_ui(residue.get_mpz_t(), residue.get_mpz_t(), exponent, q.get_mpz_t());
  return residue;
}

// Every k, one after the other, with GMP alone.
inline Findings search_with_gmp(const Task& task) {
  Findings findings;
  for (const u64 p : list_exponents(task.block)) {
    const auto span = k_interval(task.block.range, p, task.block.form);
    if (!span) continue;
    for (u256 k = span->first; k <= span->last; ++k) {
      const Hit hit{p, 2 * k * p + 1};
      if (hit.divisor % 8 != 1 && hit.divisor % 8 != 7) continue;
      const mpz_class q = to_big(hit.divisor);
      const mpz_class residue = gmp_pow2(p, q);
      const bool factor = residue == 1 && (p > 128 || q + 1 != mpz_class(1) << p);
      const bool witness = (residue << task.witness_bits) < q;
      if (!(factor || witness) || mpz_probab_prime_p(q.get_mpz_t(), 24) == 0) continue;
      if (factor) findings.factors.push_back(hit);
      if (witness) findings.witnesses.push_back(hit);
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
