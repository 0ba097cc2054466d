// WORK: the exponents, the range, and how to search them.
#pragma once

#include <optional>
#include <string_view>

#include "cli/command.h"
#include "cli/files/exponent_set.h"
#include "common/block.h"

namespace bydiv {

// EXPONENTS and --exponents-file.
[[nodiscard]] Options exponent_options();

// Parses 66362159, M66362159, 1000:2000 or a list of those with commas. A range stands for its
// primes, or with `composite` for its integers. Listed exponents are not tested for primality.
[[nodiscard]] Exponents parse_exponents(std::string_view text, bool composite);

// The exponents of exponent_options(), if any were given. Unless `composite`, a listed one that is
// not prime is refused.
[[nodiscard]] std::optional<Exponents> read_exponents(const Arguments& arguments, bool composite);

// Parses the LO:HI of --bits.
[[nodiscard]] Range read_bits(const std::string& text);

struct Work {
  Block block;
  bool stop_at_first = false;
  std::optional<Method> method = {};     // else the cheaper one
  std::optional<int> witness_bits = {};  // else the coordinator chooses for each unit
  bool skip_factored = false;
  // A list may be too long for a vector. The block then says kOnlyListed, and lists nothing.
  std::optional<ExponentSet> long_list = {};
};

// With --dry-run.
[[nodiscard]] Options work_options();

// How to search, with an empty block.
[[nodiscard]] Work read_work_rules(const Arguments& arguments);

// Throws InputError for work that is malformed, empty or past the limits.
[[nodiscard]] Work read_work(const Arguments& arguments);

}  // namespace bydiv
