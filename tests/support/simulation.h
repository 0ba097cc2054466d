// Workers that talk to a real scheduler over a bad network, in simulated time.
//
// Each keeps its leases in the real worker's LeaseBook and searches with its StepSearch, which make
// all of that worker's decisions. Only its three threads are replaced, by events.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>

#include "tests/support/rig.h"

namespace bydiv {

// Chances, in percent.
struct Hazards {
  int message = 0;      // each of: lost on the way there, lost on the way back, doubled, late
  int worker = 0;       // at each step: a crash, a long pause, a signal or a device fault
  int coordinator = 0;  // at each tick: a crash or a full disk
};

struct SimulatedWorker {
  std::string name;
  double speed = 0;
  Searcher searcher = search_honestly;
  // It then has that release's abilities, and does not exit when it is drained.
  bool of_first_release = false;
};

class Simulation {
 public:
  Simulation(Rig& rig, u64 seed, Hazards hazards);

  // Whenever its process ends, other than by a quarantine, a new one starts.
  void add_worker(const SimulatedWorker& worker);
  // Calls `action` after the delay, or as soon after as the coordinator can write.
  void as_operator(Seconds delay, const std::function<void()>& action);
  // Drains the worker now. One that cannot exit is sent a signal some time later.
  void drain(const std::string& name);
  // Runs until the operator has acted and every job is done. False if that takes over `limit`.
  [[nodiscard]] bool finish(Seconds limit);

  Region searched;             // by the workers, whether or not the coordinator heard of it
  std::set<Hit> acknowledged;  // factors in reports that got a reply
  std::set<i64> paused_jobs;   // the test fails if a device is offered one of them
  std::map<std::string, int> mishaps;

 private:
  struct Run;  // one process of a worker
  using RunPtr = std::shared_ptr<Run>;
  using Event = std::function<void()>;

  void after(Seconds delay, Event event);
  // As after(), but not once the process has ended, nor while it is frozen.
  void in_process(const RunPtr& run, Seconds delay, const Event& event);
  [[nodiscard]] Seconds up_to(Seconds longest);
  [[nodiscard]] bool befalls(const char* mishap, double percent);

  // A request runs in the coordinator, and returns what the worker does with the reply.
  using Request = std::function<Event()>;
  // Repeats the request until a reply gets through.
  void call(const RunPtr& run, const Request& request);
  [[nodiscard]] Event serve(const Request& request);

  void start(const SimulatedWorker& worker);
  void restart(Run& run);
  // Starts whatever the process can now do of searching, fetching, reporting and leaving.
  void advance(const RunPtr& run);
  void search(const RunPtr& run);
  void fetch(const RunPtr& run);
  void report(const RunPtr& run);
  void check_offer(const Run& run, const Offer& offer);
  void note_searched(const Block& block);
  void tick();

  Rig& rig_;
  Dice dice_;
  Hazards hazards_;
  std::multimap<Seconds, Event> events_;
  std::map<std::string, RunPtr> runs_;  // the latest of each worker
  std::set<i64> drained_sessions_;
  // The positions that have been searched of each lattice pass.
  std::map<std::string, std::map<u256, u256>> passes_;
  int operator_actions_ = 0;
  bool down_ = false;
  bool finished_ = false;
};

}  // namespace bydiv
