// The output of `status`: whole tables in any format, or a summary that fits one screen.
#pragma once

#include <string>

#include "cli/output/output.h"
#include "formats/text/text.h"
#include "proto/bydiv/v1/operator.pb.h"

namespace bydiv {

using FleetStatus = v1::GetStatusResponse;

// The state of a job or a device as users see it, such as "active" for STATE_ACTIVE.
template <class Message>
[[nodiscard]] std::string state_name(const Message& message) {
  const std::string& name = Message::State_Name(message.state());
  return name.empty() ? "unknown" : lower_case(name.substr(name.find('_') + 1));
}

// The same, but "paused" for a paused job.
[[nodiscard]] std::string job_state_name(const v1::Job& job);

// From 0 to 1.
[[nodiscard]] double job_progress(const v1::Job& job);

void print_job_table(const FleetStatus& status, Output& output);
void print_worker_table(const FleetStatus& status, Output& output);
void print_alarm_table(const FleetStatus& status, Output& output);
void print_event_table(const FleetStatus& status, Output& output);
void print_queue_table(const FleetStatus& status, Output& output);

// As text: what is wrong, then the queue, then the devices by worker. The status must have been
// asked for with its queue.
void print_status_summary(const FleetStatus& status);

// A table of alarms in two steps, for a command that prints them as they come.
void begin_alarm_table(Output& output, std::string when_empty = "No alarms.");
void print_alarm_rows(const google::protobuf::RepeatedPtrField<v1::Alarm>& alarms, Output& output);

}  // namespace bydiv
