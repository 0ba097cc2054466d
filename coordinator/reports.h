// Enters a checked report: its factors always, its coverage only under an open lease.
#pragma once

#include <optional>
#include <vector>

#include "coordinator/report_check.h"

namespace bydiv {

struct Receipt {
  std::optional<Interval<u128>> wanted;  // nothing once the lease is closed
  std::vector<i64> closed;               // those of the held leases that are
  std::optional<Session> reporter;       // as it is afterwards, which may be quarantined
};

[[nodiscard]] Receipt enter_report(Transaction& tx, const Report& report,
                                   const CheckedReport& checked);

}  // namespace bydiv
