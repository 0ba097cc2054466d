#pragma once

#include "cli/operator_client.h"
#include "proto/bydiv/v1/operator.grpc.pb.h"

namespace bydiv {

// Devices, alarms and events, in a time that does not grow with the jobs of the past.
[[nodiscard]] inline v1::GetStatusResponse status_without_jobs(const OperatorClient& client) {
  v1::GetStatusRequest request;
  request.set_without_jobs(true);
  v1::GetStatusResponse all;
  do {
    const auto page = client.unary(&v1::OperatorService::Stub::GetStatus, request);
    all.MergeFrom(page);
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return all;
}

}  // namespace bydiv
