#pragma once

#include <string>

#include "common/exponent_set.h"
#include "common/form.h"

namespace bydiv {

inline constexpr u64 kMaxExponentRows = 250'000'000;

// Reads a list with one exponent a line, a table with an `exponent` or `p` column, or the survivors
// of an EvenPerfectBitScanner CSV. "-" is standard input. Rows may be unsorted and may repeat.
// Throws InputError, with file and line, for a row that is unreadable or, if the form needs a
// prime, not prime; also if no exponent is left.
[[nodiscard]] ExponentSet read_exponents_file(const std::string& path, Form form);

}  // namespace bydiv
