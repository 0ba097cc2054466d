// What the evidence says about each device, and what happens when it fails.
#pragma once

#include <optional>
#include <string>

#include "coordinator/store/transaction.h"

namespace bydiv {

// Adds a finished unit's witness count to the device's record.
void weigh_unit(Transaction& tx, i64 device, i64 seen, double expected);

// Adds a passed audit, in which another device confirmed this many witnesses.
void weigh_audit(Transaction& tx, i64 device, size_t confirmed);

// Quarantines the device if its witness counts, taken together, are too low.
void quarantine_if_suspect(Transaction& tx, i64 device);

// The same for every device: a unit also ends without a report, when its lease is taken back.
void quarantine_suspects(Transaction& tx);

// Gives the device no more work. Its units since it was last shown good, or since `bad_unit` if
// that is earlier, leave the ledger and are queued again. Its factors stay.
void quarantine(Transaction& tx, i64 device, const std::string& reason,
                std::optional<i64> bad_unit = {});

// Lifts the quarantine of the device with this id, or of all devices of the worker with this name,
// and returns how many it lifted. Each is audited like a new device afterwards. Throws NotFound if
// no device has that name.
i64 lift_quarantine(Transaction& tx, const std::string& name);

}  // namespace bydiv
