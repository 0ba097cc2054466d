// Factors on their way out of the database. Each was checked when it came in, but a file can be
// edited or damaged since. So whatever is shown to a user or written into a result is checked again
// here.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coordinator/ledger/factors.h"

namespace bydiv {

// A message for the user if a stored divisor, given in decimal, is no factor of its number.
[[nodiscard]] std::optional<std::string> why_false(Form form, u64 exponent,
                                                   const std::string& divisor);

// As factors_in(). Throws Refused if one of them is false, so that the block gets no answer at all:
// without the factor that the row once held, it could pass for "no factor".
[[nodiscard]] std::vector<Hit> checked_factors_in(Connection& db, const Block& block,
                                                  const FactorFilter& filter = {});

}  // namespace bydiv
