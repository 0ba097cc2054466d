// Numbers, ranges, divisors and times, as options and fields give them.
#include "common/math/numbers.h"

#include "common/math/big.h"
#include "formats/gimps/divisors.h"
#include "formats/text/text.h"
#include "formats/text/times.h"
#include "tests/fuzz/target.h"

namespace bydiv::fuzz {

void try_input(std::string_view input) {
  const auto wide = accepted([&] { return parse_number(input, "number"); });
  const auto narrow = accepted([&] { return parse_number(input, "number", kMaxU64); });
  expect(narrow == (wide && *wide <= kMaxU64 ? wide : std::nullopt), "a limit only refuses");
  if (wide) {
    expect(parse_number(to_decimal(*wide), "number") == *wide, "a number reads back");
    expect(parse_number(upper_case(input), "number") == *wide, "letter case makes no difference");
  }
  if (const auto divisor = accepted([&] { return parse_divisor(input, "divisor"); })) {
    expect(!wide || to_big(*wide) == *divisor, "a divisor reads as a number does");
    expect(!all_digits(input) || *divisor == mpz_class(std::string(input), 10),
           "digits are decimal");
  }
  if (const auto range = accepted([&] { return parse_interval(input, "range", kMaxU64); })) {
    expect(range->first <= range->last && range->last <= kMaxU64, "a range ascends to its limit");
  }
  (void)accepted([&] { return parse_time(input, "time"); });
  (void)accepted([&] { return parse_duration(input, "duration"); });
}

}  // namespace bydiv::fuzz
