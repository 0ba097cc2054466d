// Riding out the times when the coordinator is away.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>

namespace bydiv {

// Returns false if a stop came first.
bool sleep_unless_stopped(std::chrono::duration<double> time, const std::stop_token& stop);

// Repeats `call` while it throws a CallError of an outage, after pauses that grow to about 5 s and
// are random, so that a fleet does not return all at once. Throws any other error, a CallError of
// kStopped after a stop, and the outage itself once it has lasted `give_up`.
void retry_through_outage(const std::function<void()>& call, const std::stop_token& stop,
                          std::optional<std::chrono::duration<double>> give_up = {});

}  // namespace bydiv
