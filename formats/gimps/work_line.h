// One line of a work file.
#pragma once

#include <optional>
#include <string_view>

#include "common/gimps/assignment.h"

namespace bydiv {

// What the line asks for, if it asks for trial factoring:
//
//   Factor=[ID,]EXPONENT,LO,HI[,"KNOWN FACTORS"]
//   Factor=[ID,]EXPONENT,LO                        the old form: the one level above LO
//   MMFactor=P,LO,HI                               bit levels, or a range of k
//   FermatFactor=N,FIRST_K,LAST_K
//
// A Factor= line is about a number of `form`, unless its exponent starts with M or W.
// Nothing for any other line. Throws InputError, which names neither file nor line, for one that
// is meant as such a request but is malformed, ambiguous or untrue.
[[nodiscard]] std::optional<Assignment> parse_work_line(std::string_view line, Form form = {});

// A work line of two or more bit levels, made to start at `bit_lo`. Every other byte stays.
[[nodiscard]] std::string with_lower_level(std::string_view line, int bit_lo);

}  // namespace bydiv
