#include "coordinator/ledger/checked_factors.h"

#include <fmt/format.h>

#include "common/wide_factor.h"
#include "coordinator/store/store.h"

namespace bydiv {
namespace {

std::string damage_message(Form form, u64 exponent, const std::string& divisor, Verdict verdict) {
  return fmt::format(
      "the database is damaged: its factor {} of {} {}; 'bydiv verify' lists all the damage",
      divisor, form.name(exponent), describe(verdict, form));
}

void require_true(Form form, u64 exponent, const std::string& divisor) {
  if (const auto message = why_false(form, exponent, divisor)) throw Refused(*message);
}

// Checks the stored factors whose bit length fits the block but whose value lies outside it. Damage
// can move a divisor out of the range, while its `bits` column keeps the true length.
void check_rows_of_another_size(Connection& db, const Block& block, Interval<u64> exponents) {
  const Interval<u256> hull = divisor_hull(block);
  Query rows = db.query(
      "SELECT exponent, CAST(iif(divisor > 'x', ltrim(divisor, 'x0'), divisor) AS TEXT) FROM "
      "factor "
      "WHERE exponent BETWEEN ? AND ? AND bits BETWEEN ? AND ? AND +divisor NOT BETWEEN ? AND ? "
      "AND form BETWEEN ? AND ?",
      exponents, bit_length(hull.first), bit_length(hull.last), hull, stored_forms(block.form));
  while (rows.next()) {
    const auto exponent = rows.get<u64>();
    require_true(block.form, exponent, rows.get<std::string>());
  }
}

}  // namespace

std::optional<std::string> why_false(Form form, u64 exponent, const std::string& divisor) {
  mpz_class value;
  const Verdict verdict = value.set_str(divisor, 10) == 0 ? check_big_factor(exponent, value, form)
                                                          : Verdict::kDoesNotDivide;
  if (verdict == Verdict::kValid) return std::nullopt;
  return damage_message(form, exponent, divisor, verdict);
}

std::vector<Hit> checked_factors_in(Connection& db, const Block& block,
                                    const FactorFilter& filter) {
  std::vector<Hit> factors = factors_in(db, block, filter);
  const std::vector<Verdict> verdicts =
      check_all(factors, [&](const Hit& hit) { return recheck_factor(hit, block.form); });
  for (size_t i = 0; i < factors.size(); ++i) {
    if (verdicts[i] == Verdict::kValid) continue;
    const auto& [exponent, divisor] = factors[i];
    throw Refused(damage_message(block.form, exponent, to_decimal(divisor), verdicts[i]));
  }
  const auto [first, last] = block.exponents.span;
  const bool page_is_full = !factors.empty() && factors.size() == filter.limit;
  check_rows_of_another_size(
      db, block,
      {std::max(first, filter.after.exponent), page_is_full ? factors.back().exponent : last});
  return factors;
}

}  // namespace bydiv
