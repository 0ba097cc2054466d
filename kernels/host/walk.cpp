#include "kernels/host/walk.h"

namespace bydiv {

WalkPlan::WalkPlan(std::span<const u64> exponents, u64 first_divisor, int witness_bits,
                   bool composite) {
  // The reach is chosen so that about one landing in 2^10 has a residue small enough to need a
  // closer look. That is rare enough that few warps wait for one.
  constexpr int kFalseAlarmBits = 10;
  const int reach =
      std::max(std::min(witness_bits, bit_length(first_divisor) - 1) - kFalseAlarmBits + 1, 1);

  u64 previous = 0;
  u64 long_gaps = 0;
  u64 longest_gap = 0;
  for (size_t i = 0; i < exponents.size();) {
    const u64 lowest = exponents[i];
    u64 landing = lowest;
    u64 wanted = 0;
    for (; i < exponents.size() && exponents[i] - lowest < static_cast<u64>(reach); ++i) {
      wanted = wanted << (exponents[i] - landing) | 1;
      landing = exponents[i];
    }
    const u64 gap = landing - previous;
    if (previous != 0 && gap >= 64) {
      ++long_gaps;
      longest_gap = std::max(longest_gap, gap);
    }
    landings_.push_back({gap, wanted});
    previous = landing;
  }

  // A table of about as many entries as it has uses.
  const int window_bits =
      std::min({bit_length(long_gaps * 2), bit_length(longest_gap), kMaxOddPowerWindowBits});
  walk_ = {nullptr,  static_cast<u32>(landings_.size()), reach, window_bits, witness_bits,
           composite};
}

Walk WalkPlan::walk(const Landing* landings) const {
  Walk walk = walk_;
  walk.landings = landings;
  return walk;
}

}  // namespace bydiv
