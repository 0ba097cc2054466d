// Calls to the result service of proto/bydiv/v1/results.proto.
#pragma once

#include "client/operator_client.h"
#include "proto/bydiv/v1/results.grpc.pb.h"
#include "proto/convert.h"

namespace bydiv {

using ResultStub = v1::ResultService::Stub;

template <class Stub, class Request, class Response>
using PagedCall = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&, Response*);

template <class Stub, class Request, class Response, class Visit>
void for_each_page(const OperatorClient& client, PagedCall<Stub, Request, Response> method,
                   Request request, const Visit& visit) {
  do {
    const Response page = client.unary(method, request);
    visit(page);
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
}

// The same for a request about `exponents`. A long list is asked for in parts.
template <class Stub, class Request, class Response, class Visit>
void for_each_page_of(const Exponents& exponents, const OperatorClient& client,
                      PagedCall<Stub, Request, Response> method, Request request,
                      const Visit& visit) {
  constexpr size_t kPart = 20'000;
  const std::vector<u64>& list = exponents.listed;
  size_t done = 0;
  do {
    const size_t end = std::min(done + kPart, list.size());
    to_proto(list.empty() ? exponents : Exponents::list({list.begin() + done, list.begin() + end}),
             request.mutable_exponents());
    for_each_page(client, method, request, visit);
    done = end;
  } while (done < list.size());
}

}  // namespace bydiv
