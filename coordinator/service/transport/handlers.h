// Joins the methods of a generated AsyncService to plain functions. A function fails its call by
// throwing. A method that is given none would never answer.
#pragma once

#include <grpcpp/impl/service_type.h>
#include <grpcpp/support/async_stream.h>
#include <grpcpp/support/async_unary_call.h>

#include <functional>
#include <memory>
#include <vector>

#include "common/base/errors.h"
#include "coordinator/service/transport/call.h"

namespace bydiv {

// The services of a server, and how to make a call to each of their methods.
struct ServiceTable {
  std::vector<std::unique_ptr<grpc::Service>> services;
  std::vector<Call::Factory> methods;
};

namespace calls {

// The type of a generated AsyncService::RequestNAME.
template <class Base, class Request, class Writer>
using Method = void (Base::*)(grpc::ServerContext*, Request*, Writer*, grpc::CompletionQueue*,
                              grpc::ServerCompletionQueue*, void*);
template <class Base, class Reader>
using UploadMethod = void (Base::*)(grpc::ServerContext*, Reader*, grpc::CompletionQueue*,
                                    grpc::ServerCompletionQueue*, void*);

template <class Base, class Request, class Response, class Handler, bool kWaits>
class Unary final : public Call {
 public:
  using Writer = grpc::ServerAsyncResponseWriter<Response>;

  Unary(Lane& lane, Base& service, Method<Base, Request, Writer> method, const Handler& handler)
      : Call(lane), service_(service), method_(method), handler_(handler) {}

 private:
  void await(grpc::ServerCompletionQueue& queue, void* tag) override {
    (service_.*method_)(&context_, &request_, &writer_, &queue, &queue, tag);
  }

  void begin() override {
    if constexpr (kWaits) {
      long_poll(request_.wait_seconds(), [this] { return handler_(request_, response_); });
    } else {
      work([this] {
        handler_(request_, response_);
        finish(grpc::Status::OK);
      });
    }
  }

  void finish(const grpc::Status& status) override { writer_.Finish(response_, status, then()); }

  Base& service_;
  Method<Base, Request, Writer> method_;
  Handler handler_;
  Request request_;
  Response response_;
  Writer writer_{&context_};
};

template <class Base, class Request, class Response, class Receiver>
class Upload final : public Call {
 public:
  using Reader = grpc::ServerAsyncReader<Response, Request>;

  Upload(Lane& lane, Base& service, UploadMethod<Base, Reader> method, Receiver receiver)
      : Call(lane), service_(service), method_(method), receiver_(std::move(receiver)) {}

 private:
  void await(grpc::ServerCompletionQueue& queue, void* tag) override {
    (service_.*method_)(&context_, &reader_, &queue, &queue, tag);
  }

  void begin() override { read_part(); }

  void read_part() {
    reader_.Read(&part_, then([this](bool has_part) {
      if (!has_part) return complete();
      work([this] {
        receiver_.add(part_);
        read_part();
      });
    }));
  }

  // Read() ends in the same way for a broken stream as for a whole one. Sending the metadata tells
  // them apart, since it fails on a broken one.
  void complete() {
    reader_.SendInitialMetadata(then([this](bool sent) {
      work([this, sent] {
        if (!sent) throw InputError("the request was not sent to its end");
        receiver_.complete(response_);
        finish(grpc::Status::OK);
      });
    }));
  }

  void finish(const grpc::Status& status) override { reader_.Finish(response_, status, then()); }

  Base& service_;
  UploadMethod<Base, Reader> method_;
  Receiver receiver_;
  Request part_;
  Response response_;
  Reader reader_{&context_};
};

template <class Base, class Request, class Response, class Sender>
class Download final : public Call {
 public:
  using Writer = grpc::ServerAsyncWriter<Response>;

  Download(Lane& lane, Base& service, Method<Base, Request, Writer> method, Sender sender)
      : Call(lane), service_(service), method_(method), sender_(std::move(sender)) {}

 private:
  void await(grpc::ServerCompletionQueue& queue, void* tag) override {
    (service_.*method_)(&context_, &request_, &writer_, &queue, &queue, tag);
  }

  void begin() override { write_part(); }

  void write_part() {
    work([this] {
      if (!sender_.next(request_, part_)) return finish(grpc::Status::OK);
      writer_.Write(part_, then([this](bool sent) {
                      sent ? write_part() : finish(grpc::Status::CANCELLED);
                    }));
    });
  }

  void finish(const grpc::Status& status) override { writer_.Finish(status, then()); }

  Base& service_;
  Method<Base, Request, Writer> method_;
  Sender sender_;
  Request request_;
  Response part_;
  Writer writer_{&context_};
};

}  // namespace calls

// Adds one service to the table. Its handlers run in the lane's threads, several at once.
template <class Service>
class Handlers {
 public:
  Handlers(ServiceTable& table, Lane& lane)
      : table_(table),
        lane_(lane),
        service_(static_cast<Service&>(*table.services.emplace_back(std::make_unique<Service>()))) {
  }

  // handler(request, response) fills the response.
  template <class Base, class Request, class Response, class Handler>
  void unary(calls::Method<Base, Request, grpc::ServerAsyncResponseWriter<Response>> method,
             Handler handler) {
    add<calls::Unary<Base, Request, Response, Handler, false>>(method, std::move(handler));
  }

  // As unary(), but the handler returns whether its response is worth sending. If not, it is called
  // again after each change, until the request's wait_seconds have passed.
  template <class Base, class Request, class Response, class Handler>
  void waiting(calls::Method<Base, Request, grpc::ServerAsyncResponseWriter<Response>> method,
               Handler handler) {
    add<calls::Unary<Base, Request, Response, Handler, true>>(method, std::move(handler));
  }

  // A stream of requests. Each call gets a copy of the receiver, whose add(request) takes each
  // message, and whose complete(response) answers once all have come.
  template <class Base, class Request, class Response, class Receiver>
  void upload(calls::UploadMethod<Base, grpc::ServerAsyncReader<Response, Request>> method,
              Receiver receiver) {
    add<calls::Upload<Base, Request, Response, Receiver>>(method, std::move(receiver));
  }

  // A stream of responses. Each call gets a copy of the sender, whose next(request, response) fills
  // one message, or returns false at the end.
  template <class Base, class Request, class Response, class Sender>
  void download(calls::Method<Base, Request, grpc::ServerAsyncWriter<Response>> method,
                Sender sender) {
    add<calls::Download<Base, Request, Response, Sender>>(method, std::move(sender));
  }

 private:
  template <class Kind, class Method, class Handler>
  void add(Method method, Handler handler) {
    table_.methods.emplace_back([&lane = lane_, &service = service_, method, handler] {
      return std::shared_ptr<Call>(static_cast<Call*>(new Kind(lane, service, method, handler)));
    });
  }

  ServiceTable& table_;
  Lane& lane_;
  Service& service_;
};

}  // namespace bydiv
