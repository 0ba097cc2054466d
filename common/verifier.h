// Decides what a claimed divisor is, with arithmetic that shares nothing with the search kernels.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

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
[[nodiscard]] std::string_view describe(Verdict verdict, Form form = Form::kMersenne);

// Whether the block holds the hit's exponent and its divisor.
[[nodiscard]] bool in_block(const Block& block, const Hit& hit);

// A factor is a prime, proper divisor of the form's number. The exponent need not be prime.
[[nodiscard]] Verdict check_factor(const Hit& hit, Form form = Form::kMersenne);

// The same for a factor that is stored under this form, so that its exponent need not be tested for
// primality again. For most factors of a sweep, that is eight times as quick.
[[nodiscard]] Verdict recheck_factor(const Hit& hit, Form form);
[[nodiscard]] Verdict check_factor(const Block& block, const Hit& hit);

// Smaller exponents of a composite block have no witnesses: their residues are far from random.
inline constexpr u64 kFirstCompositeWitnessExponent = 256;

// A witness at level T is a prime q of the block with Form::residue() * 2^T < q, in a class mod 8
// that the form allows. In a block with classes, it also has the shape that the lattice asks for.
[[nodiscard]] Verdict check_witness(const Block& block, const Hit& hit, int witness_bits);

// Whether a true factor of a block is also its witness. It agrees with check_witness(), but needs
// no arithmetic: the residue is 1.
[[nodiscard]] bool factor_is_witness(Form form, const Hit& factor, int witness_bits);

// check(hit) for each hit, in order. Long lists are shared among up to eight threads.
[[nodiscard]] std::vector<Verdict> check_all(std::span<const Hit> hits,
                                             const std::function<Verdict(const Hit&)>& check);

}  // namespace bydiv
