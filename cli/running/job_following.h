// A job from the user's side, the same for `search` and for `submit`: its plan, its progress, and
// its answer.
#pragma once

#include <string>

#include "cli/output/output.h"
#include "cli/output/progress.h"
#include "client/operator_client.h"
#include "formats/text/text.h"

namespace bydiv {

// The state of a job or a device as users see it, such as "active" for STATE_ACTIVE.
template <class Message>
[[nodiscard]] std::string state_name(const Message& message) {
  const std::string& name = Message::State_Name(message.state());
  return name.empty() ? "unknown" : lower_case(name.substr(name.find('_') + 1));
}

// From 0 to 1.
[[nodiscard]] double job_progress(const v1::Job& job);

[[nodiscard]] Progress progress_of(const v1::Job& job);

// `speed` is the cost per second of the devices that would do the job; 0 if there are none.
void log_plan(const v1::Job& job, double speed);
void print_plan(const v1::Job& job, double speed, Format format);

// Shows progress and new factors until the job is done, through any outage of the coordinator.
// Throws if the job is cancelled or stalls, and CallError if the client is stopped.
v1::Job follow_job(const OperatorClient& client, const v1::SubmitResponse& submitted);

// Every factor of a job, ascending. For a job that is not done it says so, and never "No factor".
void print_answer(const OperatorClient& client, const v1::Job& job, Format format);

}  // namespace bydiv
