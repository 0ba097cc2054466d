// The residue stepper tests one divisor q against an ascending list of exponents. It gets each
// power of 2 from the one before, by a shift or a product, where a ladder would start afresh.
//
// It computes the residue only at some exponents, the landings. That is enough, because a hit has a
// small residue r, and while r * 2^j < q the residue j exponents later is just r * 2^j. So if the
// residue at a landing is not small, no exponent shortly below it has a hit.
#pragma once

#include "common/verifier.h"
#include "kernels/arithmetic/modulus64.h"

namespace bydiv {

struct Landing {
  u64 gap;     // from the previous landing, or from 0
  u64 wanted;  // bit j: the exponent j below this landing is on the list
};

// The landings for one list of exponents. WalkPlan, in kernels/host/walk.h, chooses them.
struct Walk {
  const Landing* landings;
  u32 landing_count;  // at least 1
  int reach;          // wanted < 2^reach, and max(1, q / 2^witness_bits) * 2^(reach - 1) < q
  int window_bits;    // of the table for gaps too long to be shifts; 0 if there are none
  int witness_bits;
  bool composite;
};

// Calls report(exponent) for the wanted exponents of a landing whose residue is at most `limit`.
template <class Report>
BYDIV_HD void inspect_landing(const Walk& walk, u64 wanted, u64 landing, u64 q, u64 residue,
                              u64 limit, const Report& report) {
  for (; wanted != 0; wanted >>= 1, residue >>= 1, --landing) {
    if ((wanted & 1) != 0 && residue <= limit) {
      const bool may_be_witness =
          walk.composite ? landing >= kFirstCompositeWitnessExponent : (q >> 1) % landing == 0;
      if (residue == 1 || may_be_witness) report(landing);
    }
    if ((residue & 1) != 0) return;  // the residue before it was above q / 2
  }
}

// Calls report(exponent) for each exponent where 2^exponent mod q is 1, or small enough for a
// witness. Requires an odd q >= 3.
template <class Modulus, class Report>
BYDIV_HD void step_residues(const Walk& walk, u64 q, const Report& report) {
  const Modulus modulus(q);
  const u64 witness_limit = walk.witness_bits < 64 ? (q - 1) >> walk.witness_bits : 0;
  const u64 limit = witness_limit > 1 ? witness_limit : 1;
  assert(limit <= (q - 1) >> (walk.reach - 1));
  const u64 landing_limit = modulus.encode(limit << (walk.reach - 1));

  u64 powers[kMaxOddPowers];
  if (walk.window_bits > 0) ComputeWindowedOddPower(modulus, walk.window_bits, powers);

  u64 exponent = walk.landings[0].gap;
  u64 residue = pow2_by_shifts(modulus, exponent);
  for (u32 i = 0;;) {
    if (residue <= landing_limit) {
      inspect_landing(walk, walk.landings[i].wanted, exponent, q, modulus.decode(residue), limit,
                      report);
    }
    if (++i == walk.landing_count) return;
    const u64 gap = walk.landings[i].gap;
    exponent += gap;
    if (gap < 64) {
      modulus.shift(residue, static_cast<int>(gap));
    } else {
      modulus.multiply(residue, pow2_by_table(modulus, walk.window_bits, powers, gap));
    }
  }
}

}  // namespace bydiv
