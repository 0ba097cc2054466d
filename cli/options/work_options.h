// WORK: the exponents, the range, and how to search them.
#pragma once

#include <optional>
#include <string_view>

#include "cli/options/command.h"
#include "client/operator_client.h"
#include "common/exponent_set.h"

namespace bydiv {

// EXPONENTS and --exponents-file.
[[nodiscard]] Options exponent_options();

// Parses 66362159, M66362159, 1000:2000 or a list of those with commas; or W1000003 and its like,
// if that is the form. A range stands for its primes, or for its integers if the form takes any
// exponent. Listed exponents are not tested for primality.
[[nodiscard]] Exponents parse_exponents(std::string_view text, Form form);

// The exponents of exponent_options(), if any were given. A listed one that the form
// does not take is refused.
[[nodiscard]] std::optional<Exponents> read_exponents(const Arguments& arguments, Form form);

// Parses the LO:HI of --bits.
[[nodiscard]] Range read_bits(const std::string& text);

// The bits of --depth, which is given. Nothing for "gimps", where each exponent has its own.
[[nodiscard]] std::optional<int> read_depth(const Arguments& arguments);

// All the options of WORK, --dry-run among them.
[[nodiscard]] Options work_options();

// The options that say how to search, as a JobSpec whose block is empty.
[[nodiscard]] JobSpec read_work_rules(const Arguments& arguments);

// Throws InputError for work that is malformed, empty or past the limits.
[[nodiscard]] Work read_work(const Arguments& arguments);

}  // namespace bydiv
