// Chooses what a device does next: an audit, a new unit, or the end of a slower device's unit.
#pragma once

#include <optional>
#include <vector>

#include "common/report.h"
#include "coordinator/store/transaction.h"

namespace bydiv {

struct Dispatch {
  std::optional<Offer> offer;
  bool idle = false;        // no job has work left that could come to this device
  bool unfinished = false;  // it stopped looking, to let other writers in; ask again
  bool drain = false;       // the device is asked to leave, and knows how
};

// Throws NotFound for an unknown session, and Refused for a quarantined device.
[[nodiscard]] Dispatch dispatch(Transaction& tx, i64 session, const std::vector<i64>& held);

}  // namespace bydiv
