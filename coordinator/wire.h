// The scheduler's types on the wire, as proto/convert.h has those of common/.
#pragma once

#include "coordinator/status.h"

namespace bydiv {
namespace v1 {
class Device;
class Event;
class Job;
class JobSpec;
class SetAsideUnit;
}  // namespace v1

void to_proto(const JobStatus& status, v1::Job* out);
void to_proto(const DeviceStatus& device, v1::Device* out);
void to_proto(const SetAsideUnit& unit, v1::SetAsideUnit* out);
void to_proto(const Event& event, v1::Event* out);

// `list` is the span of the job's list, if it has one. Throws InputError.
[[nodiscard]] JobSpec from_proto(const v1::JobSpec& message, Interval<u64> list);

}  // namespace bydiv
