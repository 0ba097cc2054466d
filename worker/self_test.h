// Known answers that a device must reproduce before it is given work.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/engine.h"
#include "kernels/reciprocals.h"

namespace bydiv {

[[nodiscard]] std::string_view arithmetic_name(Arithmetic arithmetic);

// The arithmetics that an engine may be asked to use: the one that the user chose, or else both,
// its usual first.
[[nodiscard]] std::vector<Arithmetic> usable_arithmetics(const SearchEngine& engine,
                                                         Arithmetic chosen);

struct KnownFactor {
  Hit hit;
  Form form = {};

  // Such as "the factor 641 of F5".
  [[nodiscard]] std::string words() const;
};

// Whether the engine finds the factor. It searches `length` k of the factor's exponent, `before` of
// them below the factor's own; fewer where k or the divisors end. Requires before < length, and a
// true factor in a form that has k. Throws DeviceError if the engine reports a false factor beside
// it.
[[nodiscard]] bool finds_factor(SearchEngine& engine, Arithmetic arithmetic,
                                const KnownFactor& factor, u64 before, u64 length);

// Whether a lattice pass can be given a range around the factor.
[[nodiscard]] bool suits_lattice(const KnownFactor& factor);

// As finds_factor(), but by the lattice, and only in the factor's own class. If the range takes
// many tiles there, only those around the factor are searched.
[[nodiscard]] bool finds_factor_in_class(SearchEngine& engine, Arithmetic arithmetic,
                                         const KnownFactor& factor, const u256& before,
                                         const u256& length);

using ReciprocalSweep = std::function<ReciprocalErrors(const Device&)>;

// Checks the device's reciprocals, and then searches with known answers for each form, width and
// strand that the engine knows. Takes a fraction of a second. Returns the number of searches;
// throws DeviceError at the first wrong answer.
int run_self_test(SearchEngine& engine, Arithmetic arithmetic,
                  const ReciprocalSweep& sweep = sweep_reciprocals);

}  // namespace bydiv
