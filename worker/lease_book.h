// The leases of one device: what is left to search of each, and what the coordinator has yet to
// acknowledge. It has no threads, clock or lock of its own.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "worker/link.h"

namespace bydiv::worker {

// Positions that were searched in full.
struct Step {
  Interval<u256> span{};
  Findings findings;
  Seconds busy{};
};

struct WorkLeft {
  std::shared_ptr<const Offer> offer;
  Interval<u256> left{};
};

class LeaseBook {
 public:
  // Which reports are due: only the urgent ones, such as that of a finished lease; also those with
  // a factor; or any, to keep the leases alive.
  enum class Due { kUrgentOnly, kFactors, kHeartbeat };
  struct Schedule {
    Due due;
    Seconds until_more_is_due;
  };
  // What is due for a device whose last report went out `quiet` ago, and that should report every
  // `interval`.
  [[nodiscard]] static Schedule schedule(Seconds quiet, Seconds interval);

  // The next lease is fetched when this much work is left: early enough for a slow network, and
  // late enough to follow new priorities and to leave the end of a job to whoever is free.
  static constexpr Seconds kLookAhead{2};

  void add(Offer offer);

  [[nodiscard]] size_t size() const { return entries_.size(); }
  [[nodiscard]] std::vector<i64> open_ids() const;
  [[nodiscard]] bool wants_lease(double speed) const;

  // For the thread that searches. Each begin_step() is followed by one end_step() or fail(). It
  // cannot search without work, nor while too many hits wait for a report, as in an outage.
  [[nodiscard]] bool can_search() const;
  [[nodiscard]] WorkLeft begin_step();  // requires can_search()
  [[nodiscard]] bool is_wanted(i64 id) const;
  void count_slice(i64 id);
  void end_step(i64 id, std::optional<Step> step);
  // Also drops the lease's unreported steps: the device may have been wrong before it faulted.
  void fail(i64 id, std::string error, Report::Ending ending = Report::Ending::kFailed);

  // For the reporter, one report at a time. It repeats a report until it can acknowledge it.
  [[nodiscard]] std::optional<Report> take_report(Due due);
  void acknowledge(const Report& report, const Receipt& receipt);

  // Hands back what is not yet searched, once the rest is reported.
  void release_all();
  // Closes every lease, because the coordinator has forgotten the session. Their factors are still
  // reported.
  void close_all();

 private:
  struct Entry {
    std::shared_ptr<const Offer> offer;
    std::optional<Interval<u256>> left;  // nothing once the device is done with it
    double cost_left = 0;
    std::deque<Step> steps = {};  // adjacent, and not yet in a report
    u64 slices = 0;
    bool searching = false;
    bool closed = false;
    Report::Ending ending = Report::Ending::kNone;
    std::string error = {};

    [[nodiscard]] size_t hits() const;
    [[nodiscard]] bool has_factors() const;
    [[nodiscard]] bool must_report(Due due) const;
  };

  [[nodiscard]] Entry* find(i64 id);
  void drop_closed();

  std::deque<Entry> entries_;  // in the order of arrival, which is the order of searching
};

}  // namespace bydiv::worker
