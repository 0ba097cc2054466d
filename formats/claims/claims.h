// What files of earlier results say, before any of it is believed.
#pragma once

#include <gmpxx.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/math/integers.h"

namespace bydiv {

// That some numbers divide 2^exponent - 1, and perhaps that a range holds no other factor.
struct Claim {
  enum class Form { kDivisor, kK, kDivisorOrK };
  struct Bits {
    int low = 0;  // 2^low <= q < 2^high
    int high = 0;
  };

  u64 line = 0;
  u64 exponent = 0;
  std::vector<mpz_class> values = {};
  Form form = Form::kDivisor;
  std::optional<Bits> searched = {};
  std::vector<mpz_class> also_in_range = {};  // divisors that the file gave on earlier lines
  std::string doubt = {};                     // why the range cannot be believed, if so
};

struct ClaimCounts {
  u64 rows = 0;
  u64 empty_rows = 0;  // those with neither a factor nor a finished range
};

// Reads a table of exponents with factors or k (mersenne.ca's dumps, EvenPerfectBitScanner's CSV),
// or a file of result lines, in JSON or in the older words. "-" is standard input. Throws
// InputError, with file and line, for anything unreadable.
ClaimCounts read_claims(const std::string& path, const std::function<void(const Claim&)>& take);

}  // namespace bydiv
