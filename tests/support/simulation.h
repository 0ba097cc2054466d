// Simulated workers that talk to a real scheduler over a bad network, in simulated time.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "tests/support/rig.h"

namespace bydiv {

// Chances, in percent.
struct Hazards {
  int message = 0;      // each of: lost on the way there, lost on the way back, doubled, late
  int worker = 0;       // at each step: a crash, a long pause, a signal or a device fault
  int coordinator = 0;  // at each tick: a crash or a full disk
};

class Simulation {
 public:
  Simulation(Rig& rig, u64 seed, Hazards hazards);

  void add_worker(const std::string& name, double speed, Searcher searcher = search_honestly);
  // Calls `action` after the delay, or as soon after as the coordinator can write.
  void as_operator(Seconds delay, const std::function<void()>& action);
  // Runs until the operator has acted and every job is done. False if that takes over `limit`.
  [[nodiscard]] bool finish(Seconds limit);

  Region searched;             // by the workers, whether or not the coordinator heard of it
  std::set<Hit> acknowledged;  // factors in reports that got a reply
  std::map<std::string, int> mishaps;

 private:
  struct Held {
    Offer offer;
    Interval<u256> left;
    u64 slices = 0;
  };
  struct Worker {
    std::string name;
    double speed;
    Searcher searcher;
    std::optional<i64> session = {};
    std::deque<Held> leases = {};
  };

  void after(Seconds delay, std::function<void()> event);
  [[nodiscard]] Seconds up_to(Seconds longest);
  [[nodiscard]] bool befalls(const char* mishap, double percent);
  [[nodiscard]] static std::vector<i64> held_by(const Worker& worker);

  // Repeats the request until a reply gets through. It returns what the worker then does.
  using Reply = std::function<void()>;
  void call(Worker& worker, const std::function<Reply()>& request);
  [[nodiscard]] Reply serve(const std::function<Reply()>& request);

  void step(Worker& worker);
  void fetch(Worker& worker);
  void search(Worker& worker);
  void send(Worker& worker, const Report& report);
  void start_over(Worker& worker);
  void tick();

  Rig& rig_;
  Dice dice_;
  Hazards hazards_;
  std::multimap<Seconds, std::function<void()>> events_;
  std::deque<Worker> workers_;
  int operator_actions_ = 0;
  bool down_ = false;
  bool finished_ = false;
};

}  // namespace bydiv
