#include "coordinator/service/transport/call.h"

namespace bydiv {

void Call::serve_all(const Factory& make, grpc::ServerCompletionQueue& queue) {
  const std::shared_ptr<Call> owner = make();
  Call* const call = owner.get();
  void* const end_tag = call->then([call](bool /*ok*/) { call->ended_ = true; });
  call->context_.AsyncNotifyWhenDone(end_tag);
  call->await(queue, call->then([call, end_tag, make, &queue](bool arrived) {
    if (!arrived) {
      delete static_cast<Step*>(end_tag);  // gRPC never returns it for a call that did not come
      return;
    }
    serve_all(make, queue);
    call->begin();
  }));
}

void* Call::then(Step step) {
  return new Step([self = shared_from_this(), step = std::move(step)](bool ok) {
    if (step) step(ok);
  });
}

void Call::work(std::function<void()> task) {
  lane_.threads.post([this, self = shared_from_this(), task = std::move(task)] {
    if (ended_) return finish(grpc::Status::CANCELLED);
    try {
      task();
    } catch (const std::exception& error) {
      finish(lane_.status_of(error));
    }
  });
}

void Call::long_poll(double wait_seconds, std::function<bool()> look) {
  work([this, wait_seconds, look = std::move(look)] {
    look_or_park(LongPolls::end_of_wait(wait_seconds), look);
  });
}

void Call::look_or_park(LongPolls::Steady::time_point end, const std::function<bool()>& look) {
  const u64 seen = lane_.polls.signal().count();
  if (look() || LongPolls::Steady::now() >= end) return finish(grpc::Status::OK);
  lane_.polls.park(seen, end, [this, self = shared_from_this(), end, look] {
    work([this, end, look] {
      lane_.polls.signal().closed() ? finish(grpc::Status::OK) : look_or_park(end, look);
    });
  });
}

CallLoop::CallLoop(std::unique_ptr<grpc::ServerCompletionQueue> queue)
    : queue_(std::move(queue)), thread_([this] {
        void* tag = nullptr;
        for (bool ok = false; queue_->Next(&tag, &ok);) {
          const std::unique_ptr<Call::Step> step(static_cast<Call::Step*>(tag));
          (*step)(ok);
        }
      }) {}

CallLoop::~CallLoop() { queue_->Shutdown(); }

}  // namespace bydiv
