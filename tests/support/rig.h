// A real scheduler and store under a clock that the test moves.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "coordinator/scheduler.h"
#include "tests/support/harness.h"
#include "tests/support/oracle.h"
#include "tests/support/region.h"

namespace bydiv {

// The number in this environment variable, which makes a test longer, or else `usual`.
[[nodiscard]] u64 test_size(const char* variable, u64 usual);

// How a device answers a task.
using Searcher = std::function<Findings(const Task&)>;

class Rig {
 public:
  explicit Rig(Settings settings = {}, std::filesystem::path file = Store::kInMemory);

  // As a new process would, on the same database.
  void restart(bool embedded = false);
  // Moves the clock, with the ticks that are due.
  void pass(Seconds time);
  // Lets the database grow no further, or as far as it likes.
  void set_disk_full(bool full);

  i64 submit(JobSpec spec, int priority = 0);  // a list may be in the block
  void steer(Steering::Action action, std::vector<i64> jobs, int priority = 0);
  i64 enroll(const std::string& name, double speed, double other_speed = 0,
             Abilities abilities = {});
  // Throws if there is nothing to lease.
  Offer lease(i64 session, const std::vector<i64>& held = {});
  // The report of the offer's positions, up to `last` if that is given.
  [[nodiscard]] static Report report_of(i64 session, const Offer& offer,
                                        std::optional<u256> last = {},
                                        const Searcher& searcher = search_honestly);
  // Leases a unit or an audit and finishes it, if there is one.
  std::optional<Offer> work(i64 session, const Searcher& searcher = search_honestly);
  // Honest devices take turns until none gets work. Returns what they were given.
  std::vector<Offer> drain(const std::vector<i64>& sessions);

  [[nodiscard]] JobStatus status(i64 job);
  [[nodiscard]] std::vector<Hit> factors(i64 job);
  [[nodiscard]] std::string quarantine_reason(const std::string& device);
  // Throws if the query gives no row, or NULL.
  [[nodiscard]] i64 number(const std::string& sql);
  // The blocks in a table, which may have a WHERE clause.
  [[nodiscard]] std::vector<Block> blocks(const std::string& table);
  // Fails the test unless `verify` finds the database sound.
  void expect_sound();

  Seconds now{1'800'000'000};
  Seconds clock_error{};  // by how much the system's clock is ahead of `now`
  std::unique_ptr<Store> store;
  std::unique_ptr<Scheduler> scheduler;

 private:
  Settings settings_;
  std::filesystem::path file_;
};

}  // namespace bydiv
