#include "coordinator/queries/import.h"

#include <fmt/format.h>

#include "common/limits.h"
#include "common/math/primality.h"
#include "common/wide_factor.h"
#include "coordinator/ledger/checked_factors.h"
#include "coordinator/ledger/ledger.h"
#include "coordinator/queries/status_messages.h"
#include "coordinator/store/stored_number.h"
#include "coordinator/trust/disproof.h"
#include "proto/bydiv/v1/results.pb.h"
#include "proto/convert.h"

namespace bydiv {
namespace {

struct WideHit {
  u64 exponent = 0;
  mpz_class divisor;
};

struct TrustedRange {
  Block block;
  std::vector<u256> factors;
};

template <class Divisor>
void require_valid(Verdict verdict, Form form, u64 exponent, const Divisor& divisor) {
  if (verdict == Verdict::kValid) return;
  throw InputError(
      fmt::format("{}, given for {}, {}", divisor, form.name(exponent), describe(verdict, form)));
}

WideHit checked_wide_hit(const v1::WideFactor& message, Form form) {
  const std::string& text = message.factor();
  WideHit hit{message.exponent(), 0};
  if (text.size() > kMaxFactorDigits || hit.divisor.set_str(text, 10) != 0 ||
      fits_u128(hit.divisor)) {
    throw InputError(fmt::format(
        "a wide factor must be 2^128 or more, in at most {} decimal digits", kMaxFactorDigits));
  }
  require_valid(check_big_factor(hit.exponent, hit.divisor, form), form, hit.exponent, text);
  return hit;
}

TrustedRange checked_range(const v1::ImportedRange& message, Form form) {
  const bool has_levels =
      message.bit_lo() < message.bit_hi() && message.bit_hi() <= kMaxDivisorBits;
  if (!form.takes_exponent(message.exponent()) || !(has_levels || message.has_divisors())) {
    throw InputError(fmt::format(
        "an imported range needs a prime exponent, and divisors or bit levels that ascend up to {}",
        kMaxDivisorBits));
  }
  const Range divisors =
      message.has_divisors()
          ? Range{Range::Axis::kDivisor, from_proto(message.divisors())}
          : Range::bits(static_cast<int>(message.bit_lo()), static_cast<int>(message.bit_hi()));
  if (divisors.span.first == 0) throw InputError("an imported range starts at 1 or above");
  TrustedRange range{{Exponents::one(message.exponent()), divisors, form}, {}};
  for (const v1::Uint128& factor : message.factors()) range.factors.push_back(from_proto(factor));
  return range;
}

i64 insert_wide_factors(Connection& db, const std::vector<WideHit>& hits,
                        const Provenance& provenance) {
  const i64 batch = last_batch(db) + 1;
  i64 added = 0;
  Interval<u64> span{kMaxU64, 0};
  for (const auto& [exponent, divisor] : hits) {
    const mpz_class twice_p = mpz_class(exponent) * 2;
    const auto k =
        divisor % twice_p == 1 ? std::optional(stored_number(divisor / twice_p)) : std::nullopt;
    added += db.run("INSERT OR IGNORE INTO factor VALUES (?, ?, ?, ?, ?, ?)", exponent,
                    stored_number(divisor), k, mpz_sizeinbase(divisor.get_mpz_t(), 2),
                    provenance.form == Form::kMersenne && !is_prime(exponent) ? Form::kComposite
                                                                              : provenance.form,
                    batch);
    span = {std::min(span.first, exponent), std::max(span.last, exponent)};
  }
  if (added > 0) record_batch(db, batch, span, added, provenance);
  return added;
}

// False, with a contradiction in the response, if the range lacks a known factor.
bool accept_range(Connection& db, const TrustedRange& range, u32 index,
                  v1::ImportResponse& response) {
  if (const auto missing = accept_imported_factors(db, range.block, range.factors)) {
    auto& contradiction = *response.add_contradictions();
    contradiction.set_index(index);
    to_proto(missing->divisor, contradiction.mutable_factor());
    return false;
  }
  // Covered without its factor, the range would hide that factor from every later search.
  for (const u256 factor : range.factors) {
    const Hit hit{range.block.exponents.span.first, factor};
    if (holds(range.block, hit) &&
        !db.exists("SELECT 1 FROM factor WHERE exponent = ? AND divisor = ? AND form = ?",
                   hit.exponent, factor, range.block.form)) {
      throw InputError(fmt::format("factor {} of {} must be imported before its range", factor,
                                   range.block.form.name(hit.exponent)));
    }
  }
  return true;
}

// Notes which of the factors that were found here an import has now held too.
void note_imported_too(Connection& db, const std::vector<Hit>& hits) {
  for (const Hit& hit : hits) {
    db.run(
        "INSERT OR IGNORE INTO imported_too SELECT exponent, divisor FROM factor CROSS JOIN batch "
        "ON batch.id = batch_id WHERE exponent = ? AND divisor = ? AND job_id IS NOT NULL",
        hit.exponent, hit.divisor);
  }
}

}  // namespace

void import_results(Scheduler& scheduler, const v1::ImportRequest& request,
                    v1::ImportResponse& response) {
  if (static_cast<size_t>(std::max(request.wide_factors_size(), request.ranges_size())) >
      kMaxItemsPerMessage) {
    throw InputError("too many wide factors or ranges in one message");
  }
  const Form form = from_proto(request.form());
  if (form != Form::kMersenne && form != Form::kWagstaff) {
    throw InputError("only the results of Mersenne and Wagstaff numbers can be imported");
  }
  std::vector<Hit> hits = from_proto(request.factors());
  for (const Hit& hit : hits) {
    require_valid(check_factor(hit, form), form, hit.exponent, hit.divisor);
  }
  std::vector<WideHit> wide_hits;
  for (const v1::WideFactor& message : request.wide_factors()) {
    // One below 2^256 can lie in a searched range, so it is checked against the ledger like the
    // narrow ones.
    WideHit hit = checked_wide_hit(message, form);
    if (fits_u256(hit.divisor)) {
      hits.push_back({hit.exponent, from_big(hit.divisor)});
    } else {
      wide_hits.push_back(std::move(hit));
    }
  }
  std::vector<TrustedRange> ranges;
  for (const auto& message : request.ranges()) ranges.push_back(checked_range(message, form));

  // The exponents are tested for primality before the transaction, so that no other writer waits.
  const Provenance provenance{.found_at = scheduler.now(),
                              .worker = kImportWorker,
                              .prime_exponents = std::ranges::all_of(
                                  hits, [](const Hit& hit) { return is_prime(hit.exponent); }),
                              .form = form};
  scheduler.change([&](Transaction& tx) {
    Connection& db = tx.db;
    const i64 last_alarm = last_alarm_id(db);
    const i64 narrow = enter_factors(tx, hits, provenance);
    for (const Alarm& alarm : standing_alarms(db, kMaxItemsPerMessage, last_alarm)) {
      to_proto(alarm, response.add_alarms());
    }
    response.set_new_factors(narrow + insert_wide_factors(db, wide_hits, provenance));
    if (narrow < std::ssize(hits)) note_imported_too(db, hits);
    std::vector<Block> accepted;
    for (u32 i = 0; i < ranges.size(); ++i) {
      if (accept_range(db, ranges[i], i, response)) accepted.push_back(ranges[i].block);
    }
    response.set_new_ranges(add_imported_ranges(db, std::move(accepted)));
  });
}

}  // namespace bydiv
