#include "coordinator/web/routes.h"

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>
#include <grpcpp/channel.h>

#include <mutex>

#include "common/base/errors.h"
#include "common/base/time.h"
#include "coordinator/web/metrics.h"
#include "coordinator/web/page_files.h"
#include "coordinator/web/requests.h"
#include "proto/bydiv/v1/results.grpc.pb.h"

namespace bydiv {

// Keeps each answer for ten times as long as it took, so that however many people watch, and
// however large the database, one view takes at most a tenth of a core.
class AnswerCache {
 public:
  template <class Compute>
  std::string get(const std::string& key, const Compute& compute) {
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
  std::map<std::string, Answer> answers_;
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

std::string access_json(const CommandAccess& commands) {
  google::protobuf::Struct access;
  auto& fields = *access.mutable_fields();
  fields["host"].set_string_value(commands.host);
  fields["port"].set_number_value(commands.port);
  fields["credentials_folder"].set_string_value(commands.credentials_folder);
  fields["insecure"].set_bool_value(commands.insecure);
  return as_json(access);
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

  v1::GetExponentResponse look_up(const LookUp& wanted) {
    if (wanted.fermat_number.empty()) return call(&ResultStub::GetExponent, wanted.request);
    v1::GetExponentResponse answer;
    answer.set_name(wanted.fermat_number);
    answer.set_now(unix_time().count());
    v1::ListFactorsRequest request;
    request.set_form(v1::FORM_FERMAT);  // some hundreds are known, so one page holds them
    const v1::ListFactorsResponse all = call(&ResultStub::ListFactors, request);
    for (const v1::Factor& factor : all.factors()) {
      if (factor.number() == wanted.fermat_number) *answer.add_factors() = factor;
    }
    return answer;
  }

  std::optional<std::string> json(const std::string& path, const Parameters& given) {
    const auto cached = [&](AnswerCache& cache, auto method, const auto& request) {
      return cache.get(request.SerializeAsString(), [&] { return as_json(call(method, request)); });
    };
    if (path == "/api/overview") {
      return cached(overviews, &ResultStub::GetOverview, v1::GetOverviewRequest());
    }
    if (path == "/api/map") return cached(maps, &ResultStub::GetDepthMap, map_request(given));
    if (path == "/api/levels")
      return cached(levels, &ResultStub::ListLevels, levels_request(given));
    if (path == "/api/throughput") {
      return cached(charts, &ResultStub::GetThroughput, throughput_request(given));
    }
    if (path == "/api/exponent") return as_json(look_up(look_up_request(given)));
    if (path == "/api/access") return access;
    return std::nullopt;
  }

  std::unique_ptr<ResultStub> stub;
  std::string access;
  AnswerCache overviews;
  AnswerCache maps;
  AnswerCache levels;
  AnswerCache charts;
};

PageRoutes::PageRoutes(const std::shared_ptr<grpc::Channel>& channel, const CommandAccess& commands)
    : api_(std::make_unique<Api>()) {
  api_->stub = v1::ResultService::NewStub(channel);
  api_->access = access_json(commands);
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
