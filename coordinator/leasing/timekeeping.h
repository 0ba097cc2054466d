// Keeps the deadlines of leases, sessions and audits in step with elapsed time.
//
// They are stored as times of day, so that any reader of the file can tell who is online. When the
// system's clock is set, they are all moved by as much.
#pragma once

#include "coordinator/store/transaction.h"

namespace bydiv {

// Call it first in every transaction. `elapsed` is what a clock that is never set shows at tx.now.
void follow_clock(Transaction& tx, Seconds elapsed);

// Gives every lease a fresh term, and up to half as much again so that they do not lapse together.
// No session stays online for longer, even if the clock was set back while no coordinator ran.
void renew_deadlines(Transaction& tx);

}  // namespace bydiv
