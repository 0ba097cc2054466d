// The arithmetic on a report. It needs no database, and runs before the transaction, so that it
// delays no other writer.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coordinator/leasing/leases.h"

namespace bydiv {

// What a report adds to its lease.
struct Tally {
  Interval<u256> positions{};
  std::optional<Block> block;  // nothing if the positions hold no exponent
  Findings findings;
  Findings kept;
  i64 seen = 0;
  double expected = 0;
  Amount amount;
};

struct CheckedReport {
  std::vector<Hit> true_factors;
  Form form;  // of the true factors
  bool prime_exponents = false;
  std::optional<std::string> fault;  // the first false claim, as the reason for a quarantine
  std::optional<Tally> tally;
};

// The positions of the report that the lease still wants, unless a gap lies before them.
[[nodiscard]] std::optional<Interval<u256>> fresh_positions(const Lease& lease,
                                                            const Report& report);

// The worker's own words on a failure, shortened and escaped.
[[nodiscard]] std::string shown_error(const Report& report);

// What searching `positions` adds to the lease. The findings must have been verified.
[[nodiscard]] Tally tally_of(const Lease& lease, Interval<u256> positions,
                             const Findings& findings);

// Verifies every factor and, if the lease is open, every witness. Large reports take several
// threads. Throws InputError if the report is malformed.
[[nodiscard]] CheckedReport check_report(const std::optional<Lease>& lease, const Report& report);

}  // namespace bydiv
