// The one place where an exception in the coordinator becomes a gRPC status, or an alarm.
#pragma once

#include <grpcpp/support/status.h>

#include <chrono>
#include <exception>
#include <map>
#include <mutex>
#include <string>

namespace bydiv {

class Scheduler;

// Thread-safe.
class Faults {
 public:
  explicit Faults(Scheduler& scheduler) : scheduler_(scheduler) {}

  // NotFound is NOT_FOUND, any other InputError INVALID_ARGUMENT, and Refused FAILED_PRECONDITION.
  // A StorageError, or a shortage of memory, threads or descriptors, is UNAVAILABLE. Anything else
  // is a defect or a damaged database: it is INTERNAL, and raises an alarm.
  [[nodiscard]] grpc::Status status_of(const std::exception& error);

  // Raises an alarm of the kind "fault". The same cause costs at most one write a minute.
  void raise_alarm(const std::string& cause);

 private:
  Scheduler& scheduler_;
  std::mutex mutex_;
  std::map<std::string, std::chrono::steady_clock::time_point> told_at_;
};

}  // namespace bydiv
