#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/claims/claims.h"

namespace bydiv {

// In lower case, and without the no-break spaces of text that was copied from a web page.
[[nodiscard]] std::string plain_words(std::string_view text);

// Reads, in order, the lines of a results.txt in words, as mfaktc and Prime95 once wrote it.
class LegacyResults {
 public:
  // Nothing for a line that gives neither a factor nor a finished range, such as a date. Throws
  // InputError, without file or line, for one that starts such a sentence and does not keep to it.
  [[nodiscard]] std::optional<Claim> read(std::string_view line);

 private:
  // By exponent, the factors of trial factoring that no "found N factors" line has summed up yet.
  std::map<u64, std::vector<mpz_class>> unsummed_;
};

}  // namespace bydiv
