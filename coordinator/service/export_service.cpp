#include "common/limits.h"
#include "coordinator/ledger/written_results.h"
#include "coordinator/queries/proofs.h"
#include "coordinator/queries/searched.h"
#include "coordinator/scheduler.h"
#include "coordinator/service/services.h"
#include "coordinator/service/transport/handlers.h"
#include "proto/bydiv/v1/export.grpc.pb.h"
#include "proto/convert.h"

namespace bydiv {
namespace {

void record_written_results(Scheduler& scheduler, const v1::RecordWrittenRequest& request) {
  constexpr size_t kMaxDestinationBytes = 4096;
  if (std::cmp_greater(request.results_size(), kMaxItemsPerMessage) ||
      request.destination().size() > kMaxDestinationBytes) {
    throw InputError("too many results in one message, or too long a destination");
  }
  std::vector<Block> blocks;
  for (const v1::Block& block : request.results()) blocks.push_back(from_proto(block));
  scheduler.change([&](Transaction& tx) {
    for (const Block& block : blocks) record_written(tx.db, tx.now, block, request.destination());
  });
}

}  // namespace

void add_export_service(ServiceTable& table, Lane& lane, Scheduler& scheduler) {
  using Service = v1::ExportService::AsyncService;
  Handlers<Service> service(table, lane);
  service.unary(&Service::RequestListSearched, [&](const auto& request, auto& response) {
    scheduler.store().read([&](Connection& db) { list_searched(db, request, response); });
  });
  service.unary(&Service::RequestListProofs, [&](const auto& request, auto& response) {
    scheduler.store().read([&](Connection& db) { list_proofs(db, request, response); });
  });
  service.unary(&Service::RequestRecordWritten, [&](const auto& request, auto& /*response*/) {
    record_written_results(scheduler, request);
  });
}

}  // namespace bydiv
