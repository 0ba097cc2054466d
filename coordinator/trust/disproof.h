// The rule that a true factor disproves any record of a range that holds it but was made without
// it.
//
// If the factor is known first, the record is refused. A report is refused by missed_factor(), a
// closed lease by check_closed_band(), and an import by accept_imported_factors(). If the record is
// there first, enter_factors() withdraws it.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "coordinator/leasing/report_check.h"
#include "coordinator/ledger/factors.h"

namespace bydiv {

// Stores true factors as insert_factors() does, and returns how many were new. A new one withdraws
// each record that lacks it, quarantines the device that made the record, and raises an alarm. That
// may close any lease.
//
// The ledger joins ranges that touch, so it no longer knows where an imported record began and
// ended. All imported ranges of the exponent that are joined to the factor are withdrawn.
i64 enter_factors(Transaction& tx, std::span<const Hit> factors, const Provenance& provenance);

// The reason to quarantine the device, if the tally lacks a known factor.
[[nodiscard]] std::optional<std::string> missed_factor(Connection& db, const Lease& lease,
                                                       const Tally& tally);

// Quarantines the device if the unit of a closed band lacks a known factor. A band is a lease of
// many exponents that advances along the range. Checking it at every report would read the factors
// of all its exponents each time, so it is checked only once, as a finished unit.
void check_closed_band(Transaction& tx, const Lease& lease, i64 unit_id);

// Notes that a range which is about to be imported comes with these factors, for `verify`. If a
// known factor of the range is not among them, it returns that one instead, and the range must be
// left out.
[[nodiscard]] std::optional<Hit> accept_imported_factors(Connection& db, const Block& range,
                                                         std::span<const u256> divisors);

// A known factor in an imported row of the ledger that no imported range came with. Release 0.1 did
// not note them, so the factors that it stored pass.
[[nodiscard]] std::optional<Hit> factor_unknown_to_imports(Connection& db, const Block& row);

}  // namespace bydiv
