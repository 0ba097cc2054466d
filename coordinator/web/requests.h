// Turns the parameters of the page's routes into requests to the coordinator. Each function throws
// InputError for a parameter that makes no sense.
#pragma once

#include "coordinator/web/http_server.h"
#include "proto/bydiv/v1/results.pb.h"

namespace bydiv {

[[nodiscard]] v1::GetThroughputRequest throughput_request(const HttpRequest::Parameters& given);
[[nodiscard]] v1::GetDepthMapRequest map_request(const HttpRequest::Parameters& given);
[[nodiscard]] v1::ListLevelsRequest levels_request(const HttpRequest::Parameters& given);

// What was typed into the look-up.
struct LookUp {
  v1::GetExponentRequest request;
  // Set instead of `request` for a Fermat number such as F12, whose factors lie at many exponents.
  std::string fermat_number;
};
[[nodiscard]] LookUp look_up_request(const HttpRequest::Parameters& given);

}  // namespace bydiv
