// The one way in which coverage leaves the ledger.
#pragma once

#include <optional>
#include <vector>

#include "coordinator/ledger/ledger.h"
#include "coordinator/store/transaction.h"

namespace bydiv {

// Takes blocks out of the ledger, queues them again for every job that may have relied on them, and
// raises an alarm for each result line that was written from them. It reads the table of jobs once,
// so use one object for many blocks.
class Withdrawal {
 public:
  explicit Withdrawal(Transaction& tx) : tx_(tx) {}

  // Also deletes the unit, and its audits.
  void withdraw_unit(i64 id);

  // `job` is queued again even if it ignores the ledger.
  void withdraw(const Block& block, Source source, std::optional<i64> job = {});

 private:
  struct JobOutline {
    i64 id = 0;
    Form form;
    bool uses_ledger = false;
    bool uses_imports = false;
    Interval<u64> exponents{};
  };

  const std::vector<JobOutline>& jobs();
  void queue_again(const Block& block, i64 job_id);
  void name_written_results(const Block& block);

  Transaction& tx_;
  std::optional<std::vector<JobOutline>> jobs_;
};

}  // namespace bydiv
