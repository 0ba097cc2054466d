// The kernels of the `mulmod` benchmark. Each runs one part of the search's arithmetic for moduli
// of up to 64 bits, with no sieve around it. Each thread has its own odd modulus of at least 3.
#pragma once

#include <cstddef>

#include "kernels/arithmetic/stepper.h"

namespace bydiv::auxiliary {

// The input and output of a kernel: thread i reads moduli[i] and writes results[i].
struct PerModulus {
  const u64* moduli;
  u64* results;
  size_t length;
};

// The slow way to compare Modulus64 with: the same interface, but every product is divided by q.
struct DividingModulus {
  BYDIV_HD explicit DividingModulus(u64 modulus) : q(modulus) {}
  [[nodiscard]] BYDIV_HD u64 encode(u64 value) const { return value; }
  [[nodiscard]] BYDIV_HD u64 decode(u64 residue) const { return residue; }
  BYDIV_HD void multiply(u64& residue, u64 factor) const {
    residue = static_cast<u64>(u128{residue} * factor % q);
  }

  u64 q;
};

// (q / 3)^(rounds + 1) mod q, one multiplication at a time.
template <class Modulus>
struct RepeatedProduct {
  PerModulus io;
  u32 rounds;

  [[nodiscard]] size_t threads() const { return io.length; }

  BYDIV_HD void operator()(size_t i) const {
    const Modulus modulus(io.moduli[i]);
    const u64 factor = modulus.encode(io.moduli[i] / 3);
    u64 residue = factor;
    for (u32 round = 0; round < rounds; ++round) modulus.multiply(residue, factor);
    io.results[i] = modulus.decode(residue);
  }
};

// 2^exponent mod q, by shift windows.
struct ShiftLadder {
  PerModulus io;
  u64 exponent;

  [[nodiscard]] size_t threads() const { return io.length; }

  BYDIV_HD void operator()(size_t i) const {
    const Modulus64 modulus(io.moduli[i]);
    io.results[i] = modulus.decode(pow2_by_shifts(modulus, exponent));
  }
};

// 2^exponent mod q, by sliding windows over a table of odd powers. Making the table is timed too.
struct TableLadder {
  PerModulus io;
  u64 exponent;
  int window_bits;

  [[nodiscard]] size_t threads() const { return io.length; }

  BYDIV_HD void operator()(size_t i) const {
    const Modulus64 modulus(io.moduli[i]);
    u64 powers[kMaxOddPowers];
    ComputeWindowedOddPower(modulus, window_bits, powers);
    io.results[i] = modulus.decode(pow2_by_table(modulus, window_bits, powers, exponent));
  }
};

// Runs the stepper over every exponent n of the walk, prime or not, and stores the sum of those
// with (2^n mod q) * 2^witness_bits < q. The sum is a cheap result to check.
struct SteppedExponents {
  PerModulus io;
  Walk walk;

  [[nodiscard]] size_t threads() const { return io.length; }

  BYDIV_HD void operator()(size_t i) const {
    u64 sum = 0;
    step_residues<Modulus64>(walk, io.moduli[i], [&sum](u64 exponent) { sum += exponent; });
    io.results[i] = sum;
  }
};

// The same sum, with a ladder for each exponent.
struct LadderedExponents {
  PerModulus io;
  Interval<u64> exponents;
  int witness_bits;

  [[nodiscard]] size_t threads() const { return io.length; }

  BYDIV_HD void operator()(size_t i) const {
    const Modulus64 modulus(io.moduli[i]);
    const u64 limit = modulus.encode((io.moduli[i] - 1) >> witness_bits);
    u64 sum = 0;
    for (u64 n = exponents.first; n <= exponents.last; ++n) {
      if (pow2_by_shifts(modulus, n) <= limit) sum += n;
    }
    io.results[i] = sum;
  }
};

}  // namespace bydiv::auxiliary
