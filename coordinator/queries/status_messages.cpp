#include "coordinator/queries/status_messages.h"

#include "proto/bydiv/v1/operator.pb.h"
#include "proto/convert.h"
#include "proto/convert_work.h"

namespace bydiv {
namespace {

// The wire's enumerators have the values of ours.
static_assert(v1::Job::STATE_DONE == int(JobState::kDone));
static_assert(v1::Job::STATE_CANCELLED == int(JobState::kCancelled));
static_assert(v1::Job::STATE_STALLED == int(JobState::kStalled));
static_assert(v1::Device::STATE_IDLE == int(DeviceStatus::State::kIdle));
static_assert(v1::Device::STATE_WORKING == int(DeviceStatus::State::kWorking));
static_assert(v1::Device::STATE_QUARANTINED == int(DeviceStatus::State::kQuarantined));

void write_amount(const Amount& amount, v1::Amount* out) {
  out->set_cost(amount.cost);
  out->set_k(amount.k);
  out->set_ghz_days(amount.ghz_days);
}

}  // namespace

void to_proto(const JobStatus& status, v1::Job* out) {
  const Job& job = status.job;
  out->set_id(job.id);
  out->set_state(static_cast<v1::Job::State>(job.state));
  out->set_paused(job.paused);
  to_proto(job.spec, out->mutable_spec());
  out->set_description(job.description);
  out->set_priority(job.priority);
  out->set_exponent_count(job.exponent_count);
  const bool picks_lattice = !job.spec.method && job.usual_method == Method::kLadder &&
                             job.spec.uses_ledger() && lattice_saving(job.spec.block) < 1;
  out->set_method(to_proto(picks_lattice ? Method::kLattice : job.usual_method));
  write_amount(job.total, out->mutable_total());
  write_amount(status.left, out->mutable_left());
  write_amount(status.rate, out->mutable_rate());
  if (const auto left = status.time_left()) out->set_seconds_left(left->count());
  out->set_new_factor_count(job.factor_count);
  out->set_witness_count(job.witness_count);
  out->set_open_leases(static_cast<u32>(status.open_leases));
  out->set_set_aside_units(static_cast<u32>(status.set_aside_units));
  out->set_submitted_at(job.submitted_at.count());
  if (job.finished_at) out->set_finished_at(job.finished_at->count());
}

void to_proto(int bits, const PlannedLevel& level, v1::PlannedLevel* out) {
  out->set_bits(bits);
  out->set_exponents(level.exponents);
  write_amount(level.amount, out->mutable_amount());
  out->set_factors(level.factors);
}

void to_proto(const DeviceStatus& device, v1::Device* out) {
  out->set_device_id(device.device_id);
  out->set_device_name(device.device_name);
  out->set_worker_name(device.worker);
  out->set_program_version(device.program_version);
  out->set_state(static_cast<v1::Device::State>(device.state));
  out->set_draining(device.draining);
  out->set_last_seen(device.last_seen.count());
  write_amount(device.rate, out->mutable_rate());
  out->set_units(device.units);
  out->set_audits_passed(device.audits_passed);
  out->set_witnesses_seen(device.witnesses_seen);
  out->set_witnesses_expected(device.witnesses_expected);
  out->set_quarantine_reason(device.quarantine_reason);
}

void to_proto(const SetAsideUnit& unit, v1::SetAsideUnit* out) {
  out->set_job(unit.job);
  out->set_description(unit.description);
  out->set_failures(unit.failures);
  out->set_last_error(unit.last_error);
}

void to_proto(const Event& event, v1::Event* out) {
  out->set_time(event.time.count());
  out->set_text(event.text);
}

void to_proto(const Alarm& alarm, v1::Alarm* out) {
  out->set_time(alarm.time.count());
  out->set_kind(alarm.kind);
  out->set_subject(alarm.subject);
  out->set_cause(alarm.cause);
}

void to_proto(const QueueStatus& queue, v1::Queue* out) {
  out->set_active(queue.active);
  out->set_paused(queue.paused);
  out->set_stalled(queue.stalled);
  out->set_finished(queue.finished);
  write_amount(queue.left, out->mutable_left());
  out->set_speed(queue.speed);
  if (queue.time_left) out->set_seconds_left(queue.time_left->count());
}

}  // namespace bydiv
