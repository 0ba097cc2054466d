// Everything that `import` reads: results in JSON and in words, and tables of factors.
#include <memory>
#include <set>
#include <tuple>

#include "common/block.h"
#include "common/math/big.h"
#include "formats/claims/checked_file.h"
#include "tests/fuzz/target.h"

namespace bydiv::fuzz {

void try_input(std::string_view input) {
  const auto file = accepted([&] { return std::make_unique<CheckedFile>(as_file(input), Form()); });
  if (!file) return;
  std::set<std::tuple<Form::Kind, u64, mpz_class>> factors;
  (*file)->visit_factors([&](Form form, u64 exponent, const mpz_class& factor) {
    expect(truly_divides(form, exponent, factor), "a factor divides");
    expect(mpz_probab_prime_p(factor.get_mpz_t(), 10) != 0, "a factor is prime");
    expect(factors.emplace(form.kind(), exponent, factor).second, "no factor comes twice");
  });
  (*file)->visit_ranges([&](const FileRange& range) {
    const Interval<u256> divisors = range.checked.divisors;
    expect(range.form.takes_exponent(range.exponent),
           "a range is of a number that can be searched");
    expect(intersect(divisors, Range::bits(range.bit_lo, range.bit_hi).span) == divisors,
           "a range stays within its levels");
    for (const u256& factor : range.checked.factors) {
      expect(divisors.contains(factor) &&
                 factors.contains({range.form.kind(), range.exponent, to_big(factor)}),
             "a range's factors lie inside it, and are stored");
    }
  });
  u64 refusals = 0;
  (*file)->visit_refusals([&](const FileRefusal& /*refused*/) { ++refusals; });
  expect(refusals == (*file)->counts().refusals, "every refusal is listed");
}

}  // namespace bydiv::fuzz
