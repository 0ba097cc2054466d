// Conversions for jobs, leases and reports, as in convert.h.
#pragma once

#include "common/job_spec.h"
#include "common/report.h"

namespace bydiv {

namespace v1 {
class JobSpec;
class Lease;
class ReportRequest;
}  // namespace v1

void to_proto(const JobSpec& spec, v1::JobSpec* out);
void to_proto(const Offer& offer, v1::Lease* out);
void to_proto(const Report& report, v1::ReportRequest* out);

// `list` is the span of the job's list, if it has one. Throws InputError.
[[nodiscard]] JobSpec from_proto(const v1::JobSpec& message, Interval<u64> list);
[[nodiscard]] AfterFactor after_factor_of(const v1::JobSpec& message);

[[nodiscard]] Offer from_proto(const v1::Lease& message);
[[nodiscard]] Report from_proto(const v1::ReportRequest& request);

}  // namespace bydiv
