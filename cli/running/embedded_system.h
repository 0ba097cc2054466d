#pragma once

#include <memory>
#include <stdexcept>
#include <stop_token>

#include "cli/options/device_options.h"
#include "client/operator_client.h"

namespace bydiv {

class Coordinator;

// --audit-rate, which `search` and `coordinator` share.
[[nodiscard]] Option audit_rate_option();

// --time-limit has passed. The program says so and exits 0.
class TimeIsUp : public std::runtime_error {
 public:
  TimeIsUp()
      : std::runtime_error("the time limit has passed; the same command resumes the search") {}
};

// The whole system in one process: a coordinator on a database, and a worker per device, over
// gRPC's in-process channel. The devices start with the first job that needs them, and stay for the
// next.
class EmbeddedSystem {
 public:
  // --db, DEVICE, --name, --audit-rate, --time-limit, and --http with --insecure.
  [[nodiscard]] static Options options();

  using EngineOpener = std::function<decltype(open_engines)>;

  // Throws InputError for a bad option or database. From here on, signals stop the system.
  explicit EmbeddedSystem(const Arguments& arguments, EngineOpener open = open_engines);
  // Lets the devices report what they have searched.
  ~EmbeddedSystem();

  [[nodiscard]] Coordinator& coordinator();
  [[nodiscard]] const OperatorClient& client() const;
  // Stopped by a signal, by the time limit, or when the last device fails.
  [[nodiscard]] std::stop_token stop_token() const;

  // Submits the work, and shows its progress until it is done. Throws if a signal comes first,
  // TimeIsUp if the time limit does, and DeviceError if every device fails; the system is of no
  // further use then.
  v1::Job search(const Work& work);

  // For a caller that submits and follows jobs itself. start_devices() returns the devices' joint
  // speed. throw_stop_cause() tells why a call ended with CallError::Kind::kStopped, as search()
  // does.
  double start_devices();
  [[noreturn]] void throw_stop_cause();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace bydiv
