#include "coordinator/web/routes.h"

#include <google/protobuf/util/json_util.h>
#include <grpcpp/channel.h>

#include <mutex>

#include "common/base/errors.h"
#include "common/math/numbers.h"
#include "coordinator/web/metrics.h"
#include "coordinator/web/page_files.h"
#include "proto/bydiv/v1/results.grpc.pb.h"

namespace bydiv {

// Keeps each answer for ten times as long as it took, so that however many people watch, and
// however large the database, one view takes at most a tenth of a core.
class AnswerCache {
 public:
  template <class Compute>
  std::string get(const PageRoutes::Parameters& key, const Compute& compute) {
    const std::lock_guard lock(mutex_);
    const auto start = std::chrono::steady_clock::now();
    std::erase_if(answers_, [&](const auto& entry) { return entry.second.expires <= start; });
    if (const auto kept = answers_.find(key); kept != answers_.end()) return kept->second.text;
    std::string text = compute();
    const auto end = std::chrono::steady_clock::now();
    answers_[key] = {text, end + 10 * (end - start)};
    return text;
  }

 private:
  struct Answer {
    std::string text;
    std::chrono::steady_clock::time_point expires;
  };

  std::mutex mutex_;
  std::map<PageRoutes::Parameters, Answer> answers_;
};

namespace {

using ResultStub = v1::ResultService::Stub;

std::string as_json(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.always_print_primitive_fields = true;
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(message, &json, options);
  if (!status.ok()) throw std::runtime_error(status.ToString());
  return json;
}

std::optional<u64> number_parameter(const PageRoutes::Parameters& parameters,
                                    const std::string& key, std::string_view what,
                                    u64 max = kMaxU64) {
  const auto found = parameters.find(key);
  if (found == parameters.end()) return std::nullopt;
  std::string_view text = found->second;
  if (text.starts_with('M') || text.starts_with('m')) text.remove_prefix(1);
  return static_cast<u64>(parse_number(text, what, max));
}

HttpReply page_file(std::string_view name) {
  const char* type = name.ends_with(".html")  ? "text/html; charset=utf-8"
                     : name.ends_with(".css") ? "text/css; charset=utf-8"
                     : name.ends_with(".js")  ? "text/javascript; charset=utf-8"
                                              : "image/svg+xml";
  for (const PageFile& file : page_files()) {
    if (file.name == name) return {200, std::string(file.content), type};
  }
  return {404, "there is no such page\n"};
}

}  // namespace

struct PageRoutes::Api {
  template <class Request, class Response>
  Response call(grpc::Status (ResultStub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request) {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(1));
    Response response;
    const grpc::Status status = (*stub.*method)(&context, request, &response);
    if (status.error_code() == grpc::INVALID_ARGUMENT) throw InputError(status.error_message());
    if (!status.ok()) throw std::runtime_error(status.error_message());
    return response;
  }

  v1::GetOverviewResponse overview() { return call(&ResultStub::GetOverview, {}); }

  std::string throughput(const Parameters& parameters) {
    v1::GetThroughputRequest request;
    request.set_seconds(static_cast<u32>(
        number_parameter(parameters, "seconds", "period", ~u32{0}).value_or(3600)));
    return as_json(call(&ResultStub::GetThroughput, request));
  }

  std::string map(const Parameters& parameters) {
    v1::GetDepthMapRequest request;
    if (const auto first = number_parameter(parameters, "first", "exponent"))
      request.set_first(*first);
    if (const auto last = number_parameter(parameters, "last", "exponent")) request.set_last(*last);
    return as_json(call(&ResultStub::GetDepthMap, request));
  }

  std::string exponent(const Parameters& parameters) {
    v1::GetExponentRequest request;
    request.set_exponent(number_parameter(parameters, "p", "exponent").value_or(0));
    return as_json(call(&ResultStub::GetExponent, request));
  }

  std::optional<std::string> json(const std::string& path, const Parameters& parameters) {
    if (path == "/api/overview") return overviews.get({}, [&] { return as_json(overview()); });
    if (path == "/api/map") return maps.get(parameters, [&] { return map(parameters); });
    if (path == "/api/throughput") {
      return charts.get(parameters, [&] { return throughput(parameters); });
    }
    if (path == "/api/exponent") return exponent(parameters);
    return std::nullopt;
  }

  std::unique_ptr<ResultStub> stub;
  AnswerCache overviews;
  AnswerCache maps;
  AnswerCache charts;
};

PageRoutes::PageRoutes(const std::shared_ptr<grpc::Channel>& channel)
    : api_(std::make_unique<Api>()) {
  api_->stub = v1::ResultService::NewStub(channel);
}

PageRoutes::~PageRoutes() = default;

HttpReply PageRoutes::get(const std::string& path, const Parameters& parameters) {
  try {
    if (path == "/metrics") {
      return {200, prometheus_text(api_->overview()), "text/plain; version=0.0.4; charset=utf-8"};
    }
    if (auto json = api_->json(path, parameters)) {
      return {200, std::move(*json), "application/json; charset=utf-8"};
    }
    return page_file(path.size() <= 1 ? "index.html" : std::string_view(path).substr(1));
  } catch (const InputError& error) {
    return {400, error.what() + std::string("\n")};
  } catch (const std::exception& error) {
    return {503, error.what() + std::string("\n")};
  }
}

}  // namespace bydiv
