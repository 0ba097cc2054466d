#include "coordinator/queries/assignments.h"
#include "coordinator/queries/campaigns.h"
#include "coordinator/queries/coverage.h"
#include "coordinator/queries/depth_map.h"
#include "coordinator/queries/factor_list.h"
#include "coordinator/queries/import.h"
#include "coordinator/queries/overview.h"
#include "coordinator/scheduler.h"
#include "coordinator/service/services.h"
#include "coordinator/service/transport/handlers.h"
#include "proto/bydiv/v1/results.grpc.pb.h"

namespace bydiv {

void add_result_service(ServiceTable& table, Lane& lane, Scheduler& scheduler) {
  using Service = v1::ResultService::AsyncService;
  Handlers<Service> service(table, lane);
  // Answers with query(db, request, response), on one snapshot of the database.
  const auto read = [&](auto method, auto query) {
    service.unary(method, [&scheduler, query](const auto& request, auto& response) {
      scheduler.store().read([&](Connection& db) { query(db, request, response); });
    });
  };

  read(&Service::RequestListFactors, list_factors);
  read(&Service::RequestListCoverage, [](Connection& db, const auto& request, auto& response) {
    list_coverage(db, request, response);
    if (!request.wide()) cut_to_128_bits(response);
  });
  read(&Service::RequestListSurvivors, list_survivors);
  read(&Service::RequestListLevels, list_levels);
  service.unary(&Service::RequestImport, [&](const auto& request, auto& response) {
    import_results(scheduler, request, response);
  });

  service.unary(&Service::RequestSubmitAssignments, [&](const auto& request, auto& response) {
    enter_assignments(scheduler, request, response);
  });
  read(&Service::RequestListAssignments, list_assignments);

  read(&Service::RequestGetOverview, [&](Connection& db, const auto& /*request*/, auto& response) {
    response.set_storage_error(scheduler.store().storage_error());
    make_overview(db, scheduler.now(), response);
  });
  read(&Service::RequestGetThroughput, [&](Connection& db, const auto& request, auto& response) {
    chart_throughput(db, scheduler.now(), request.seconds(), response);
  });
  read(&Service::RequestGetDepthMap, map_depth);
  read(&Service::RequestGetExponent, [&](Connection& db, const auto& request, auto& response) {
    look_up_exponent(db, scheduler.now(), request, response);
  });
}

}  // namespace bydiv
