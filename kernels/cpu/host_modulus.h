#pragma once

#include "common/math/modular.h"

namespace bydiv {

// The stepper's modulus on the host: see kernels/arithmetic/modulus64.h.
class HostModulus {
 public:
  explicit HostModulus(u64 q) : q_(q) {}

  [[nodiscard]] static u64 encode(u64 value) { return value; }
  [[nodiscard]] static u64 decode(u64 residue) { return residue; }
  void multiply(u64& residue, u64 factor) const { residue = MulMod64(residue, factor, q_); }
  void shift(u64& residue, int bits) const { multiply(residue, u64{1} << bits); }

 private:
  u64 q_;
};

}  // namespace bydiv
