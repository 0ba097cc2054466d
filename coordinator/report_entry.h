// The path of a report into the database: check, enter, judge.
#pragma once

#include "coordinator/leasing/report_check.h"

namespace bydiv {

struct EnteredReport : Receipt {
  std::optional<Session> reporter;  // as it is afterwards, which may be quarantined
};

// Stores the report's true factors always, and its coverage only under an open lease.
[[nodiscard]] EnteredReport enter_report(Transaction& tx, const Report& report,
                                         const CheckedReport& checked);

}  // namespace bydiv
