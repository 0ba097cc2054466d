// The operator service of proto/bydiv/v1/operator.proto, which explains each field.
#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

#include "client/connection.h"
#include "common/exponent_set.h"
#include "common/job_spec.h"
#include "proto/bydiv/v1/operator.pb.h"

namespace bydiv {

// A job as a client sends it.
struct Work {
  JobSpec spec;
  ExponentSet list = {};  // empty unless spec.has_list()
};

// Each call is one attempt. It throws InputError if the coordinator finds fault with what was
// asked, and otherwise CallError.
class OperatorClient {
 public:
  explicit OperatorClient(RpcConnection connection, std::stop_token stop = {})
      : connection_(std::move(connection)), stop_(std::move(stop)) {}

  [[nodiscard]] const std::stop_token& stop_token() const { return stop_; }

  [[nodiscard]] v1::SubmitResponse submit(const Work& work, int priority = 0) const {
    return send_job(work, priority, false);
  }
  [[nodiscard]] v1::SubmitResponse dry_run(const Work& work) const {
    return send_job(work, 0, true);
  }
  // Which jobs status() lists. It always gathers the devices of every page. kQueued gives the queue
  // and its first jobs, and kAll every job too. With kNone, its time does not grow with the number
  // of jobs.
  enum class Jobs { kAll, kQueued, kNone };
  [[nodiscard]] v1::GetStatusResponse status(Jobs jobs = Jobs::kAll) const;
  [[nodiscard]] v1::WatchJobResponse watch(const v1::WatchJobRequest& request) const;
  [[nodiscard]] v1::ListJobFactorsResponse job_factors(u64 job, const std::string& page) const;
  [[nodiscard]] v1::Job cancel(u64 job) const;
  [[nodiscard]] v1::SteerJobsResponse steer(const v1::SteerJobsRequest& request) const;
  [[nodiscard]] v1::DrainResponse drain(const std::string& worker) const;
  [[nodiscard]] u64 clear_alarms(u64 most) const;
  [[nodiscard]] v1::ListEventsResponse events(const v1::ListEventsRequest& request) const;
  [[nodiscard]] v1::GetFleetReportResponse report(const v1::GetFleetReportRequest& request) const;
  [[nodiscard]] v1::MergeUnitsResponse merge_units(const v1::MergeUnitsRequest& request) const;
  // These two return how many units or devices they changed.
  [[nodiscard]] u32 retry(u64 job) const;
  [[nodiscard]] u32 lift_quarantine(const std::string& device) const;
  void backup(const std::function<void(std::string_view bytes)>& write) const;

  // A coordinator of release 0.1 ignores the fields that it does not know, and would do other work
  // or answer another question. These throw InputError if it is one; the second checks only if the
  // block or the method needs more than that release knows.
  void require_newer_than_0_1(std::string_view feature) const;
  void require_knowledge_of(const Block& block, std::optional<Method> method = {}) const;

  // A plain call to any service. The caller includes that service's header.
  template <class Stub, class Request, class Response, class Status>
  Response unary(Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                 const Request& request) const {
    constexpr double kSeconds = 60;
    Stub stub(connection_.channel());
    Response response;
    call(kSeconds, [&](grpc::ClientContext* context) -> Status {
      return (stub.*method)(context, request, &response);
    });
    return response;
  }

 private:
  [[nodiscard]] v1::SubmitResponse send_job(const Work& work, int priority, bool dry_run) const;
  void call(double timeout_seconds, const RpcConnection::Call& body) const;

  RpcConnection connection_;
  std::stop_token stop_;
};

}  // namespace bydiv
