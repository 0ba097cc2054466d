#include "proto/convert_work.h"

#include "common/base/errors.h"
#include "proto/bydiv/v1/operator.pb.h"
#include "proto/bydiv/v1/worker.pb.h"
#include "proto/convert.h"

namespace bydiv {

static_assert(v1::JobSpec::CAMPAIGN_TO_END_OF_RANGE == int(Campaign::kToEndOfRange));
static_assert(v1::JobSpec::CAMPAIGN_TO_GIMPS_DEPTH == int(Campaign::kToGimpsDepth));

AfterFactor after_factor_of(const v1::JobSpec& message) {
  if (message.stop_at_first()) return AfterFactor::kStop;
  return message.finish_level() ? AfterFactor::kFinishLevel : AfterFactor::kContinue;
}

void to_proto(const JobSpec& spec, v1::JobSpec* out) {
  to_proto(spec.block, out->mutable_block());
  out->set_method(to_proto(spec.method));
  out->set_stop_at_first(spec.after_factor == AfterFactor::kStop);
  out->set_finish_level(spec.after_factor == AfterFactor::kFinishLevel);
  out->set_campaign(static_cast<v1::JobSpec::Campaign>(spec.campaign));
  out->set_skip_factored(spec.skip_factored);
  if (spec.witness_bits) out->set_witness_bits(*spec.witness_bits);
}

JobSpec from_proto(const v1::JobSpec& message, Interval<u64> list) {
  v1::Block block = message.block();
  v1::Exponents& exponents = *block.mutable_exponents();
  if (exponents.selection() == v1::Exponents::SELECTION_EXCEPT_LISTED ||
      exponents.gaps_size() > 0) {
    throw InputError("a job takes a range of exponents, or a list that is sent beside it");
  }
  if (exponents.selection() == v1::Exponents::SELECTION_ONLY_LISTED) {
    if (list.first == 0) throw InputError("the list of exponents is empty");
    exponents.set_first(list.first);
    exponents.set_last(list.last);
  } else if (list.first != 0) {
    throw InputError("a list of exponents came without a selection");
  }
  JobSpec spec{.block = from_proto(block),
               .method = from_proto(message.method()),
               .after_factor = after_factor_of(message),
               .skip_factored = message.skip_factored(),
               .campaign = static_cast<Campaign>(message.campaign())};
  if (!v1::JobSpec::Campaign_IsValid(message.campaign())) throw InputError("unknown campaign");
  if (message.has_witness_bits()) spec.witness_bits = checked_witness_bits(message.witness_bits());
  if (spec.block.classes) throw InputError("a job takes no classes");
  check_searchable(spec.block, spec.method);
  return spec;
}

static_assert(v1::ReportRequest::ENDING_RELEASED == int(Report::Ending::kReleased));
static_assert(v1::ReportRequest::ENDING_FAILED == int(Report::Ending::kFailed));
static_assert(v1::ReportRequest::ENDING_MISCOMPUTED == int(Report::Ending::kMiscomputed));

Report from_proto(const v1::ReportRequest& request) {
  if (!v1::ReportRequest::Ending_IsValid(request.ending())) throw InputError("unknown ending");
  return {.session = static_cast<i64>(request.session()),
          .lease = static_cast<i64>(request.lease()),
          .searched =
              request.has_searched() ? std::optional(from_proto(request.searched())) : std::nullopt,
          .findings = {from_proto(request.factors()), from_proto(request.witnesses())},
          .busy = Seconds(request.busy_seconds()),
          .slices = request.slices(),
          .held = {request.held().begin(), request.held().end()},
          .ending = static_cast<Report::Ending>(request.ending()),
          .error = request.error()};
}

void to_proto(const Offer& offer, v1::Lease* out) {
  out->set_id(offer.lease);
  out->set_job(offer.job);
  to_proto(offer.task, out->mutable_task());
  out->set_cut(to_proto(offer.cut));
  if (offer.other_arithmetic) out->set_arithmetic(v1::Lease::ARITHMETIC_OTHER);
  out->set_report_factors_at_once(offer.report_factors_at_once);
}

Offer from_proto(const v1::Lease& message) {
  return {static_cast<i64>(message.id()),
          static_cast<i64>(message.job()),
          from_proto(message.task()),
          from_proto(message.cut()),
          message.arithmetic() == v1::Lease::ARITHMETIC_OTHER,
          message.report_factors_at_once()};
}

void to_proto(const Report& report, v1::ReportRequest* out) {
  out->set_session(report.session);
  out->set_lease(report.lease);
  if (report.searched) to_proto(*report.searched, out->mutable_searched());
  to_proto(report.findings.factors, out->mutable_factors());
  to_proto(report.findings.witnesses, out->mutable_witnesses());
  out->set_busy_seconds(report.busy.count());
  out->set_slices(report.slices);
  out->mutable_held()->Add(report.held.begin(), report.held.end());
  out->set_ending(static_cast<v1::ReportRequest::Ending>(report.ending));
  out->set_error(report.error);
}

}  // namespace bydiv
