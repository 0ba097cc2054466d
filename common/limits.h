// The protocol's version and limits, for both ends.
#pragma once

#include <cstddef>

#include "common/math/integers.h"

namespace bydiv {

// Raised only by a change that an older peer would get wrong.
inline constexpr u32 kProtocolVersion = 1;

// Clients must raise gRPC's receive limit of 4 MiB to this.
inline constexpr int kMaxMessageBytes = 16 << 20;

// A hit takes at most 30 bytes, and a listed exponent 10.
inline constexpr size_t kMaxHitsPerMessage = 500'000;
inline constexpr size_t kMaxExponentsPerMessage = 1 << 20;
inline constexpr u64 kMaxListedExponents = 100'000'000;

// The most assignments, imported ranges or wide factors in one message.
inline constexpr size_t kMaxItemsPerMessage = 1000;
inline constexpr size_t kMaxAssignmentBytes = 8000;

// A priority goes from minus this to plus this.
inline constexpr int kMaxPriority = 1'000'000;
// The jobs that one call can name, to pause, resume or cancel them.
inline constexpr size_t kMaxSteeredJobs = 100'000;

inline constexpr size_t kMaxNameBytes = 200;
// The worker of imported factors. No real worker may take this name.
inline constexpr char kImportWorker[] = "imported";

// One unit running, one fetched ahead, and two whose last reports are on their way.
inline constexpr size_t kMaxHeldLeases = 4;

inline constexpr double kMaxWaitSeconds = 30;

// The server accepts keepalive pings this often, also on a connection without calls.
inline constexpr int kMinKeepaliveMilliseconds = 10'000;

// A token travels as this metadata entry: kAuthorizationPrefix, then the token.
inline constexpr char kAuthorizationKey[] = "authorization";
inline constexpr char kAuthorizationPrefix[] = "Bearer ";

}  // namespace bydiv
