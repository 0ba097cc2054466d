#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "client/operator_client.h"
#include "common/gimps/assignment.h"
#include "proto/bydiv/v1/results.pb.h"

namespace bydiv {

// A part of a work line that gets a result of its own: the whole line, unless it has stages.
struct Stage {
  Assignment work;
  bool is_next = true;  // no earlier stage of its line still waits for its result
};

// The jobs of a work file's stages, kept in step with the file. They are queued far ahead, so the
// devices never wait for the disk or for a lock. Its calls wait through a coordinator's outage.
class LineQueue {
 public:
  // `rules` is a request without assignments.
  LineQueue(const OperatorClient& client, v1::SubmitAssignmentsRequest rules);

  // How many of the file's stages to pass to follow().
  [[nodiscard]] size_t room() const;
  // Whether follow() is due even though the file has not changed.
  [[nodiscard]] bool needs_stages() const { return needs_stages_; }
  // Queues these stages in this order, and cancels the jobs of all others.
  void follow(std::vector<Stage> stages);

  // Waits for up to a second, unless a result is ready, and brings the jobs up to date.
  void poll();

  // The stages whose results are ready to be written, in order.
  [[nodiscard]] std::vector<Assignment> finished() const;
  // Their results as they stand now. Those that are returned leave the queue.
  [[nodiscard]] std::vector<v1::AssignmentStatus> take(const std::vector<Assignment>& finished);

  // Whether further rounds can give a result without an operator's help.
  [[nodiscard]] bool busy() const;
  // The stages whose jobs have stalled, or were cancelled by someone else.
  [[nodiscard]] size_t stuck() const;
  // In the order in which they run.
  [[nodiscard]] std::vector<const v1::Job*> active_jobs() const;
  // Null unless the stage is queued.
  [[nodiscard]] const v1::Job* job_of(const Assignment& stage) const;
  // Whether --skip-factored leaves the stage out.
  [[nodiscard]] bool skips(const Assignment& stage) const { return skipped_.contains(stage); }
  // The work that poll() has seen done since the start.
  [[nodiscard]] double ghz_days_done() const { return ghz_days_done_; }

 private:
  struct Entry {
    u64 number = 0;  // the coordinator's
    u64 job = 0;
    int turn = 0;  // higher is earlier
    bool is_next = true;
    int factors_logged = 0;
  };
  using Entries = std::map<Assignment, Entry>;

  [[nodiscard]] size_t count_queued_in_order(const std::vector<Stage>& stages) const;
  void submit(std::vector<Assignment> stages);
  void cancel_all_but(const std::vector<Stage>& stages);
  // Brings the entries and their jobs up to date. Nothing if the coordinator no longer knows them
  // as they were submitted: then the queue is empty, and needs its stages again.
  std::optional<std::vector<v1::AssignmentStatus>> refresh(const std::vector<Assignment>& stages);
  void update_job(const v1::Job& job);
  void forget_unused_jobs();
  [[nodiscard]] std::vector<const Entries::value_type*> in_turn() const;

  const OperatorClient& client_;
  const v1::SubmitAssignmentsRequest rules_;
  Entries entries_;
  std::map<u64, v1::Job> jobs_;
  std::set<Assignment> skipped_;
  bool needs_stages_ = true;
  int next_turn_ = 0;
  u64 polls_ = 0;
  double ghz_days_done_ = 0;
};

}  // namespace bydiv
