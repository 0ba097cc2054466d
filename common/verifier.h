// Decides what a claimed divisor is, with arithmetic that shares nothing with the search kernels.
#pragma once

#include <string_view>

#include "common/block.h"

namespace bydiv {

enum class Verdict {
  kValid,
  kOutsideBlock,
  kDoesNotDivide,
  kNotProper,  // the divisor is 2^p - 1 itself
  kNotPrime,
  kNotWitness,
};

// The end of a sentence about the divisor, such as "is not prime".
[[nodiscard]] std::string_view describe(Verdict verdict);

// Whether the block holds the hit's exponent and its divisor.
[[nodiscard]] bool in_block(const Block& block, const Hit& hit);

// A factor is a prime, proper divisor of 2^exponent - 1. The exponent need not be prime.
[[nodiscard]] Verdict check_factor(const Hit& hit, Form form = Form::kMersenne);
[[nodiscard]] Verdict check_factor(const Block& block, const Hit& hit);

// Smaller exponents of a composite block have no witnesses: their residues are far from random.
inline constexpr u64 kFirstCompositeWitnessExponent = 256;

// A witness at level T is a prime q of the block with (2^p mod q) * 2^T < q. For a prime exponent,
// q = 2kp + 1 and is 1 or 7 mod 8. In a composite block q is any odd prime.
[[nodiscard]] Verdict check_witness(const Block& block, const Hit& hit, int witness_bits);

}  // namespace bydiv
