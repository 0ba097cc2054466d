#include "coordinator/queries/assignments.h"
#include "coordinator/queries/coverage.h"
#include "coordinator/queries/depth_map.h"
#include "coordinator/queries/factor_list.h"
#include "coordinator/queries/import.h"
#include "coordinator/queries/overview.h"
#include "coordinator/scheduler.h"
#include "coordinator/service/call_status.h"
#include "coordinator/service/services.h"
#include "proto/bydiv/v1/results.grpc.pb.h"

namespace bydiv {
namespace {

class ResultHandlers final : public v1::ResultService::Service {
 public:
  explicit ResultHandlers(Scheduler& scheduler) : scheduler_(scheduler) {}

  grpc::Status ListFactors(grpc::ServerContext* /*context*/, const v1::ListFactorsRequest* request,
                           v1::ListFactorsResponse* response) override {
    return read([&](Connection& db) { list_factors(db, *request, *response); });
  }

  grpc::Status ListCoverage(grpc::ServerContext* /*context*/,
                            const v1::ListCoverageRequest* request,
                            v1::ListCoverageResponse* response) override {
    return read([&](Connection& db) { list_coverage(db, *request, *response); });
  }

  grpc::Status Import(grpc::ServerContext* /*context*/, const v1::ImportRequest* request,
                      v1::ImportResponse* response) override {
    return answer(
        [&] { import_results(scheduler_.store(), scheduler_.now(), *request, *response); });
  }

  grpc::Status SubmitAssignments(grpc::ServerContext* /*context*/,
                                 const v1::SubmitAssignmentsRequest* request,
                                 v1::SubmitAssignmentsResponse* response) override {
    return answer([&] { enter_assignments(scheduler_, *request, *response); });
  }

  grpc::Status ListAssignments(grpc::ServerContext* /*context*/,
                               const v1::ListAssignmentsRequest* request,
                               v1::ListAssignmentsResponse* response) override {
    return read([&](Connection& db) { list_assignments(db, *request, *response); });
  }

  grpc::Status GetOverview(grpc::ServerContext* /*context*/,
                           const v1::GetOverviewRequest* /*request*/,
                           v1::GetOverviewResponse* response) override {
    response->set_storage_error(scheduler_.store().storage_error());
    return read([&](Connection& db) { make_overview(db, scheduler_.now(), *response); });
  }

  grpc::Status GetThroughput(grpc::ServerContext* /*context*/,
                             const v1::GetThroughputRequest* request,
                             v1::GetThroughputResponse* response) override {
    return read([&](Connection& db) {
      chart_throughput(db, scheduler_.now(), request->seconds(), *response);
    });
  }

  grpc::Status GetDepthMap(grpc::ServerContext* /*context*/, const v1::GetDepthMapRequest* request,
                           v1::GetDepthMapResponse* response) override {
    return read([&](Connection& db) { map_depth(db, *request, *response); });
  }

  grpc::Status GetExponent(grpc::ServerContext* /*context*/, const v1::GetExponentRequest* request,
                           v1::GetExponentResponse* response) override {
    return read([&](Connection& db) {
      look_up_exponent(db, scheduler_.now(), request->exponent(), *response);
    });
  }

 private:
  grpc::Status read(const std::function<void(Connection&)>& query) {
    return answer([&] { scheduler_.store().read(query); });
  }

  Scheduler& scheduler_;
};

}  // namespace

std::unique_ptr<grpc::Service> make_result_service(Scheduler& scheduler) {
  return std::make_unique<ResultHandlers>(scheduler);
}

}  // namespace bydiv
