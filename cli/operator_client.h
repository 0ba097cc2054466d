// The operator service of proto/bydiv/v1/operator.proto, which explains each field.
#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

#include "cli/work_options.h"
#include "proto/bydiv/v1/operator.pb.h"
#include "worker/connection.h"

namespace bydiv {

// A list of exponents is left out: it travels beside the spec.
void describe_work(const Work& work, v1::JobSpec* spec);

// Each call is one attempt. It throws InputError if the coordinator finds fault with what was
// asked, and otherwise CallError.
class OperatorClient {
 public:
  explicit OperatorClient(Connection connection, std::stop_token stop = {})
      : connection_(std::move(connection)), stop_(std::move(stop)) {}

  [[nodiscard]] const std::stop_token& stop_token() const { return stop_; }

  [[nodiscard]] v1::SubmitResponse submit(const Work& work, int priority = 0) const;
  [[nodiscard]] v1::SubmitResponse dry_run(const Work& work) const;
  // With the jobs and devices of every page. Without jobs, its time does not grow with their
  // number.
  enum class Jobs { kAll, kNone };
  [[nodiscard]] v1::GetStatusResponse status(Jobs jobs = Jobs::kAll) const;
  [[nodiscard]] v1::WatchJobResponse watch(const v1::WatchJobRequest& request) const;
  [[nodiscard]] v1::ListJobFactorsResponse job_factors(u64 job, const std::string& page) const;
  [[nodiscard]] v1::Job cancel(u64 job) const;
  // These two return how many units or devices they changed.
  [[nodiscard]] u32 retry(u64 job) const;
  [[nodiscard]] u32 lift_quarantine(const std::string& device) const;
  void backup(const std::function<void(std::string_view bytes)>& write) const;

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
  [[nodiscard]] v1::SubmitResponse send_job(const Work& work, v1::SubmitRequest first) const;
  void call(double timeout_seconds, const Connection::Call& body) const;

  Connection connection_;
  std::stop_token stop_;
};

}  // namespace bydiv
