// A job from the user's side, the same for `search` and for `submit`: its plan, its progress, and
// its answer.
#pragma once

#include <string>

#include "cli/output/fleet_status.h"
#include "cli/output/output.h"
#include "cli/output/progress.h"
#include "client/operator_client.h"

namespace bydiv {

[[nodiscard]] Progress progress_of(const v1::Job& job);

// `speed` is the cost per second of the devices that would do the job; 0 if there are none.
void log_plan(const v1::Job& job, double speed);
// A campaign's plan starts with a table of its levels.
void print_plan(const v1::SubmitResponse& plan, double speed, Format format);

// Throws unless `now` is the job that `before` was. A coordinator that runs on a restored backup
// gives the numbers of the lost jobs to new ones.
void require_same_job(const v1::Job& before, const v1::Job& now);

// Shows progress and new factors until the job is done, through any outage of the coordinator.
// Throws if the job is cancelled or stalls, and CallError if the client is stopped.
v1::Job follow_job(const OperatorClient& client, const v1::SubmitResponse& submitted);

// Every factor of a job, ascending. For a job that is not done it says so, and never "No factor".
void print_answer(const OperatorClient& client, const v1::Job& job, Format format);

}  // namespace bydiv
