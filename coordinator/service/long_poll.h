// Holds a call open until there is something to answer.
#pragma once

#include <functional>

#include "coordinator/scheduler.h"

namespace grpc {
class ServerContext;
}

namespace bydiv {

// Calls look() at once, after each raise of the signal, and at least every `period`, until it
// returns true, the wait is over, the caller has gone or the signal is closed. Throws InputError if
// the wait is negative or not a number.
void long_poll(const grpc::ServerContext& call, double wait_seconds, ChangeSignal& signal,
               Seconds period, const std::function<bool()>& look);

}  // namespace bydiv
