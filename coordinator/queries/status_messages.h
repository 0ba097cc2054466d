// The scheduler's types on the wire, as proto/convert.h has those of common/.
#pragma once

#include "coordinator/jobs/estimates.h"
#include "coordinator/leasing/queue.h"
#include "coordinator/leasing/status.h"
#include "coordinator/store/history.h"

namespace bydiv {
namespace v1 {
class Alarm;
class Device;
class Event;
class Job;
class Queue;
class PlannedLevel;
class SetAsideUnit;
}  // namespace v1

void to_proto(const JobStatus& status, v1::Job* out);
void to_proto(int bits, const PlannedLevel& level, v1::PlannedLevel* out);
void to_proto(const DeviceStatus& device, v1::Device* out);
void to_proto(const SetAsideUnit& unit, v1::SetAsideUnit* out);
void to_proto(const Event& event, v1::Event* out);
void to_proto(const Alarm& alarm, v1::Alarm* out);
void to_proto(const QueueStatus& queue, v1::Queue* out);

}  // namespace bydiv
