// Results in words, as mfaktc, Prime95 and others write them to results.txt.
#pragma once

#include <optional>
#include <string_view>

#include "formats/claims/claims.h"

namespace bydiv {

// The line without what programs put before a result: dates, "[Worker #1]" and "UID: user/box,".
[[nodiscard]] std::string_view without_date_and_user(std::string_view line);

// What a line says about a Mersenne or a Wagstaff number. An unfinished range gives a claim that
// holds nothing. Any other line gives none: a date, a log line, a primality test, or a result for
// another kind of number. Throws InputError, without file or line, for a line that has the words
// of a result but not its shape.
[[nodiscard]] std::optional<Claim> read_legacy_result(std::string_view line);

}  // namespace bydiv
