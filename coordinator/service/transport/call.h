// The life of a call in gRPC's asynchronous server. One thread moves all messages, and handlers run
// in a pool. So a call holds a thread only while its handler computes, never while it waits.
#pragma once

#include <grpcpp/completion_queue.h>
#include <grpcpp/server_context.h>

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "coordinator/service/transport/long_polls.h"
#include "coordinator/service/transport/thread_pool.h"

namespace bydiv {

// What one kind of caller shares. Workers and operators have a lane each, so that slow queries
// cannot hold up a worker's report.
struct Lane {
  ThreadPool threads;
  LongPolls polls;
  // Gives the status of a call whose handler has thrown.
  std::function<grpc::Status(const std::exception&)> status_of;
};

// A call lives as long as an operation, a task or a long poll holds a pointer to it.
class Call : public std::enable_shared_from_this<Call> {
 public:
  using Factory = std::function<std::shared_ptr<Call>()>;
  // What follows an operation of gRPC's. `ok` says whether that succeeded.
  using Step = std::function<void(bool ok)>;

  explicit Call(Lane& lane) : lane_(lane) {}
  virtual ~Call() = default;

  // Serves every call to one method, from now until the server shuts down.
  static void serve_all(const Factory& make, grpc::ServerCompletionQueue& queue);

 protected:
  // Asks gRPC for the method's next call.
  virtual void await(grpc::ServerCompletionQueue& queue, void* tag) = 0;
  // Runs on the loop's thread once the call has come, and so must not block.
  virtual void begin() = 0;
  virtual void finish(const grpc::Status& status) = 0;

  // The tag to give an operation. The loop's thread runs the step when the operation has ended.
  [[nodiscard]] void* then(Step step = {});
  // Runs `task` in the pool. If it throws, or the caller has gone already, that finishes the call.
  void work(std::function<void()> task);
  // Calls `look` in the pool until it returns true, the wait is over or the coordinator stops, and
  // then finishes the call.
  void long_poll(double wait_seconds, std::function<bool()> look);

  grpc::ServerContext context_;

 private:
  void look_or_park(LongPolls::Steady::time_point end, const std::function<bool()>& look);

  Lane& lane_;
  std::atomic<bool> ended_ = false;
};

// The thread that takes ended operations from gRPC's queue, and runs the step that follows each.
class CallLoop {
 public:
  explicit CallLoop(std::unique_ptr<grpc::ServerCompletionQueue> queue);
  // The server must have shut down.
  ~CallLoop();

  [[nodiscard]] grpc::ServerCompletionQueue& queue() { return *queue_; }

 private:
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::jthread thread_;
};

}  // namespace bydiv
