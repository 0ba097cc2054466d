// Retrying calls while the coordinator cannot be reached.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>

#include "common/base/time.h"

namespace bydiv {

// Repeats `call` while it throws a CallError of an outage, after pauses that grow to about 5 s and
// are random, so that a fleet does not return all at once. A fault is tried a few times. Throws
// any other error, a CallError of kStopped after a stop, and an outage that has lasted `give_up`.
void retry_through_outage(const std::function<void()>& call, const std::stop_token& stop,
                          std::optional<Seconds> give_up = {});

}  // namespace bydiv
