// Writes the fleet's history, which is a list of events, and the alarms that wait for an operator.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coordinator/store/transaction.h"

namespace bydiv {

// Whom an event concerns, so that it can be looked up by worker or by job.
struct Concern {
  std::optional<i64> device = {};
  std::optional<i64> job = {};
};

// Something went wrong. It is logged too, and the latest 10,000 are kept.
void record_warning(Transaction& tx, const std::string& text, const Concern& concern = {});

// A job or a device came or went, or an operator gave a command. The latest 100,000 are kept.
void record_routine(Transaction& tx, const std::string& text, const Concern& concern = {});

// Drops the events beyond those two numbers.
void thin_events(Transaction& tx);

struct Alarm {
  std::string kind;  // such as "contradiction"
  std::string subject;
  std::string cause;
  Seconds time{};  // set when it is raised
  i64 id = 0;      // likewise; ids ascend
};

// Records a warning, and keeps the alarm until it is cleared. An alarm that already stands is not
// raised again.
void raise_alarm(Transaction& tx, const Alarm& alarm, const Concern& concern = {});

// The oldest `limit` of the standing alarms whose ids are above `after`.
[[nodiscard]] std::vector<Alarm> standing_alarms(Connection& db, i64 limit, i64 after = 0);
[[nodiscard]] i64 last_alarm_id(Connection& db);
[[nodiscard]] i64 alarm_count(Connection& db);

// Clears the oldest `most`, and returns how many there were.
i64 clear_alarms(Transaction& tx, i64 most);

}  // namespace bydiv
