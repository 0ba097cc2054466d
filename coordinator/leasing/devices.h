// Devices, their sessions, and their measured speed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/report.h"
#include "coordinator/jobs/jobs.h"

namespace bydiv {

struct Session {
  i64 id = 0;
  i64 device = 0;
  double speed = 0;
  double other_speed_ratio = 0;  // its speed with the other arithmetic, over its usual speed
  Seconds expires_at{};
  std::string worker;
  bool proven = false;  // the device has been shown good at least once
  bool can_drain = false;
  bool draining = false;  // it has been asked to leave, and gets no more work
  Abilities abilities;
  std::optional<std::string> quarantine_reason;
};

// Throws InputError for a bad name or speed, and Refused for a quarantined device.
[[nodiscard]] i64 open_session(Transaction& tx, const Registration& registration);

// Its leases must have been closed.
void end_session(Transaction& tx, const Session& session);

[[nodiscard]] std::optional<Session> find_session(Connection& db, i64 id);

// Throws Refused if the session's device is quarantined.
void refuse_if_quarantined(const Session& session);

// Keeps the session online. It seldom writes, so that idle workers cost no disk syncs.
void keep_online(Transaction& tx, const Session& session);

// Whether a device outside `excluded` can take work now, is at least this fast, and has these
// abilities.
[[nodiscard]] bool other_device_online(Transaction& tx, const std::vector<u64>& excluded,
                                       double min_speed, const Abilities& needed);

// The speed of all the devices that can take work now and have these abilities.
[[nodiscard]] double online_speed(Transaction& tx, const Abilities& needed);

// The least that a device must know to search the block by the method.
[[nodiscard]] Abilities abilities_for(const Block& block, Method method);

// Whether a device with these abilities may be given units of the job.
[[nodiscard]] bool can_work_on(const Abilities& abilities, const Job& job);

// Adds finished work to the throughput, and moves the session's speed towards what it shows.
void record_work(Transaction& tx, Session& session, const Amount& amount, Seconds busy);

// Forgets the sessions that have been offline for a day.
void forget_old_sessions(Transaction& tx);

// The device with this id, or all those of the worker with this name. Throws NotFound.
[[nodiscard]] std::vector<i64> devices_called(Connection& db, const std::string& name);

// Such as "NVIDIA H200 (GPU-5f...) of node7".
[[nodiscard]] std::string describe_device(Connection& db, i64 device);

}  // namespace bydiv
