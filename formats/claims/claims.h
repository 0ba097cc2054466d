// What files of earlier results say, before any of it is believed.
#pragma once

#include <gmpxx.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/form.h"

namespace bydiv {

// That a program searched a range to its end, and found so many factors in it.
struct RangeClaim {
  int bit_lo = 0;  // 2^bit_lo <= q < 2^bit_hi
  int bit_hi = 0;
  // Some programs search only a window of k within those levels.
  std::optional<mpz_class> begin_k = {};
  std::optional<mpz_class> end_k = {};
  u64 factor_count = 0;
  bool factors_on_other_lines = false;  // as with "found 2 factors for M11"
  std::string doubt = {};               // why the line itself cannot be believed, if so
};

// What one line says: that some numbers divide the number of this form and exponent, and perhaps
// that a range holds no other factor.
struct Claim {
  enum class Meaning { kDivisor, kK, kDivisorOrK };

  u64 line = 0;
  Form form = {};
  u64 exponent = 0;
  std::vector<mpz_class> found = {};
  Meaning meaning = Meaning::kDivisor;  // of the values in `found`
  // Whether a "found 2 factors" on another line can refer to them.
  bool counts_for_other_lines = false;
  std::vector<mpz_class> known = {};  // divisors that the program was given, and did not find
  std::optional<RangeClaim> searched = {};
};

// A line that is meant as a result, but cannot be read. Nothing in it is used.
struct DamagedLine {
  u64 line = 0;
  std::string start;  // of its text
  std::string cause;
};

struct ClaimCounts {
  u64 rows = 0;
  u64 rows_without_result = 0;  // not damaged, but with neither a factor nor a finished range
};

struct ClaimSink {
  std::function<void(const Claim&)> take;
  std::function<void(const DamagedLine&)> take_damaged;
};

// Reads a table of exponents with factors or k (mersenne.ca's dumps, EvenPerfectBitScanner's CSV),
// or a file of result lines, in JSON or in the older words. "-" is standard input. A table is about
// numbers of `table_form`; result lines name their own.
//
// Throws InputError, with file and line, for a table with an unreadable row, and for a file that
// holds nothing usable.
ClaimCounts read_claims(const std::string& path, Form table_form, const ClaimSink& sink);

}  // namespace bydiv
