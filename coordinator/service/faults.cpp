#include "coordinator/service/faults.h"

#include <spdlog/spdlog.h>

#include <new>
#include <system_error>

#include "coordinator/scheduler.h"
#include "coordinator/store/history.h"

namespace bydiv {
namespace {

// The message travels as metadata, of which a client takes 8 KiB, and a byte may swell to three.
constexpr size_t kMaxStatusBytes = 2000;

template <class Kind>
bool is_a(const std::exception& error) {
  return dynamic_cast<const Kind*>(&error) != nullptr;
}

grpc::StatusCode status_code(const std::exception& error) {
  if (is_a<NotFound>(error)) return grpc::NOT_FOUND;
  if (is_a<InputError>(error)) return grpc::INVALID_ARGUMENT;
  if (is_a<Refused>(error)) return grpc::FAILED_PRECONDITION;
  if (is_a<StorageError>(error) || is_a<std::bad_alloc>(error) || is_a<std::system_error>(error)) {
    return grpc::UNAVAILABLE;
  }
  return grpc::INTERNAL;
}

}  // namespace

grpc::Status Faults::status_of(const std::exception& error) {
  const grpc::StatusCode code = status_code(error);
  const std::string cause = std::string(error.what()).substr(0, kMaxStatusBytes);
  if (code == grpc::INTERNAL) raise_alarm("a call failed: " + cause);
  return {code, cause};
}

void Faults::raise_alarm(const std::string& cause) {
  if (scheduler_.store().read_only()) return;  // its only caller is this process
  {
    const std::lock_guard lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    std::erase_if(told_at_,
                  [&](const auto& told) { return now - told.second > std::chrono::minutes(1); });
    if (!told_at_.emplace(cause, now).second) return;
  }
  try {
    scheduler_.change([&](Transaction& tx) {
      bydiv::raise_alarm(tx, {"fault", "coordinator", cause});
    });
  } catch (const std::exception& error) {
    spdlog::error("{}; this alarm could not be stored: {}", cause, error.what());
  }
}

}  // namespace bydiv
