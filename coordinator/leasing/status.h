// What operators see of jobs and devices. Everything here only reads.
#pragma once

#include <string>
#include <vector>

#include "coordinator/jobs/jobs.h"

namespace bydiv {

// Throws NotFound.
[[nodiscard]] JobStatus job_status(Connection& db, i64 id);

struct DeviceStatus {
  enum class State { kOffline, kIdle, kWorking, kQuarantined };

  i64 id = 0;
  std::string device_id;
  std::string device_name;
  std::string worker;
  std::string program_version;
  State state = State::kOffline;
  bool draining = false;
  Seconds last_seen{};
  Amount rate;  // per second, while it works
  i64 units = 0;
  i64 audits_passed = 0;
  i64 witnesses_seen = 0;
  double witnesses_expected = 0;
  std::string quarantine_reason;
};

// Up to `limit` with ids above `after`, ascending.
[[nodiscard]] std::vector<JobStatus> job_statuses(Connection& db, i64 after, i64 limit);
[[nodiscard]] std::vector<DeviceStatus> device_statuses(Connection& db, Seconds now, i64 after,
                                                        i64 limit);

struct SetAsideUnit {
  i64 job = 0;
  std::string description;
  int failures = 0;
  std::string last_error;
};

// The pieces that are set aside, except those of cancelled jobs.
[[nodiscard]] std::vector<SetAsideUnit> set_aside_units(Connection& db, i64 limit);

struct Event {
  Seconds time{};
  std::string text;
};

// Newest first.
[[nodiscard]] std::vector<Event> latest_warnings(Connection& db, i64 limit);

}  // namespace bydiv
